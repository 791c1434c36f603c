"""Which Discord roles a ladder gives, who has been given them, and when to look again."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from db.connection import Session


class RoleRow(NamedTuple):
    role_id: int
    kind: str
    floor: float
    state: str
    # The Discord id of whoever mapped it, unless they have been erased.
    setter: int | None


_MOVED = (
    "s.version IS NOT l.version"
    " OR s.revision IS NOT (SELECT coalesce(max(revision), 0) FROM players WHERE ladder_id = l.id)"
)
_SYNCS = "SELECT l.id FROM role_syncs s JOIN ladders l ON l.id = s.ladder_id"


async def of_ladder(tx: Session, ladder_id: int) -> list[RoleRow]:
    rows = await tx.rows(
        "SELECT role_id, kind, floor, state, discord_id FROM roles LEFT JOIN players ON id = setter_id"
        " WHERE roles.ladder_id = ?",
        (ladder_id,),
    )
    return [RoleRow(*row) for row in rows]


async def owner(tx: Session, role_id: int) -> int | None:
    ladder_id: int | None = await tx.value("SELECT ladder_id FROM roles WHERE role_id = ?", (role_id,))
    return ladder_id


async def put(tx: Session, ladder_id: int, role_id: int, kind: str, floor: float, setter_id: int) -> None:
    await tx.run(
        "INSERT INTO roles VALUES (?1, ?2, ?3, ?4, 'mapped', ?5)"
        " ON CONFLICT DO UPDATE SET kind = ?3, floor = ?4, state = 'mapped', setter_id = ?5",
        (role_id, ladder_id, kind, floor, setter_id),
    )
    await tx.run("INSERT OR IGNORE INTO role_syncs (ladder_id) VALUES (?)", (ladder_id,))


async def retire(tx: Session, role_id: int) -> None:
    await tx.run("DELETE FROM roles WHERE role_id = ? AND state = 'gone'", (role_id,))
    await tx.run("UPDATE roles SET state = 'retired' WHERE role_id = ?", (role_id,))


async def mark_gone(tx: Session, role_id: int) -> None:
    await tx.run("DELETE FROM role_grants WHERE role_id = ?", (role_id,))
    await tx.run("UPDATE roles SET state = 'gone' WHERE role_id = ? AND state = 'mapped'", (role_id,))


async def grants(tx: Session, ladder_id: int) -> dict[tuple[int, int], bool]:
    """Whether each grant, by member and role, is known to have arrived."""
    rows = await tx.rows(
        "SELECT member_id, role_id, given_at FROM role_grants WHERE ladder_id = ?", (ladder_id,)
    )
    return {(member, role): at is not None for member, role, at in rows}


async def doubt(tx: Session, ladder_id: int, member_id: int, role_id: int) -> bool:
    """Note that a request is on its way. False if the member has been erased since, or the role dropped."""
    known = await tx.run(
        "UPDATE role_grants SET given_at = NULL WHERE member_id = ? AND role_id = ?", (member_id, role_id)
    )
    return bool(
        known
        or await tx.run(
            "INSERT INTO role_grants SELECT ?1, ?2, ?3, NULL FROM players JOIN roles USING (ladder_id)"
            " WHERE ladder_id = ?1 AND discord_id = ?2 AND role_id = ?3 AND state = 'mapped'",
            (ladder_id, member_id, role_id),
        )
    )


async def mark_given(tx: Session, member_id: int, role_id: int, now: int | None) -> None:
    await tx.run(
        "UPDATE role_grants SET given_at = ? WHERE member_id = ? AND role_id = ?", (now, member_id, role_id)
    )


async def remove_grant(tx: Session, member_id: int, role_id: int) -> None:
    await tx.run("DELETE FROM role_grants WHERE member_id = ? AND role_id = ?", (member_id, role_id))


async def accounts(tx: Session, ladder_id: int) -> dict[object, int]:
    """Each player's Discord id: their own, or else that of an account merged into them."""
    return dict(
        await tx.rows(
            "SELECT coalesce(merged_into, id), discord_id FROM players"
            " WHERE ladder_id = ? AND discord_id IS NOT NULL ORDER BY merged_into IS NULL, id DESC",
            (ladder_id,),
        )
    )


async def absentees(tx: Session, ladder_id: int) -> set[int]:
    rows = await tx.rows(
        "SELECT discord_id FROM absentees JOIN players ON id = player_id WHERE absentees.ladder_id = ?",
        (ladder_id,),
    )
    return {member for (member,) in rows if member}


async def mark_absent(tx: Session, ladder_id: int, member_id: int) -> None:
    await tx.run("DELETE FROM role_grants WHERE ladder_id = ? AND member_id = ?", (ladder_id, member_id))
    await tx.run(
        "INSERT OR IGNORE INTO absentees SELECT ladder_id, id FROM players WHERE ladder_id = ? AND discord_id = ?",
        (ladder_id, member_id),
    )


async def misjudging(
    tx: Session, guild_id: int, member_id: int, has: Iterable[int], given_before: int
) -> list[int]:
    """Ladders that take this member to have left, or to hold a role that they lack."""
    return await tx.column(
        f"{_SYNCS} WHERE guild_id = ?1 AND (EXISTS (SELECT 1 FROM players p JOIN absentees ON player_id = p.id"
        " WHERE p.ladder_id = l.id AND discord_id = ?2)"
        " OR EXISTS (SELECT 1 FROM role_grants WHERE ladder_id = l.id AND member_id = ?2 AND given_at < ?4"
        " AND role_id NOT IN (SELECT value FROM json_each(?3))))",
        (guild_id, member_id, json.dumps(list(has)), given_before),
    )


async def mark_present(tx: Session, ladder_id: int, member_id: int, has: Iterable[int]) -> None:
    await tx.run(
        "DELETE FROM absentees WHERE player_id IN (SELECT id FROM players WHERE ladder_id = ? AND discord_id = ?)",
        (ladder_id, member_id),
    )
    await tx.run(
        "UPDATE role_grants SET given_at = NULL WHERE ladder_id = ? AND member_id = ?"
        " AND role_id NOT IN (SELECT value FROM json_each(?))",
        (ladder_id, member_id, json.dumps(list(has))),
    )
    await outdate(tx, ladder_id)


async def erase(
    tx: Session, member_id: int, guild_id: int | None, ladder_id: int | None
) -> list[tuple[int, int]]:
    """Returns the ladder and role of each grant that the member had, on one server, one ladder or all."""
    return await tx.rows(
        "DELETE FROM role_grants WHERE member_id = ?1 AND ladder_id = coalesce(?3, ladder_id)"
        " AND (?2 IS NULL OR ladder_id IN (SELECT id FROM ladders WHERE guild_id = ?2)) RETURNING ladder_id, role_id",
        (member_id, guild_id, ladder_id),
    )


async def outdate(tx: Session, ladder_id: int) -> None:
    await tx.run("UPDATE role_syncs SET version = NULL, asked = asked + 1 WHERE ladder_id = ?", (ladder_id,))


async def asked(tx: Session, ladder_id: int) -> int:
    return int(await tx.value("SELECT asked FROM role_syncs WHERE ladder_id = ?", (ladder_id,)) or 0)


async def due(tx: Session, now: int) -> list[int]:
    """Whoever has waited longest comes first. A turn in the future means that the clock went back."""
    return await tx.column(
        f"{_SYNCS} WHERE guild_id IS NOT NULL AND (due_at <= ?1 OR served_at > ?1 OR {_MOVED})"
        " ORDER BY served_at > ?1 DESC, served_at",
        (now,),
    )


async def moved(tx: Session, guild_id: int) -> list[int]:
    return await tx.column(f"{_SYNCS} WHERE guild_id = ? AND ({_MOVED})", (guild_id,))


async def mark_served(tx: Session, ladder_id: int, seen: tuple[int, int, int], now: int, due_at: int) -> None:
    """`seen` is the version, revision and count of `outdate`s that the turn began with."""
    await tx.run(
        "UPDATE role_syncs SET version = iif(asked = ?4, ?2, NULL), revision = ?3, served_at = ?5, due_at = ?6"
        " WHERE ladder_id = ?1",
        (ladder_id, *seen, now, due_at),
    )


async def drop_retired(tx: Session, ladder_id: int) -> None:
    """Forget unmapped roles that have come off everyone, and a ladder that has no others."""
    await tx.run(
        "DELETE FROM roles WHERE ladder_id = ?1 AND state = 'retired'"
        " AND role_id NOT IN (SELECT role_id FROM role_grants WHERE ladder_id = ?1)",
        (ladder_id,),
    )
    if not await tx.value("SELECT 1 FROM roles WHERE ladder_id = ?", (ladder_id,)):
        for table in ("role_syncs", "absentees"):
            await tx.run(f"DELETE FROM {table} WHERE ladder_id = ?", (ladder_id,))
