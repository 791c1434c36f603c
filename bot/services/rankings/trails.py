"""The ranks of a few players, day by day."""

from typing import NamedTuple

from bot.charts.specs import RankChart, RankLine
from bot.ladder.board import Standing, daily_ranks
from bot.ladder.matches import Player
from bot.services import ladders
from bot.services.app import App
from bot.services.ladders import Ladder
from bot.services.ledger.replaying import career_of
from bot.services.rankings import boards
from bot.services.rankings.boards import Board, Ranking, end_of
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
    ladder, closed, vantage = board.ladder, board.ranking, board.ranking.vantage
    if board.announced:
        # Any other player's line would come from the log, which may since have been corrected.
        kept = board.announced.ranks
        return drawn(
            vantage.day,
            [RankLine(row.name, kept[row.player][-days:]) for row in followed if row.player in kept],
        )
    who, is_live = frozenset(row.player for row in followed), vantage.now is not None
    ranks: _Ranks | None = None if is_live else app.trails.get((closed.key, days, who))
    if ranks is None:
        async with app.db.read() as tx:
            # The figures may have been rebuilt since the board was read.
            if (await ladders.load(app, tx, ladder.id)).version != ladder.version:
                return Trail((), ())
            if is_live and vantage.day > vantage.span.first:
                closed = await boards.ranking(app, tx, ladder, vantage.scope, vantage.day - 1)
            ranks = (
                await _closed_ranks(app, tx, ladder, closed, who, days) if closed.vantage.now is None else {}
            )
    lines = [RankLine(row.name, ranks.get(row.player, ()) + (row.rank,) * is_live) for row in followed]
    return drawn(vantage.day, lines)


def drawn(last_day: int, lines: list[RankLine]) -> Trail:
    length = len(lines[0].ranks) if lines else 0
    return Trail(tuple(range(last_day - length + 1, last_day + 1)), tuple(lines))


async def _closed_ranks(
    app: App, tx: Session, ladder: Ladder, closed: Ranking, who: frozenset[Player], days: int
) -> _Ranks:
    key, vantage = (closed.key, days, who), closed.vantage
    ranks: _Ranks | None = app.trails.get(key)
    if ranks is None:
        since, hidden = ladder.calendar.instant(vantage.span.first), ladder.suspended(app.now())
        first_at = await history.first_at(tx, ladder.generation, since)
        first = max(
            vantage.day - days + 1, vantage.day if first_at is None else ladder.calendar.day(first_at)
        )
        start = end_of(ladder, min(first, vantage.day))
        earlier = await history.everyone_before(tx, ladder.id, ladder.generation, start, since)
        later = await history.between(tx, ladder.generation, start, end_of(ladder, vantage.day))
        stored = [(player, career) for player, _, career in earlier] + [row[2:] for row in later]
        careers = ((player, career_of(ladder, career)) for player, career in stored if player not in hidden)
        lines = await boards.worked_out(len(stored), lambda: daily_ranks(vantage, first, careers, list(who)))
        ranks = app.trails[key] = dict(zip(who, lines, strict=False))
    return ranks
