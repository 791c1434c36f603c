"""Erasing a person, and the data of a server that has removed the bot."""

import json
from collections.abc import Callable, Collection

from db.connection import Session


async def secret(tx: Session) -> bytes:
    return bytes(await tx.value("SELECT secret FROM installation"))


async def ladders_of(tx: Session, discord_id: int, guild_id: int | None) -> list[int]:
    return await tx.column(
        "SELECT id FROM ladders WHERE guild_id = coalesce(?2, guild_id)"
        " AND EXISTS (SELECT 1 FROM players WHERE ladder_id = ladders.id AND discord_id = ?1)",
        (discord_id, guild_id),
    )


async def erase_player(tx: Session, ladder_id: int, player_id: int, name: str, key: str) -> None:
    await tx.run(
        "DELETE FROM proposals WHERE ladder_id = ? AND author_id = (SELECT discord_id FROM players WHERE id = ?)",
        (ladder_id, player_id),
    )
    await tx.run(
        "UPDATE players SET discord_id = NULL, name = ?, name_key = ?, warning_due_at = NULL, is_erased = 1"
        " WHERE id = ?",
        (name, key, player_id),
    )


async def rewrite_texts(
    tx: Session, ladder_id: int, accounts: list[int], rewrite: Callable[[str, bool], str]
) -> None:
    """Pass each free text on a ladder through a function, with whether its entry concerns these accounts."""
    theirs = "IN (SELECT value FROM json_each(?2))"
    played = f"EXISTS (SELECT 1 FROM seats s WHERE s.player_id {theirs} AND s.number = t.number)"
    for table, index, key, concerns in (
        (
            "audit",
            "INDEXED BY audit_with_reasons",
            "id",
            f"actor_id {theirs} OR subject_id {theirs} OR {played}",
        ),
        ("responses", "INDEXED BY responses_with_reasons", "json_array(number, player_id)", played),
        ("proposals", "", "id", "?2 IS NOT NULL"),
    ):
        sql = f"SELECT {key}, reason, {concerns} FROM {table} t {index} WHERE ladder_id = ?1 AND reason IS NOT NULL"
        rows = await tx.rows(sql, (ladder_id, json.dumps(accounts)))
        await tx.run_many(
            f"UPDATE {table} SET reason = ? WHERE ladder_id = ? AND {key} = ?",
            [
                (new, ladder_id, row)
                for row, old, is_theirs in rows
                if (new := rewrite(old, bool(is_theirs))) != old
            ],
        )


async def leave_token(tx: Session, ladder_id: int, token: bytes, suspended_until: int | None) -> None:
    await tx.run("INSERT OR REPLACE INTO erased VALUES (?, ?, ?)", (ladder_id, token, suspended_until))


async def take_token(tx: Session, ladder_id: int, token: Callable[[bytes], bytes]) -> tuple[bool, int | None]:
    """Whether this person had themselves erased, and until when they were suspended."""
    if not await tx.value("SELECT 1 FROM erased WHERE ladder_id = ? LIMIT 1", (ladder_id,)):
        return False, None
    rows = await tx.rows(
        "DELETE FROM erased WHERE ladder_id = ? AND token = ? RETURNING suspended_until",
        (ladder_id, token(await secret(tx))),
    )
    return (True, rows[0][0]) if rows else (False, None)


async def note_done(tx: Session, erasure_id: str) -> bool:
    """Returns whether this erasure is new to the database."""
    return bool(await tx.run("INSERT OR IGNORE INTO erasures_done VALUES (?)", (erasure_id,)))


async def note_servers(tx: Session, present: Collection[int], now: int) -> None:
    listed = json.dumps(list(present))
    await tx.run(
        "INSERT INTO servers SELECT value, NULL FROM json_each(?) WHERE true"
        " ON CONFLICT DO UPDATE SET left_at = NULL WHERE left_at IS NOT NULL",
        (listed,),
    )
    await tx.run(
        "UPDATE servers SET left_at = ? WHERE left_at IS NULL AND guild_id NOT IN (SELECT value FROM json_each(?))",
        (now, listed),
    )


async def detach_servers(tx: Session, left_before: int) -> None:
    """Their ladders belong to no server from here on, and are deleted bit by bit."""
    for guild_id in await tx.column(
        "DELETE FROM servers WHERE left_at <= ? RETURNING guild_id", (left_before,)
    ):
        await tx.run("UPDATE ladders SET guild_id = NULL WHERE guild_id = ?", (guild_id,))


async def detached(tx: Session) -> list[int]:
    return await tx.column("SELECT id FROM ladders WHERE guild_id IS NULL")


async def clear_some(tx: Session, ladder_id: int, limit: int, /) -> bool:
    """Delete part of a detached ladder. Returns whether more is left."""
    for table, key in (("matches", "number"), ("audit", "id")):
        if await tx.run(
            f"DELETE FROM {table} WHERE ladder_id = ?1 AND {key} IN"
            f" (SELECT {key} FROM {table} WHERE ladder_id = ?1 LIMIT ?2)",
            (ladder_id, limit),
        ):
            return True
    await tx.run("UPDATE generations SET state = 'dead' WHERE ladder_id = ?", (ladder_id,))
    await tx.run("DELETE FROM ladders WHERE id = ?", (ladder_id,))
    return False
