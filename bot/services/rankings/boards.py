"""Standings on any day, derived from each player's history when asked for. Announced ones are stored."""

import asyncio
import json
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.ladder.board import NOBODY, Announcement, Standing, Standings, Table, Vantage
from bot.ladder.calendar import Scope, Span
from bot.ladder.career import Form
from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.ladder.replay import Replay
from bot.ladder.systems.base import Reading
from bot.services import ladders
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.rankings.tables import Ranking, end_of, ranking
from db import history, players, seasons
from db.connection import Session
from db.seasons import FinalRow, PlaceRow


@dataclass(frozen=True, slots=True)
class Announced:
    span: Span
    rows: Standings
    before: Standings
    # The chart's players' ranks on each day, up to the last.
    ranks: dict[Player, tuple[int | None, ...]]

    def __len__(self) -> int:
        return len(self.rows)


class Board(NamedTuple):
    ladder: Ladder
    ranking: Ranking[Standings]
    # The close of the day before; empty on a scope's first day.
    before: Standings
    # Why this is not the board that was asked for.
    standing_in: Literal["no daily board yet", "nobody has played"] | None = None
    announced: Announced | None = None

    @property
    def span(self) -> Span:
        return self.announced.span if self.announced else self.ranking.vantage.span

    @property
    def title(self) -> str:
        """The scope's name, not escaped."""
        return self.ladder.calendar.title_of(self.ranking.vantage.scope, self.span)

    def reading(self, row: Standing) -> Reading | None:
        """None on an announced board, which keeps no skills."""
        return None if self.announced else self.ranking.vantage.read(row.form)


def scope_of(ladder: Ladder, scope: Scope | None) -> Scope:
    if scope is not None and scope not in ladder.settings.scopes:
        raise Refusal(f"{ladder.name} has no seasons. Choose lifetime or year.")
    return scope or ladder.settings.main_scope


async def board(
    app: App, actor: Actor | None, ladder_id: int, scope: Scope | None, day: int | Literal["daily", "live"]
) -> Board:
    """A past day's board, the last daily one or the live one. An empty one gives way to the next best."""
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        today = ladder.calendar.day(app.now())
        asked = {"daily": today - 1, "live": today}[day] if isinstance(day, str) else min(day, today)
        # Announced seasons outlast `seasons = off`.
        if not (scope and await seasons.final(tx, ladder.id, scope, asked)):
            scope = scope_of(ladder, scope)
        shown = await on_day(app, tx, ladder, scope, asked)
        if shown.ranking.rows:
            return shown
        if day == "daily" and (live := await on_day(app, tx, ladder, scope, today)).ranking.rows:
            return Board(ladder, live.ranking, NOBODY, "no daily board yet")
        earlier = shown
        while last := await _last_ending(tx, ladder, scope, earlier.span.first):
            earlier = await on_day(app, tx, ladder, scope, last)
            if earlier.ranking.rows:
                return earlier._replace(standing_in="nobody has played")
        return shown


async def _last_ending(tx: Session, ladder: Ladder, scope: Scope, before: int) -> int | None:
    """The last day of the latest earlier season or year that has games or was announced."""
    days = [row.last_day for row in await seasons.finals(tx, ladder.id) if row.scope == scope]
    if mark := await history.mark_before(tx, ladder.generation, end_of(ladder, before - 1)):
        days.append(ladder.calendar.span(scope, ladder.calendar.day(mark.at)).last)
    return max((day for day in days if day < before), default=None)


async def on_day(app: App, tx: Session, ladder: Ladder, scope: Scope, day: int) -> Board:
    """That day's board and no other, even if it is empty. Today's is live."""
    if final := await seasons.final(tx, ladder.id, scope, day):
        return await _announced(app, tx, ladder, scope, final)
    now = app.now()
    shown = await ranking(app, tx, ladder, scope, day, now if day == ladder.calendar.day(now) else None)
    has_moves = shown.rows and day > shown.vantage.span.first
    before = (await ranking(app, tx, ladder, scope, day - 1)).rows if has_moves else NOBODY
    return Board(ladder, shown, before)


async def _announced(app: App, tx: Session, ladder: Ladder, scope: Scope, final: FinalRow) -> Board:
    # Only names can change, and each change of one raises the version or the revision.
    key = "announced", ladder.id, ladder.version, scope, final.last_day, await players.revision(tx, ladder.id)
    found: Announced | None = app.boards.get(key)
    if found is None:
        places = await seasons.places(tx, ladder.id, final)
        found = app.boards[key] = await asyncio.to_thread(_thawed, final, places)
    vantage = Vantage(Replay(ladder.rules), scope, final.last_day)
    return Board(ladder, Ranking(vantage, found.rows, key), found.before, announced=found)


def _thawed(final: FinalRow, places: list[tuple[str, PlaceRow]]) -> Announced:
    rows, before = [], []
    for name, at in places:
        form = Form(at.wins, at.draws, at.losses, at.streak, at.peak, (at.points + at.decay,))
        rows.append(row := Standing(at.rank, at.player_id, name, at.points, at.decay, at.progress, form))
        if at.previous_rank:
            # Only the rank of the day before was kept, so no division may come into its order.
            before.append(row._replace(rank=at.previous_rank, progress=0))
    ranks: dict[Player, tuple[int | None, ...]] = {
        at.player_id: tuple(json.loads(at.ranks)) for _, at in places if at.ranks
    }
    return Announced(Span(final.first_day, final.last_day), Announcement(rows), Announcement(before), ranks)


async def live(app: App, ladder_id: int, scope: Scope | None) -> Ranking[Table]:
    async with app.db.read() as tx:
        ladder, now = await ladders.load(app, tx, ladder_id), app.now()
        return await ranking(app, tx, ladder, scope_of(ladder, scope), ladder.calendar.day(now), now)
