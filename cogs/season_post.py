"""Announcing the winners of each season and year."""

import asyncio
from functools import partial

from bot.client import Topseed
from bot.services.season import season_endings
from bot.services.season.season_overview import Review
from cogs.kit.once import PREPARED_AT_ONCE, Record, send_once
from cogs.kit.posting import for_each_ladder
from cogs.season import report_screen


async def announce_due(client: Topseed, now: int) -> None:
    app, turn = client.app, asyncio.Semaphore(PREPARED_AT_ONCE)

    async def announce(ladder_id: int) -> None:
        async with turn:
            due = await season_endings.settle(app, ladder_id)
            screens = [await report_screen(client, Review(news.report, 0)) for news in due]
        for news, screen in zip(due, screens, strict=True):
            record = Record(
                f"ts{ladder_id}{news.final.scope[0]}{news.final.last_day}",
                news.final.tried_at,
                partial(season_endings.begin, app, news),
                partial(season_endings.finish, app, news),
                partial(season_endings.postpone, app, news),
            )
            await send_once(client, news.report.board.ladder, screen, record)

    await for_each_ladder(client, await season_endings.due(app, now), announce)
