"""What /season shows: the running season beside the past ones, or one of those."""

import asyncio
from typing import NamedTuple
from weakref import WeakValueDictionary

from bot.ladder.refusal import Refusal
from bot.services import ladders
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.rankings import boards
from bot.services.rankings.boards import Board
from bot.services.season import season_reports, seasons
from bot.services.season.season_reports import Report
from bot.services.season.seasons import WAIT_DAYS, Period, Season
from db import seasons as season_rows

PAGE = 5

# One report at a time for each ladder, so that a crowd waits for the cached one and replays nothing.
_TURNS: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


class Past(NamedTuple):
    season: Season
    # Only of an announced one.
    winners: list[str]


class Overview(NamedTuple):
    ladder: Ladder
    today: int
    # The running season's live board; None while seasons are off.
    board: Board | None
    past: list[Past]
    page: int
    pages: int


class Review(NamedTuple):
    report: Report
    # The reports that its announcement still waits for.
    waiting: int


async def known(app: App, ladder: Ladder) -> list[Season]:
    async with app.db.read() as tx:
        return await seasons.both_kinds(app, tx, ladder)


async def find(app: App, ladder: Ladder, typed: str) -> Season:
    async with app.db.read() as tx:
        return await seasons.find(app, tx, ladder, typed)


async def overview(app: App, actor: Actor, ladder_id: int, page: int = 0) -> Overview:
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        today = ladder.calendar.day(app.now())
        over = [each for each in await seasons.both_kinds(app, tx, ladder) if not each.is_running]
        pages = max(1, -(-len(over) // PAGE))
        page, past = min(page, pages - 1), []
        for season in over[page * PAGE :][:PAGE]:
            final = await season_rows.final(tx, ladder.id, season.scope, season.span.last)
            winners = await season_rows.winners(tx, ladder.id, final) if final else []
            past.append(Past(season, [name for _, name in winners]))
        has_seasons = "season" in ladder.settings.scopes
        board = await boards.on_day(app, tx, ladder, "season", today) if has_seasons else None
    return Overview(ladder, today, board, past, page, pages)


async def review(app: App, actor: Actor | None, ladder_id: int, scope: Period, last_day: int) -> Review:
    turn = _TURNS.setdefault(ladder_id, asyncio.Lock())
    async with turn, app.db.read_at_length() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        over = [each for each in await seasons.listing(app, tx, ladder, scope) if not each.is_running]
        season = next((each for each in over if each.span.last == last_day), None)
        if season is None:
            raise Refusal(f"That {scope} is no longer on this ladder. /season lists those that are.")
        may_wait = not season.is_announced and ladder.calendar.day(app.now()) <= last_day + WAIT_DAYS
        waiting = await seasons.waiting_in(tx, ladder, season.span) if may_wait else 0
        return Review(await season_reports.report(app, tx, ladder, scope, last_day), waiting)
