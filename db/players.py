"""The members and guests of a ladder."""

import json
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from db.connection import Parameters, Session


class PlayerRow(NamedTuple):
    id: int
    discord_id: int | None
    name: str
    merged_into: int | None = None
    returned: int = 0
    is_erased: int = 0


async def _where(tx: Session, condition: str, parameters: Parameters) -> list[PlayerRow]:
    rows = await tx.rows(f"SELECT {', '.join(PlayerRow._fields)} FROM players WHERE {condition}", parameters)
    return [PlayerRow(*row) for row in rows]


async def _following(tx: Session, condition: str, parameters: Parameters) -> list[PlayerRow]:
    """A merged account leads to the player that it is part of."""
    return await _where(
        tx, f"id IN (SELECT coalesce(merged_into, id) FROM players WHERE {condition})", parameters
    )


async def by_ids(tx: Session, ids: Iterable[object]) -> dict[Hashable, PlayerRow]:
    rows = await _where(tx, "id IN (SELECT value FROM json_each(?))", (json.dumps(list(ids)),))
    return {row.id: row for row in rows}


async def by_id(tx: Session, ladder_id: int, player_id: int) -> PlayerRow | None:
    rows = await _where(tx, "ladder_id = ? AND id = ?", (ladder_id, player_id))
    return rows[0] if rows else None


async def by_discord_id(tx: Session, ladder_id: int, discord_id: int) -> PlayerRow | None:
    rows = await _following(tx, "ladder_id = ? AND discord_id = ?", (ladder_id, discord_id))
    return rows[0] if rows else None


async def by_names(tx: Session, ladder_id: int, keys: Iterable[str]) -> list[PlayerRow]:
    condition = "ladder_id = ? AND name_key IN (SELECT value FROM json_each(?))"
    return await _following(tx, condition, (ladder_id, json.dumps(list(keys))))


async def search(tx: Session, ladder_id: int, key: str, limit: int) -> list[PlayerRow]:
    """Players whose name holds this text, those that begin with it first."""
    # Two searches along the index, each of which stops when it has enough.
    found: list[PlayerRow] = []
    for where in ("name_key >= ?2 AND name_key < ?2 || x'ff'", "instr(name_key, ?2) > 1"):
        condition = f"ladder_id = ?1 AND {where} AND merged_into IS NULL ORDER BY name_key LIMIT ?3"
        found += await _where(tx, condition, (ladder_id, key, limit - len(found)))
    return found


async def names_with(tx: Session, ladder_id: int, key: str) -> list[tuple[Hashable, str]]:
    """The id and name of everyone whose name holds this text."""
    return await tx.rows(
        "SELECT id, name FROM players WHERE ladder_id = ? AND instr(name_key, ?)", (ladder_id, key)
    )


async def of_ladder(tx: Session, ladder_id: int) -> list[PlayerRow]:
    return await _where(tx, "ladder_id = ?", (ladder_id,))


async def add(tx: Session, ladder_id: int, people: list[tuple[int | None, str, str]]) -> list[int]:
    """Add players from their Discord id, name and name key, and return their ids."""
    first = 1 + await tx.value("SELECT coalesce(max(id), 0) FROM players")
    await tx.run_many(
        "INSERT INTO players (id, ladder_id, discord_id, name, name_key) VALUES (?, ?, ?, ?, ?)",
        [(player_id, ladder_id, *person) for player_id, person in enumerate(people, first)],
    )
    return list(range(first, first + len(people)))


async def rename(tx: Session, player_id: int, name: str, key: str) -> None:
    await tx.run("UPDATE players SET name = ?, name_key = ? WHERE id = ?", (name, key, player_id))


async def mark_returned(tx: Session, player_id: int, suspended_until: int | None) -> None:
    await tx.run(
        "UPDATE players SET returned = 1, suspended_until = ? WHERE id = ?", (suspended_until, player_id)
    )


async def last_moderator(tx: Session, ladder_id: int, but_not: list[Hashable]) -> PlayerRow | None:
    """Whoever last confirmed a match that they did not play in."""
    rows = await _where(
        tx,
        "id = (SELECT actor_id FROM (SELECT * FROM audit WHERE ladder_id = ? ORDER BY id DESC LIMIT 200) a"
        " WHERE action = 'confirm' AND actor_id NOT IN (SELECT value FROM json_each(?))"
        " AND NOT EXISTS (SELECT 1 FROM seats WHERE player_id = actor_id AND number = a.number) ORDER BY id DESC)",
        (ladder_id, json.dumps(but_not)),
    )
    return rows[0] if rows else None


async def revision(tx: Session, ladder_id: int) -> int:
    return int(await tx.value("SELECT max(revision) FROM players WHERE ladder_id = ?", (ladder_id,)) or 0)


async def revision_of(tx: Session, player_id: int) -> int:
    return int(await tx.value("SELECT revision FROM players WHERE id = ?", (player_id,)))


async def revise(tx: Session, ladder_id: int, ids: Iterable[object]) -> None:
    tx.has_revised = True
    await tx.run(
        "UPDATE players SET revision = 1 + (SELECT max(revision) FROM players WHERE ladder_id = ?)"
        " WHERE id IN (SELECT value FROM json_each(?))",
        (ladder_id, json.dumps(list(ids))),
    )
