"""A ladder's log, between the database's rows and the rules' matches."""

from collections.abc import AsyncIterator, Iterable
from typing import Any, NamedTuple, cast

from bot.ladder.matches import Match, Side
from bot.ladder.refusal import Refusal
from bot.services.ladders import Ladder
from db import matches
from db.connection import Session
from db.matches import END, START, Counted, MatchRow, Position, Seat, Status, Stored

# Reading, rating or writing this many matches takes a small fraction of a second.
CHUNK = 1000

Unbuilt = list[tuple[Counted, list[Seat]]]


class Entry(NamedTuple):
    number: int
    match: Match
    # Set on an adjustment, whose match is only a time and one player.
    points: float | None = None

    @property
    def position(self) -> Position:
        return self.match.at, self.number


# Half the cost of calling a named tuple's class, of which a replay makes several for each match.
_made = tuple.__new__


def match_of(row: MatchRow, seats: list[Seat]) -> Match:
    at, _, abandoned, event, event_value, mode, target = row[1:8]
    return _made(Match, (at, _sides(seats), abandoned == 1, event, event_value, mode, target))


def _sides(seats: list[Seat]) -> tuple[Side, ...]:
    sides: list[Side] = []
    for index, player, place, score, forfeit, kills, deaths in seats:
        frags = () if kills is None or deaths is None else ((kills, deaths),)
        if index == len(sides):
            sides.append(_made(Side, ((player,), place, score, forfeit == 1, frags)))
        else:
            side = sides[-1]
            sides[-1] = _made(Side, ((*side.players, player), *side[1:4], side.frags + frags))
    return tuple(sides)


def stored(number: int, match: Match, status: Status) -> Stored:
    row = MatchRow(
        number, match.at, status, match.abandoned, match.event, match.event_value, match.mode, match.target
    )
    seats: list[Seat] = [
        (index, cast(int, player), side.place, side.score, side.forfeit, kills, deaths)
        for index, side in enumerate(match.sides)
        for player, (kills, deaths) in zip(
            side.players, side.frags or [(None, None)] * len(side.players), strict=True
        )
    ]
    return row, seats


def match_from_json(fields: list[Any]) -> Match:
    at, sides, *rest = fields
    return Match(
        at,
        tuple(
            Side(tuple(who), place, score, ff, tuple(map(tuple, frags)))
            for who, place, score, ff, frags in sides
        ),
        *rest,
    )


async def get(
    tx: Session, ladder: Ladder, number: int, *, or_adjustment: bool = False
) -> tuple[MatchRow, Match]:
    found = await matches.by_numbers(tx, ladder.id, ladder.imports, [number])
    if not found:
        raise Refusal(f"There is no match #{number} on {ladder.name}.")
    if found[0][0].points is not None and not or_adjustment:
        raise Refusal(f"#{number} is an adjustment of points, not a match. A moderator can void it.")
    return found[0][0], match_of(*found[0])


def counted(found: Iterable[Stored]) -> list[Entry]:
    """The entries that move ratings."""
    return [
        Entry(row.number, match_of(row, seats), row.points)
        for row, seats in found
        if row.status == "confirmed" and not row.abandoned
    ]


async def entries(
    tx: Session, ladder: Ladder, since: Position, until: Position = END
) -> tuple[list[Entry], Position]:
    """The next stretch of the entries that move ratings, and where the one after it begins."""
    found, following = await unbuilt(tx, ladder, since, until, CHUNK)
    return entries_of(found), following


async def unbuilt(
    tx: Session, ladder: Ladder, since: Position, until: Position, limit: int
) -> tuple[Unbuilt, Position]:
    """The same as plain rows, which pass between processes far faster."""
    found = await matches.counted(tx, ladder.id, ladder.imports, since, until, limit + 1)
    if len(found) <= limit:
        return found, until
    number, at, *_ = found.pop()[0]
    return found, (at, number)


def entries_of(found: Unbuilt) -> list[Entry]:
    return [
        _made(Entry, (number, _made(Match, (at, _sides(seats), False, event, value, mode, target)), points))
        for (number, at, event, value, mode, target, points), seats in found
    ]


async def stretches(
    tx: Session, ladder: Ladder, since: Position = START, until: Position = END
) -> AsyncIterator[list[Entry]]:
    while since < until:
        found, since = await entries(tx, ladder, since, until)
        yield found


async def chunks(tx: Session, ladder: Ladder) -> AsyncIterator[list[Stored]]:
    """The whole log, with matches of any status."""
    since = START
    while since != END:
        found = await matches.in_order(tx, ladder.id, ladder.imports, since, END, CHUNK + 1)
        since = found.pop()[0].position if len(found) > CHUNK else END
        yield found
