"""The ranks of a few players, day by day."""

import asyncio
from bisect import bisect_left
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from bot.charts.specs import RankChart, RankLine
from bot.ladder.board import Standing, Table
from bot.ladder.matches import Player
from bot.ladder.merit import Field
from bot.services import ladders
from bot.services.app import App
from bot.services.ladders import Ladder
from bot.services.rankings import tables
from bot.services.rankings.boards import Board
from bot.services.rankings.tables import Ranking, end_of
from db import history
from db.connection import Session

CHART_DAYS = 30

_Ranks = dict[Player, tuple[int | None, ...]]


class Trail(NamedTuple):
    days: tuple[int, ...]
    lines: tuple[RankLine, ...]

    def chart(self, board: Board) -> RankChart | None:
        return (
            RankChart("Rank, day by day", f"{board.title} · {board.ladder.name}", *self)
            if self.days
            else None
        )


async def trail(app: App, board: Board, followed: list[Standing], days: int = CHART_DAYS) -> Trail:
    """Over the days up to a board. Only the closed ones take work, and they are the same all day."""
    ladder, vantage = board.ladder, board.ranking.vantage
    if board.announced:
        # Any other player's line would come from the log, which may since have been corrected.
        kept = board.announced.ranks
        return drawn(
            vantage.day,
            [RankLine(row.name, kept[row.player][-days:]) for row in followed if row.player in kept],
        )
    who, is_live = frozenset(row.player for row in followed), vantage.now is not None
    ranks: _Ranks | None = None if is_live else app.trails.get((board.ranking.key, days, who))
    if ranks is None:
        async with app.db.read() as tx:
            # The figures may have been rebuilt since the board was read.
            if (await ladders.load(app, tx, ladder.id)).version != ladder.version:
                return Trail((), ())
            ranks = {}
            if vantage.closed >= vantage.span.first:
                closed = await tables.ranking(app, tx, ladder, vantage.scope, vantage.closed)
                ranks = await _closed_ranks(app, tx, ladder, closed, who, days)
    lines = [RankLine(row.name, ranks.get(row.player, ()) + (row.rank,) * is_live) for row in followed]
    return drawn(vantage.day, lines)


def drawn(last_day: int, lines: list[RankLine]) -> Trail:
    length = len(lines[0].ranks) if lines else 0
    return Trail(tuple(range(last_day - length + 1, last_day + 1)), tuple(lines))


async def _closed_ranks(
    app: App, tx: Session, ladder: Ladder, closed: Ranking[Table], who: frozenset[Player], most: int
) -> _Ranks:
    key, vantage, judge = (closed.key, most, who), closed.vantage, closed.rows.judge
    ranks: _Ranks | None = app.trails.get(key)
    if ranks is None:
        first_at = await history.first_at(tx, ladder.generation, ladder.calendar.instant(judge.span.first))
        if first_at is None or (first := ladder.calendar.day(first_at)) > vantage.day:
            return {}
        ends = {
            day: end_of(ladder, day)[0] for day in range(max(vantage.day - most + 1, first), vantage.day + 1)
        }
        fields = await _fields(app, tx, ladder, closed.rows, ends)
        careers = await history.careers_on_days(tx, ladder.generation, who, [*ends.values()])
        lines: dict[Player, list[int | None]] = {player: [] for player in who}
        for (player, career), day in zip(careers, cycle(ends)):
            weight = judge.weigh(player, career, day) if career else None
            lines[player].append(weight and 1 + bisect_left(fields[day], weight[0]))
        ranks = app.trails[key] = {player: tuple(line) for player, line in lines.items()}
    return ranks


async def _fields(
    app: App, tx: Session, ladder: Ladder, last: Table, ends: dict[int, int]
) -> dict[int, Sequence[int]]:
    """Everyone's merits in order on each day, up to a table's. Each is kept until anything before it changes."""
    judge, shelf = last.judge, tables.shelf_of(app, ladder)
    # Leave cannot begin in the past, so what is asked for today spoils none of these.
    yesterday = max(judge.closed, ladder.calendar.day(app.now()) - 1)
    leave = frozenset(
        (who, span) for who, spans in judge.leave.items() for span in spans if span.first <= yesterday
    )
    terms = judge.terms, judge.hidden, leave, ladder.settings.timezone
    kept = shelf.fields if shelf.terms == terms else {}
    if judge.scope == ladder.settings.main_scope:
        shelf.terms, shelf.fields = terms, kept
    marks = dict(zip(ends, await history.marks_on_days(tx, ladder.generation, [*ends.values()]), strict=True))
    found: dict[int, Sequence[int]] = {judge.closed: last.merits}
    found |= {day: kept[day][1] for day in ends if day in kept and kept[day][0] == marks[day]}
    if missing := [day for day in reversed(ends) if day not in found]:
        field, standing_at = Field(judge), judge.closed
        careers = ((player, record.career) for player, record in last.records.items())
        await tables.worked_out(len(last.records), lambda: field.change(careers))
        for day in missing:
            if marks[day] != marks[standing_at]:
                between = (ends[standing_at], 0), (ends[day], 0)
                field.change(await history.careers_across(tx, ladder.generation, *between))
            found[day], standing_at = field.merits(day), day
            await asyncio.sleep(0)
    for day in ends:
        tables.keep(kept, day, (marks[day], found[day]), CHART_DAYS + 2)
    return found
