"""Sending a post to a ladder's board channel so that it arrives once, whatever fails on the way."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import NamedTuple

import aiohttp
import discord

from bot.client import Topseed
from bot.services.ladders import Ladder
from cogs.kit import alerts
from cogs.kit.posting import NETWORK_ERRORS, RETRY_REFUSED_SECONDS, Postable, postable
from cogs.kit.screens import Screen

log = logging.getLogger(__name__)

# Discord drops a repeat of a nonce for "a few minutes".
_NONCE_SECONDS = 120
_SEND_SECONDS = 60
# Midnight brings every ladder at once, and commands need the database and the chart worker too.
PREPARED_AT_ONCE = 2


class Record(NamedTuple):
    """What the database knows of one post, and how to tell it more."""

    nonce: str
    # When an earlier try began, if nobody knows whether it arrived.
    tried_at: int | None
    begin: Callable[[int], Awaitable[None]]
    finish: Callable[[], Awaitable[None]]
    # Until a time, as this try certainly did not arrive.
    postpone: Callable[[int], Awaitable[None]]


async def send_once(client: Topseed, ladder: Ladder, screen: Screen, record: Record) -> None:
    app = client.app
    channel = await postable(client, ladder.guild_id, ladder.settings.board_channel)
    if channel is None:
        await record.postpone(app.now() + RETRY_REFUSED_SECONDS)
        await alerts.post_failed(client, ladder)
        return
    try:
        async with asyncio.timeout(_SEND_SECONDS):
            if not await _may_have_arrived(channel, record.tried_at, screen, app.now()):
                await record.begin(app.now())
                await channel.send(**screen.for_sending(), nonce=record.nonce)
    except NETWORK_ERRORS as error:
        log.warning("Post %s of ladder %d will be tried again: %r", record.nonce, ladder.id, error)
        if isinstance(error, discord.HTTPException) and error.status < 500:
            await record.postpone(app.now() + RETRY_REFUSED_SECONDS)
            await alerts.post_failed(client, ladder)
        elif isinstance(error, aiohttp.ClientConnectorError):
            await record.postpone(app.now())
    else:
        await record.finish()
        await alerts.report(client, ladder, "post", [])


async def _may_have_arrived(channel: Postable, tried_at: int | None, screen: Screen, now: int) -> bool:
    """After a crash or a lost answer. Where there is no telling, a missed post is better than a double."""
    if tried_at is None:
        return False
    if not channel.permissions_for(channel.guild.me).read_message_history:
        return abs(now - tried_at) > _NONCE_SECONDS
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
