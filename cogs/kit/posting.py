"""Messages that answer nobody: where the bot may post them, and doing so for many ladders at once."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable

import aiohttp
import discord

from bot.client import Topseed
from bot.services.ladders import Ladder
from cogs.kit.screens import Screen

log = logging.getLogger(__name__)

NETWORK_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)


Postable = discord.TextChannel | discord.Thread | discord.VoiceChannel | discord.StageChannel


def missing_permissions(channel: Postable) -> list[str]:
    has = channel.permissions_for(channel.guild.me)
    needs = {
        "View Channel": has.view_channel,
        "Send Messages": has.send_messages_in_threads
        if isinstance(channel, discord.Thread)
        else has.send_messages,
        "Embed Links": has.embed_links,
        "Attach Files": has.attach_files,
    }
    return [name for name, is_granted in needs.items() if not is_granted]


async def postable(client: Topseed, guild_id: int, channel_id: int | None) -> Postable | None:
    """A channel of this server that the bot may post in. Refused requests count toward a ban, so ask first."""
    guild = client.get_guild(guild_id)
    if guild is None or channel_id is None:
        return None
    channel = guild.get_channel_or_thread(channel_id)
    if channel is None:
        try:
            # An archived thread is not in the cache.
            channel = await guild.fetch_channel(channel_id)
        except (discord.HTTPException, discord.InvalidData):
            log.warning("Channel %d of server %d is gone or hidden", channel_id, guild_id)
            return None
    if not isinstance(channel, Postable):
        return None
    if missing := missing_permissions(channel):
        log.warning(
            "Cannot post in channel %d of server %d without %s", channel_id, guild_id, ", ".join(missing)
        )
        return None
    return channel


async def for_each_ladder(
    client: Topseed, ladder_ids: Iterable[int], work: Callable[[int], Awaitable[None]]
) -> None:
    """Side by side, so that one's failure or delay holds up no other. One that is still at it is passed over."""

    async def attempt(key: tuple[str, int]) -> None:
        try:
            await work(key[1])
        except Exception:
            log.exception("%s failed for ladder %d", *key)
        finally:
            client.app.under_way.discard(key)

    keys = [
        key for ladder_id in ladder_ids if (key := (work.__qualname__, ladder_id)) not in client.app.under_way
    ]
    client.app.under_way.update(keys)
    await asyncio.gather(*map(attempt, keys))


async def post(
    client: Topseed, ladder: Ladder, channels: Iterable[int | None], screen: Screen, nonce: str
) -> bool:
    """In the first of these channels that can be used. False if it is worth another try.

    The nonce keeps that from doubling a post that did arrive.
    """
    for channel_id in dict.fromkeys(channels):
        try:
            if channel := await postable(client, ladder.guild_id, channel_id):
                await channel.send(**screen.for_sending(), nonce=nonce)
                break
        except NETWORK_ERRORS as error:
            log.warning("Could not post for ladder %d: %r", ladder.id, error)
            if not isinstance(error, discord.HTTPException) or error.status >= 500:
                return False
    return True
