"""Standings on any day, derived from each player's history when asked for."""

import asyncio
from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

from bot.ladder.board import Standings, Vantage, standings
from bot.ladder.calendar import Scope
from bot.ladder.career import Career
from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.services import ladders
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.replaying import career_of, replay_after
from db import history, players
from db.connection import Session
from db.matches import Position


class _Cached(NamedTuple):
    rows: Standings
    revision: int


class Ranking(NamedTuple):
    vantage: Vantage
    rows: Standings
    # Changes whenever anything up to that day does.
    key: Hashable


class Board(NamedTuple):
    ladder: Ladder
    ranking: Ranking
    # The close of the day before; empty on a scope's first day.
    before: Standings
    # Why this is not the board that was asked for.
    standing_in: Literal["no daily board yet", "nobody has played"] | None = None


def scope_of(ladder: Ladder, scope: Scope | None) -> Scope:
    if scope is not None and scope not in ladder.settings.scopes:
        raise Refusal(f"{ladder.name} has no seasons. Choose lifetime or year.")
    return scope or ladder.settings.main_scope


def end_of(ladder: Ladder, day: int) -> Position:
    return ladder.calendar.instant(day + 1), 0


async def ranking(
    app: App, tx: Session, ladder: Ladder, scope: Scope, day: int, now: int | None = None
) -> Ranking:
    """A scope at the close of a day, or during it. Whoever is suspended now is on no board."""
    end = end_of(ladder, day)
    mark = await history.mark_before(tx, ladder.generation, end)
    vantage = Vantage(await replay_after(tx, ladder, mark), scope, day, now)
    hidden = ladder.suspended(app.now())
    since, generation = ladder.calendar.instant(vantage.span.first), ladder.generation
    played_days = tuple(played for played in vantage.replay.decay.played_days if played <= vantage.closed)
    key = ladder.id, ladder.version, scope, day, now is None, hidden, played_days

    def careers(
        stored: Iterable[tuple[Player, str, bytes | None]],
    ) -> list[tuple[Player, str, Career | None]]:
        return [
            (player, name, career_of(ladder, career) if career and player not in hidden else None)
            for player, name, career in stored
        ]

    found: _Cached | None = app.boards.get(key)
    if found is None:
        everyone = await history.everyone_before(tx, ladder.id, generation, end, since)
        rows = await asyncio.to_thread(lambda: standings(vantage, careers(everyone)))
        found = app.boards[key] = _Cached(rows, await players.revision(tx, ladder.id))
    elif revised := await history.revised_before(tx, ladder.id, generation, end, since, found.revision):
        rows = found.rows.updated(vantage, careers(row[:3] for row in revised))
        found = app.boards[key] = _Cached(rows, max(row[3] for row in revised))
    return Ranking(vantage, found.rows, (key, mark and mark[:3]))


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
            return Board(ladder, shown, (await on(day - 1)).rows if day > span.first else Standings())

        shown = await on(asked)
        if shown.rows:
            return await with_moves(shown)
        if day == "daily" and (live := await on(today)).rows:
            return Board(ladder, live, Standings(), "no daily board yet")
        earlier = shown
        while mark := await history.mark_before(
            tx, ladder.generation, end_of(ladder, earlier.vantage.span.first - 1)
        ):
            earlier = await on(ladder.calendar.span(scope, ladder.calendar.day(mark.at)).last)
            if earlier.rows:
                return (await with_moves(earlier))._replace(standing_in="nobody has played")
        return Board(ladder, shown, Standings())


async def live(app: App, ladder_id: int, scope: Scope | None) -> Ranking:
    async with app.db.read() as tx:
        ladder, now = await ladders.load(app, tx, ladder_id), app.now()
        return await ranking(app, tx, ladder, scope_of(ladder, scope), ladder.calendar.day(now), now)
