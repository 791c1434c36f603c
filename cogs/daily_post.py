"""Posting each ladder's board once a day."""

import asyncio
import logging

import aiohttp
import discord

from bot.client import Topseed
from bot.services import daily
from bot.services.daily import Post
from cogs.kit import text
from cogs.kit.posting import NETWORK_ERRORS, Postable, for_each_ladder, postable
from cogs.kit.screens import Screen
from cogs.leaderboard import board_screen

log = logging.getLogger(__name__)

# Discord drops a repeat of a nonce for "a few minutes".
_NONCE_SECONDS = 120
# Refused requests count toward a ban, and a missing permission takes a person to mend.
_RETRY_REFUSED_SECONDS = 600
_SEND_SECONDS = 60
# Midnight brings every ladder at once, and commands need the database and the chart worker too.
_PREPARED_AT_ONCE = 2


async def post_due(client: Topseed, now: int) -> None:
    turn = asyncio.Semaphore(_PREPARED_AT_ONCE)

    async def post_board(ladder_id: int) -> None:
        async with turn:
            post = await daily.prepare(client.app, ladder_id, client.app.now())
            screen = await _screen(client, post) if post else None
        if post and screen:
            await _send(client, post, screen)

    await for_each_ladder(client, await daily.due(client.app, now), post_board)


async def _screen(client: Topseed, post: Post) -> Screen:
    screen = await board_screen(client, post.board)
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
    channel = await postable(client, ladder.guild_id, ladder.settings.board_channel)
    if channel is None:
        await daily.postpone(app, post, app.now() + _RETRY_REFUSED_SECONDS)
        return
    try:
        async with asyncio.timeout(_SEND_SECONDS):
            if not await _may_have_arrived(channel, post, screen, app.now()):
                await daily.begin(app, post, app.now())
                await channel.send(**screen.for_sending(), nonce=f"ts{ladder.id}d{post.day}")
    except NETWORK_ERRORS as error:
        log.warning("The daily post of ladder %d will be tried again: %r", ladder.id, error)
        if isinstance(error, discord.HTTPException) and error.status < 500:
            await daily.postpone(app, post, app.now() + _RETRY_REFUSED_SECONDS)
        elif isinstance(error, aiohttp.ClientConnectorError):
            await daily.postpone(app, post, app.now())
    else:
        await daily.finish(app, post, app.now())


async def _may_have_arrived(channel: Postable, post: Post, screen: Screen, now: int) -> bool:
    """After a crash or a lost answer. Where there is no telling, a missed post is better than a double."""
    if post.tried_at is None:
        return False
    if not channel.permissions_for(channel.guild.me).read_message_history:
        return abs(now - post.tried_at) > _NONCE_SECONDS
    async for message in channel.history(limit=100):
        if (
            message.author == channel.guild.me
            and not message.interaction_metadata
            and message.embeds
            and screen.embed
        ):
            headings = {
                (each.title, (each.description or "").partition("\n")[0])
                for each in (message.embeds[0], screen.embed)
            }
            if len(headings) == 1:
                return True
    return False
