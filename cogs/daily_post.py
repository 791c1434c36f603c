"""Posting each ladder's board once a day."""

import asyncio
from copy import deepcopy
from functools import partial
from time import monotonic

from bot.client import Topseed
from bot.services.rankings import daily
from bot.services.rankings.daily import Post
from cogs.kit import text
from cogs.kit.once import PREPARED_AT_ONCE, Record, send_once
from cogs.kit.posting import for_each_ladder
from cogs.kit.screens import Screen
from cogs.leaderboard import board_screen

# Half of the requests that Discord allows a bot, however fast the charts come.
_A_SECOND = 25


async def post_due(client: Topseed, now: int) -> None:
    turn = asyncio.Semaphore(PREPARED_AT_ONCE)

    async def post_board(ladder_id: int) -> None:
        async with turn:
            until = monotonic() + PREPARED_AT_ONCE / _A_SECOND
            post = await daily.prepare(client.app, ladder_id, client.app.now())
            screen = await _screen(client, post) if post else None
            if post and turn.locked():
                await asyncio.sleep(until - monotonic())
        if post and screen:
            await _send(client, post, screen)

    await for_each_ladder(client, await daily.due(client.app, now), post_board)


async def _screen(client: Topseed, post: Post) -> Screen:
    screen = await board_screen(client, post.board)
    screen.embed = deepcopy(screen.embed)
    assert screen.embed
    if post.waiting:
        waiting = text.count(post.waiting, "result still waits", "results still wait")
        screen.embed.description = f"{screen.embed.description}\n\n⏳ {waiting} to be confirmed."
    if post.suggests_quiet_days:
        screen.embed.add_field(
            name="A tip for the managers",
            value="Most Masters carry full decay. If you only play on some days, turn on "
            "`decay_skips_quiet_days` with `/ladder set`.",
        )
    return screen


async def _send(client: Topseed, post: Post, screen: Screen) -> None:
    app, ladder = client.app, post.board.ladder
    record = Record(
        f"ts{ladder.id}d{post.day}",
        post.tried_at,
        partial(daily.begin, app, post),
        lambda: daily.finish(app, post, app.now()),
        partial(daily.postpone, app, post),
    )
    await send_once(client, ladder, screen, record)
