"""Standings on any day, derived from each player's history when asked for."""

import asyncio
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from bot.charts.specs import RankLine
from bot.ladder.board import Standing, Vantage, daily_ranks, standings
from bot.ladder.calendar import Scope
from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.services import ladders
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.replaying import career_of, replay_after
from db import history
from db.connection import Session
from db.matches import Position

CHART_DAYS = 30


@dataclass(frozen=True)
class _Rows:
    rows: list[Standing]

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def by_player(self) -> dict[Player, Standing]:
        return {row.player: row for row in self.rows}


class Ranking(NamedTuple):
    vantage: Vantage
    rows: list[Standing]
    by_player: dict[Player, Standing]
    # Changes whenever the rows could.
    key: Hashable


class Board(NamedTuple):
    ladder: Ladder
    ranking: Ranking
    # The close of the day before; empty on a scope's first day.
    before: dict[Player, Standing]
    # Why this is not the board that was asked for.
    standing_in: Literal["no daily board yet", "nobody has played"] | None = None


class Trail(NamedTuple):
    days: tuple[int, ...]
    lines: tuple[RankLine, ...]


def scope_of(ladder: Ladder, scope: Scope | None) -> Scope:
    if scope is not None and scope not in ladder.settings.scopes:
        raise Refusal(f"{ladder.name} has no seasons. Choose lifetime or year.")
    return scope or ladder.settings.main_scope


def _end_of(ladder: Ladder, day: int) -> Position:
    return ladder.calendar.instant(day + 1), 0


async def ranking(
    app: App, tx: Session, ladder: Ladder, scope: Scope, day: int, now: int | None = None
) -> Ranking:
    """A scope at the close of a day, or during it."""
    end = _end_of(ladder, day)
    mark = await history.mark_before(tx, ladder.generation, end)
    vantage = Vantage(await replay_after(tx, ladder, mark), scope, day, now)
    key = ladder.id, ladder.version, mark and mark[:3], scope, day, now is None
    found: _Rows | None = app.boards.get(key)
    if found is None:
        since = ladder.calendar.instant(vantage.span.first)
        stored = await history.everyone_before(tx, ladder.id, ladder.generation, end, since)
        careers = ((player, name, career_of(ladder, career)) for player, name, career in stored)
        found = app.boards[key] = _Rows(await asyncio.to_thread(standings, vantage, careers))
    return Ranking(vantage, found.rows, found.by_player, key)


async def board(
    app: App, actor: Actor | None, ladder_id: int, scope: Scope | None, day: int | Literal["daily", "live"]
) -> Board:
    """A past day's board, the last daily one or the live one. An empty one gives way to the next best."""
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        scope, now = scope_of(ladder, scope), app.now()
        today = ladder.calendar.day(now)
        asked = {"daily": today - 1, "live": today}[day] if isinstance(day, str) else min(day, today)

        async def on(day: int) -> Ranking:
            return await ranking(app, tx, ladder, scope, day, now if day == today else None)

        async def with_moves(shown: Ranking) -> Board:
            day, span = shown.vantage.day, shown.vantage.span
            return Board(ladder, shown, (await on(day - 1)).by_player if day > span.first else {})

        shown = await on(asked)
        if shown.rows:
            return await with_moves(shown)
        if day == "daily" and (live := await on(today)).rows:
            return Board(ladder, live, {}, "no daily board yet")
        earlier = shown
        while mark := await history.mark_before(
            tx, ladder.generation, _end_of(ladder, earlier.vantage.span.first - 1)
        ):
            earlier = await on(ladder.calendar.span(scope, ladder.calendar.day(mark.at)).last)
            if earlier.rows:
                return (await with_moves(earlier))._replace(standing_in="nobody has played")
        return Board(ladder, shown, {})


async def trail(app: App, board: Board, followed: list[Standing], days: int = CHART_DAYS) -> Trail:
    """The ranks of some of a board's players over the days up to it."""
    ladder, vantage, who = board.ladder, board.ranking.vantage, [row.player for row in followed]
    key = board.ranking.key, days, *who
    found: Trail | None = app.boards.get(key)
    if found is not None:
        return found
    async with app.db.read() as tx:
        # The figures may have been rebuilt since the board was read.
        if (await ladders.load(app, tx, ladder.id)).version != ladder.version:
            return Trail((), ())
        since = ladder.calendar.instant(vantage.span.first)
        first_at = await history.first_at(tx, ladder.generation, since)
        first = max(
            vantage.day - days + 1, vantage.day if first_at is None else ladder.calendar.day(first_at)
        )
        start = _end_of(ladder, first)
        earlier = await history.everyone_before(tx, ladder.id, ladder.generation, start, since)
        later = await history.between(tx, ladder.generation, start, _end_of(ladder, vantage.day))
    stored = [(player, career) for player, _, career in earlier] + [row[2:] for row in later]
    careers = ((player, career_of(ladder, career)) for player, career in stored)
    ranks = await asyncio.to_thread(daily_ranks, vantage, first, careers, who)
    lines = tuple(RankLine(row.name, line) for row, line in zip(followed, ranks, strict=False))
    found = app.boards[key] = Trail(tuple(range(first, vantage.day + 1)), lines)
    return found


async def live(app: App, ladder_id: int, scope: Scope | None) -> Ranking:
    async with app.db.read() as tx:
        ladder, now = await ladders.load(app, tx, ladder_id), app.now()
        return await ranking(app, tx, ladder, scope_of(ladder, scope), ladder.calendar.day(now), now)
