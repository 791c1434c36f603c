"""Matches and who sat in them: the log."""

import json
from collections.abc import Collection, Iterable
from typing import Any, Literal, NamedTuple

from db.connection import Parameters, Row, Session

Status = Literal["pending", "disputed", "confirmed", "cancelled", "voided"]
# When an entry happened, and its number.
Position = tuple[int, int]

START: Position = (-(2**62), 0)
END: Position = (2**62, 0)

# Side, player, place, score, forfeit, kills and deaths.
Seat = tuple[int, int, int, float | None, int, int | None, int | None]


class MatchRow(NamedTuple):
    number: int
    played_at: int
    status: Status
    abandoned: int
    event: str | None
    event_value: float | None
    mode: str | None
    target: int | None
    import_id: int | None = None
    origin: int | None = None
    reporter_id: int | None = None
    reported_at: int | None = None
    decider_id: int | None = None
    points: float | None = None
    counts_at: int | None = None

    @property
    def position(self) -> Position:
        return self.played_at, self.number


Stored = tuple[MatchRow, list[Seat]]
# Number, time, event, its value, mode, target, and the points of an adjustment.
Counted = tuple[int, int, str | None, float | None, str | None, int | None, float | None]

_COLUMNS = ", ".join(MatchRow._fields)
# Matches of an import that is not live are not there yet, or not any more.
_PRESENT = "(import_id IS NULL OR import_id IN (SELECT value FROM json_each(:imports)))"


async def select(tx: Session, ladder_id: int, source: str, parameters: Parameters) -> list[Stored]:
    rows = await tx.rows(f"SELECT {_COLUMNS} FROM {source}", parameters)
    return [(MatchRow._make(row), seats) for row, seats in await _seated(tx, ladder_id, rows)]


async def _seated(tx: Session, ladder_id: int, rows: list[Row]) -> Iterable[tuple[Any, list[Seat]]]:
    """Each row, which begins with a match's number, and that match's seats."""
    if not rows:
        return ()
    seats: dict[int, list[Seat]] = {row[0]: [] for row in rows}
    for seat in await tx.rows(
        "SELECT number, side, player_id, place, score, forfeit, kills, deaths FROM seats"
        " WHERE ladder_id = ? AND number IN (SELECT value FROM json_each(?)) ORDER BY number, seat",
        (ladder_id, json.dumps(list(seats))),
    ):
        seats[seat[0]].append(seat[1:])
    return zip(rows, seats.values(), strict=True)


async def by_numbers(
    tx: Session, ladder_id: int, imports: Collection[int], numbers: Iterable[int]
) -> list[Stored]:
    return await select(
        tx,
        ladder_id,
        f"matches WHERE ladder_id = :ladder AND number IN (SELECT value FROM json_each(:numbers)) AND {_PRESENT}",
        {"ladder": ladder_id, "numbers": json.dumps(list(numbers)), "imports": json.dumps(list(imports))},
    )


async def in_order(
    tx: Session, ladder_id: int, imports: Collection[int], since: Position, until: Position, limit: int
) -> list[Stored]:
    """Matches of any status, from `since` to just before `until`."""
    return await select(tx, ladder_id, *_stretch(ladder_id, imports, since, until, limit))


async def counted(
    tx: Session, ladder_id: int, imports: Collection[int], since: Position, until: Position, limit: int
) -> list[tuple[Counted, list[Seat]]]:
    """The same of those that move ratings, with no more than a replay needs."""
    source, parameters = _stretch(
        ladder_id, imports, since, until, limit, "status = 'confirmed' AND NOT abandoned"
    )
    rows = await tx.rows(
        f"SELECT number, played_at, event, event_value, mode, target, points FROM {source}", parameters
    )
    return [*await _seated(tx, ladder_id, rows)]


async def outline(
    tx: Session, ladder_id: int, imports: Collection[int]
) -> list[tuple[int, int | None, int | None, int]]:
    """Each entry in order: its number, import and origin, and whether it is a game that was not cancelled."""
    source, parameters = _stretch(ladder_id, imports, START, END, -1)
    return await tx.rows(
        f"SELECT number, import_id, origin, status != 'cancelled' AND points IS NULL FROM {source}",
        parameters,
    )


async def numbers_of(tx: Session, *players: int) -> set[int]:
    """The entries in which any of these players sat."""
    sql = "SELECT number FROM seats WHERE player_id IN (SELECT value FROM json_each(?))"
    return set(await tx.column(sql, (json.dumps(players),)))


def _stretch(
    ladder_id: int, imports: Collection[int], since: Position, until: Position, limit: int, only: str = "true"
) -> tuple[str, Parameters]:
    return (
        "matches INDEXED BY matches_in_order WHERE ladder_id = :ladder AND (played_at, number) >= (:at, :number)"
        f" AND (played_at, number) < (:last_at, :last_number) AND {_PRESENT} AND {only}"
        " ORDER BY played_at, number LIMIT :limit",
        {
            "ladder": ladder_id,
            "imports": json.dumps(list(imports)),
            "at": since[0],
            "number": since[1],
            "last_at": until[0],
            "last_number": until[1],
            "limit": limit,
        },
    )


async def around(tx: Session, ladder_id: int, player_id: object, first: int, last: int) -> list[Stored]:
    """A player's reported matches that count or still may, played between two times."""
    return await select(
        tx,
        ladder_id,
        "matches WHERE ladder_id = ?1 AND number IN (SELECT number FROM seats WHERE player_id = ?4 AND number >="
        " (SELECT min(+number) FROM matches INDEXED BY matches_in_order WHERE ladder_id = ?1"
        " AND played_at BETWEEN ?2 AND ?3)) AND +played_at BETWEEN ?2 AND ?3"
        " AND status IN ('pending', 'disputed', 'confirmed') AND import_id IS NULL AND points IS NULL ORDER BY number",
        (ladder_id, first, last, player_id),
    )


async def count_together(tx: Session, player_id: object, other: object, latest: int) -> int:
    """In how many of a player's latest entries the other sat too."""
    sql = (
        "SELECT count(*) FROM seats WHERE player_id = ? AND number IN"
        " (SELECT number FROM seats WHERE player_id = ? ORDER BY number DESC LIMIT ?)"
    )
    return int(await tx.value(sql, (other, player_id, latest)))


async def meetings(
    tx: Session, ladder_id: int, imports: Collection[int], one: int, other: int
) -> list[tuple[int, int]]:
    """The confirmed matches of two players against each other, the newest first, with the first's lead in places."""
    return await tx.rows(
        # With an order, SQLite merges the two players' numbers as it reads them, and looks none of them up.
        "SELECT a.number, b.place - a.place FROM (SELECT number FROM seats WHERE player_id = :one"
        " INTERSECT SELECT number FROM seats WHERE player_id = :other ORDER BY 1 LIMIT -1) shared"
        " CROSS JOIN seats a INDEXED BY seats_by_player ON a.player_id = :one AND a.number = shared.number"
        " CROSS JOIN seats b INDEXED BY seats_by_player ON b.player_id = :other AND b.number = a.number"
        " CROSS JOIN matches m ON m.ladder_id = :ladder AND m.number = a.number"
        f" WHERE a.side != b.side AND status = 'confirmed' AND NOT abandoned AND {_PRESENT}"
        " ORDER BY played_at DESC, a.number DESC",
        {"ladder": ladder_id, "imports": json.dumps(list(imports)), "one": one, "other": other},
    )


async def last_rated(tx: Session, ladder_id: int, generation: int, player_id: int) -> int | None:
    number: int | None = await tx.value(
        "SELECT h.number FROM history h CROSS JOIN matches m ON m.ladder_id = ? AND m.number = h.number"
        " WHERE points IS NULL AND generation = ? AND player_id = ? ORDER BY at DESC, h.number DESC LIMIT 1",
        (ladder_id, generation, player_id),
    )
    return number


async def latest(
    tx: Session, ladder_id: int, imports: Collection[int], players: Collection[object] | None, limit: int
) -> list[Stored]:
    """The last entries of any status: those of some players, or anyone's."""
    if players is None:
        source = f"matches WHERE ladder_id = :ladder AND {_PRESENT} ORDER BY number DESC LIMIT :limit"
        parameters = {"ladder": ladder_id, "imports": json.dumps(list(imports)), "limit": limit}
        return await select(tx, ladder_id, source, parameters)
    sql = "SELECT number FROM seats WHERE player_id = ? ORDER BY number DESC LIMIT ?"
    numbers = {number for player in players for number in await tx.column(sql, (player, limit))}
    found = await by_numbers(tx, ladder_id, imports, sorted(numbers)[-limit:])
    return sorted(found, key=lambda each: -each[0].number)


async def add(tx: Session, ladder_id: int, matches: list[Stored]) -> None:
    await tx.run_many(
        f"INSERT INTO matches (ladder_id, {_COLUMNS}) VALUES (?{', ?' * len(MatchRow._fields)})",
        [(ladder_id, *row) for row, _ in matches],
    )
    await _seat(tx, ladder_id, matches)


async def _seat(tx: Session, ladder_id: int, matches: list[Stored]) -> None:
    await tx.run_many(
        "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(ladder_id, row.number, index, *seat) for row, seats in matches for index, seat in enumerate(seats)],
    )


async def set_status(
    tx: Session, ladder_id: int, number: int, status: Status, decider_id: int | None
) -> None:
    await tx.run(
        "UPDATE matches SET status = ?, decider_id = ? WHERE ladder_id = ? AND number = ?",
        (status, decider_id, ladder_id, number),
    )


async def rewrite(tx: Session, ladder_id: int, match: Stored) -> None:
    """Replace what a match says. What players said of the old version goes with it."""
    row = match[0]
    await tx.run(
        "UPDATE matches SET played_at = ?, abandoned = ?, event = ?, event_value = ?, mode = ?, target = ?"
        " WHERE ladder_id = ? AND number = ?",
        (
            row.played_at,
            row.abandoned,
            row.event,
            row.event_value,
            row.mode,
            row.target,
            ladder_id,
            row.number,
        ),
    )
    for table in ("seats", "responses"):
        await tx.run(f"DELETE FROM {table} WHERE ladder_id = ? AND number = ?", (ladder_id, row.number))
    await _seat(tx, ladder_id, [match])
