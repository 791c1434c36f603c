"""The report of a finished season or year: as it was announced, or else as the log has it now."""

import asyncio
from typing import NamedTuple, cast

from bot.charts.specs import RankLine
from bot.ladder.board import SHORTEST_LEADERBOARD, Vantage
from bot.ladder.calendar import Span
from bot.ladder.matches import Player
from bot.ladder.season_report import Award, Chronicle, Kind
from bot.services.app import App
from bot.services.aside import aside, is_long_stretch
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.ledger.replaying import careers_before, replay_before
from bot.services.rankings import boards
from bot.services.rankings.boards import Board
from bot.services.rankings.tables import end_of
from bot.services.rankings.trails import Trail, drawn
from bot.services.season.seasons import Period
from db import seasons
from db.connection import Session


class Honours(NamedTuple):
    games: int
    awards: list[Award]
    # Of the chart's players.
    ranks: dict[Player, tuple[int | None, ...]]


class Report(NamedTuple):
    board: Board
    honours: Honours

    @property
    def trail(self) -> Trail:
        ranks = self.honours.ranks
        rows = sorted(
            filter(None, map(self.board.ranking.rows.of, ranks)), key=lambda row: (row.rank, row.name)
        )
        return drawn(self.board.span.last, [RankLine(row.name, ranks[row.player]) for row in rows])


async def report(app: App, tx: Session, ladder: Ladder, scope: Period, last_day: int) -> Report:
    """This may replay the whole period, so give it a transaction from `read_at_length`."""
    board = await boards.on_day(app, tx, ladder, scope, last_day)
    if board.announced and (final := await seasons.final(tx, ladder.id, scope, last_day)):
        awards = [Award(cast(Kind, row.kind), *row[1:]) for row in await seasons.awards(tx, ladder.id, final)]
        return Report(board, Honours(final.games, awards, board.announced.ranks))
    key = "honours", board.ranking.key
    honours: Honours | None = app.trails.get(key)
    if honours is None:
        period = end_of(ladder, board.span.first - 1), end_of(ladder, board.span.last)
        is_heavy = await is_long_stretch(tx, ladder.generation, *period)
        charted = board.ranking.rows.players[:SHORTEST_LEADERBOARD]
        honours = app.trails[key] = await aside(app, is_heavy, _derived, ladder, scope, board.span, charted)
    return Report(board, honours)


async def _derived(app: App, ladder: Ladder, scope: Period, span: Span, charted: list[Player]) -> Honours:
    """From a snapshot of its own. If the log has changed since the board's, the key is outdated as well."""
    start, known = end_of(ladder, span.first - 1), set[Player]()

    def enter(entries: list[log.Entry]) -> None:
        for entry in entries:
            chronicle.enter(*entry)

    async with app.db.read_at_length() as tx:
        replay = await replay_before(tx, ladder, start, ())
        chronicle = Chronicle(Vantage(replay, scope, span.last, hidden=ladder.suspended(app.now())))
        async for entries in log.stretches(tx, ladder, start, end_of(ladder, span.last)):
            arriving = {player for entry in entries for player in entry.match.players} - known
            known |= arriving
            for player, career in (await careers_before(tx, ladder, start, arriving)).items():
                replay.recall(player, career)
            await asyncio.to_thread(enter, entries)
    awards = await asyncio.to_thread(chronicle.finish)
    return Honours(chronicle.games, awards, {player: chronicle.ranks(player) for player in charted})
