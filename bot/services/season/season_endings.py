"""Freezing each season and year once it is over, and the record that has it announced once."""

import json
from collections.abc import Iterator
from typing import NamedTuple, cast

from bot.ladder.calendar import Span
from bot.services import ladders
from bot.services.app import App
from bot.services.ladders import Ladder
from bot.services.rankings.tables import end_of
from bot.services.season import season_reports
from bot.services.season.season_reports import Report
from bot.services.season.seasons import WAIT_DAYS, Period, waiting_in
from db import history, seasons
from db import ladders as ladder_rows
from db.connection import Session
from db.matches import MatchRow
from db.seasons import AwardRow, FinalRow, PlaceRow

# Once the channel has refused it for this long, it is no longer news.
_TRIED_DAYS = 14
_DAY = 86_400


class Ending(NamedTuple):
    scope: Period
    span: Span


class Announcement(NamedTuple):
    final: FinalRow
    report: Report


async def due(app: App, now: int) -> list[int]:
    async with app.db.read() as tx:
        return await seasons.due(tx, now)


def _endings(ladder: Ladder, after: int) -> Iterator[list[Ending]]:
    """For each later day on which something ends, what does."""
    scopes: list[Period] = [scope for scope in ("season", "year") if scope in ladder.settings.scopes]
    while True:
        running = [Ending(scope, ladder.calendar.span(scope, after + 1)) for scope in scopes]
        after = min(each.span.last for each in running)
        yield [each for each in running if each.span.last == after]


async def settle(app: App, ladder_id: int) -> list[Announcement]:
    """Freeze all that is over and no longer waits, and return what is to be announced now."""
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id)
        created_at, settled = await seasons.settled(tx, ladder_id)
    today, held = ladder.calendar.day(app.now()), list[Ending]()
    settled = settled or ladder.calendar.day(created_at) - 1
    for endings in _endings(ladder, settled):
        if (day := endings[0].span.last) >= today:
            break
        held += [ending for ending in endings if not await _freeze(app, ladder, ending, today)]
        settled = settled if held else day
    async with app.db.read() as tx:
        finals = await seasons.finals(tx, ladder_id)
    unsent = [row for row in finals if row.state == "due"]
    later = [*((row.scope, row.last_day) for row in finals), *((scope, span.last) for scope, span in held)]
    has_channel = ladder.settings.board_channel and not ladder.settings.closed
    news = [row for row in unsent if has_channel and not _is_old(row, later)]
    async with app.db.write() as tx:
        # A change of dates meanwhile has asked for another look, which this must not put off.
        if (await ladders.load(app, tx, ladder_id)).rules != ladder.rules:
            return []
        await seasons.settle(tx, ladder_id, settled)
        for row in set(unsent) - set(news):
            await seasons.set_state(tx, ladder_id, row, "done", None)
        if not (held or news):
            await seasons.set_due(tx, ladder_id, end_of(ladder, day)[0])
    if not news:
        return []
    async with app.db.read_at_length() as tx:
        return [
            Announcement(
                row, await season_reports.report(app, tx, ladder, cast(Period, row.scope), row.last_day)
            )
            for row in news
        ]


async def reopen(tx: Session, ladder: Ladder, confirmed: MatchRow, now: int) -> None:
    """A season that is being played is not over, though a clock that ran ahead may have ended it."""
    created_at, settled = await seasons.settled(tx, ladder.id)
    calendar, today = ladder.calendar, ladder.calendar.day(now)
    if (settled or calendar.day(created_at) - 1) < today:
        return
    # A report from later on means that it is now that the clock is wrong.
    since = max(calendar.span(scope, today).first for scope in ladder.settings.scopes if scope != "lifetime")
    if all(since <= calendar.day(at) <= today for at in (confirmed.played_at, confirmed.reported_at or now)):
        await seasons.thaw(tx, ladder.id, today)
        await seasons.settle(tx, ladder.id, today - 1)
        await seasons.set_due(tx, ladder.id, 0)
        await ladder_rows.touch(tx, ladder.id)


def _is_old(row: FinalRow, endings: list[tuple[str, int]]) -> bool:
    """After downtime only the newest is announced. A season and a year that end together are both news."""
    return any(last > row.last_day + (0 if scope == row.scope else WAIT_DAYS) for scope, last in endings)


async def _freeze(app: App, ladder: Ladder, ending: Ending, today: int) -> bool:
    """False if it has to be tried again."""
    scope, span = ending
    end = end_of(ladder, span.last)
    async with app.db.read() as tx:
        if await seasons.final(tx, ladder.id, scope, span.last):
            return True
        if today <= span.last + WAIT_DAYS and await waiting_in(tx, ladder, span):
            return False
        if not await seasons.has_own_game(tx, ladder.id, ladder.calendar.instant(span.first), end[0]):
            return True
    async with app.db.read_at_length() as tx:
        read = await ladders.load(app, tx, ladder.id)
        if read.rules != ladder.rules:
            return False
        mark = await history.mark_before(tx, read.generation, end)
        report = await season_reports.report(app, tx, read, scope, span.last)
    places = _places(report)
    awards = [AwardRow(kind, cast(int, player), *rest) for kind, player, *rest in report.honours.awards]  # type: ignore[arg-type]
    async with app.db.write() as tx:
        now = await ladders.load(app, tx, ladder.id)
        if now.version != read.version or await history.mark_before(tx, now.generation, end) != mark:
            return False
        if places:
            await seasons.freeze(tx, ladder.id, FinalRow(scope, *span, report.honours.games), places, awards)
            await ladder_rows.touch(tx, ladder.id)
    return True


def _places(report: Report) -> list[PlaceRow]:
    before, ranks = report.board.before, report.honours.ranks
    return [
        PlaceRow(
            cast(int, row.player),
            row.rank,
            was.rank if (was := before.of(row.player)) else None,
            row.points,
            row.decay,
            row.progress,
            *row.form[:5],
            json.dumps(ranks[row.player]) if row.player in ranks else None,
        )
        for row in report.board.ranking.rows[:]
    ]


async def begin(app: App, news: Announcement, now: int) -> None:
    async with app.db.write() as tx:
        await seasons.set_state(tx, news.report.board.ladder.id, news.final, "due", now)


async def finish(app: App, news: Announcement) -> None:
    async with app.db.write() as tx:
        await seasons.set_state(tx, news.report.board.ladder.id, news.final, "done", None)


async def postpone(app: App, news: Announcement, until: int) -> None:
    """This try certainly did not arrive."""
    ladder, final = news.report.board.ladder, news.final
    is_stale = until > end_of(ladder, final.last_day)[0] + _TRIED_DAYS * _DAY
    async with app.db.write() as tx:
        await seasons.set_state(tx, ladder.id, final, "done" if is_stale else "due", final.tried_at)
        await seasons.set_due(tx, ladder.id, until)
