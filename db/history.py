"""The figures derived from the log: a mark for each entry, and a career for each player in it."""

import json
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from db.connection import Session
from db.matches import Position

# At, number, the day if it is one to remember, and the ladder's state.
NewMark = tuple[int, int, int | None, bytes]
# At, number, player and career.
HistoryRow = tuple[int, int, Hashable, bytes]


class Mark(NamedTuple):
    at: int
    number: int
    stamp: int
    shared: bytes


_LAST_CAREER = (
    "SELECT career FROM history WHERE generation = ?1 AND player_id = {} AND (at, number) < (?2, ?3)"
    " ORDER BY at DESC, number DESC LIMIT 1"
)
_BETWEEN = "generation = ? AND (at, number) >= (?, ?) AND (at, number) < (?, ?)"


async def mark_before(tx: Session, generation: int, position: Position) -> Mark | None:
    rows = await tx.rows(
        "SELECT at, number, stamp, shared FROM marks WHERE generation = ? AND (at, number) < (?, ?)"
        " ORDER BY at DESC, number DESC LIMIT 1",
        (generation, *position),
    )
    return Mark(*rows[0]) if rows else None


async def first_at(tx: Session, generation: int, since: int) -> int | None:
    at: int | None = await tx.value(
        "SELECT min(at) FROM marks WHERE generation = ? AND at >= ?", (generation, since)
    )
    return at


async def played_days(tx: Session, generation: int, since: int, until: Position) -> list[int]:
    return await tx.column(
        f"SELECT played_day FROM marks INDEXED BY marks_by_day WHERE {_BETWEEN} AND played_day IS NOT NULL"
        " ORDER BY at",
        (generation, since, 0, *until),
    )


async def careers_before(
    tx: Session, generation: int, position: Position, players: Iterable[object]
) -> dict[Hashable, bytes]:
    rows = await tx.rows(
        f"SELECT value, ({_LAST_CAREER.format('value')}) FROM json_each(?4)",
        (generation, *position, json.dumps(list(players))),
    )
    return {player: career for player, career in rows if career}


async def revised_before(
    tx: Session, ladder_id: int, generation: int, position: Position, revision: int
) -> list[tuple[Hashable, str, bytes | None]]:
    """The id, name and last career before a position of each player who was revised since a revision."""
    return await tx.rows(
        f"SELECT id, name, ({_LAST_CAREER.format('players.id')}) FROM players INDEXED BY players_by_revision"
        " WHERE ladder_id = ?4 AND revision > ?5",
        (generation, *position, ladder_id, revision),
    )


async def careers_across(
    tx: Session, generation: int, other: Position, position: Position
) -> list[tuple[Hashable, bytes | None]]:
    """The last career before a position of each player with an entry between that and another, on either side."""
    return await tx.rows(
        f"SELECT id, ({_LAST_CAREER.format('id')}) FROM (SELECT DISTINCT +player_id AS id FROM history"
        " WHERE generation = ?1 AND (at, number) >= (?4, ?5) AND (at, number) < (?6, ?7))",
        (generation, *position, *min(other, position), *max(other, position)),
    )


async def careers_on_days(
    tx: Session, generation: int, players: Iterable[object], ends: list[int]
) -> list[tuple[Hashable, bytes | None]]:
    """Each player's last career before each of these times, in their order."""
    last = _LAST_CAREER.replace("(at, number) < (?2, ?3)", "at < e.value").format("p.value")
    return await tx.rows(
        f"SELECT p.value, ({last}) FROM json_each(?2) p CROSS JOIN json_each(?3) e ORDER BY p.key, e.key",
        (generation, json.dumps(list(players)), json.dumps(ends)),
    )


async def marks_on_days(tx: Session, generation: int, ends: list[int]) -> list[str | None]:
    """For each of these times, a text that changes whenever anything before it does."""
    return await tx.column(
        "SELECT (SELECT number || ' ' || stamp FROM marks WHERE generation = ? AND at < value"
        " ORDER BY at DESC, number DESC LIMIT 1) FROM json_each(?) ORDER BY key",
        (generation, json.dumps(ends)),
    )


async def has_more(tx: Session, generation: int, since: Position, until: Position, rows: int) -> bool:
    sql = f"SELECT 1 FROM history WHERE {_BETWEEN} LIMIT 1 OFFSET ?"
    return bool(await tx.value(sql, (generation, *since, *until, rows)))


async def between(tx: Session, generation: int, since: Position, until: Position) -> list[HistoryRow]:
    return await tx.rows(
        f"SELECT at, number, player_id, career FROM history WHERE {_BETWEEN} ORDER BY at, number",
        (generation, *since, *until),
    )


async def marks_between(tx: Session, generation: int, since: Position, until: Position) -> list[NewMark]:
    return await tx.rows(
        f"SELECT at, number, played_day, shared FROM marks WHERE {_BETWEEN} ORDER BY at, number",
        (generation, *since, *until),
    )


async def of_player(
    tx: Session, generation: int, player_id: int, since: int, limit: int, skip: int = 0
) -> list[HistoryRow]:
    """A player's latest entries, the newest first."""
    return await tx.rows(
        "SELECT at, number, player_id, career FROM history WHERE generation = ? AND player_id = ? AND at >= ?"
        " ORDER BY at DESC, number DESC LIMIT ? OFFSET ?",
        (generation, player_id, since, limit, skip),
    )


async def count_of_player(tx: Session, generation: int, player_id: int) -> int:
    sql = "SELECT count(*) FROM history WHERE generation = ? AND player_id = ?"
    return int(await tx.value(sql, (generation, player_id)))


async def next_at(tx: Session, generation: int, player_id: object, after: int) -> int | None:
    at: int | None = await tx.value(
        "SELECT min(at) FROM history WHERE generation = ? AND player_id = ? AND at > ?",
        (generation, player_id, after),
    )
    return at


async def players_from(tx: Session, generation: int, since: Position, limit: int = -1) -> list[Hashable]:
    """The player of each row from a position on."""
    sql = "SELECT player_id FROM history WHERE generation = ? AND (at, number) >= (?, ?) LIMIT ?"
    return await tx.column(sql, (generation, *since, limit))


async def rewind(tx: Session, generation: int, since: Position) -> None:
    for table in ("history", "marks"):
        await tx.run(
            f"DELETE FROM {table} WHERE generation = ? AND (at, number) >= (?, ?)", (generation, *since)
        )


async def append(
    tx: Session, generation: int, stamp: int, marks: list[NewMark], rows: list[HistoryRow]
) -> None:
    await tx.insert("marks (generation, stamp, at, number, played_day, shared)", (generation, stamp), marks)
    await tx.insert("history", (generation,), rows)
