"""Messages that answer nobody: where the bot may post them, and doing so for many ladders at once."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from typing import Literal

import aiohttp
import discord

from bot.client import Topseed
from bot.failures import log_failure
from bot.services.ladders import Ladder
from cogs.kit import text
from cogs.kit.screens import Screen

log = logging.getLogger(__name__)

NETWORK_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
# Refused requests count toward a ban, and a missing permission takes a person to mend.
RETRY_REFUSED_SECONDS = 600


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


async def _look_up(guild: discord.Guild, channel_id: int) -> Postable | None:
    try:
        # An archived thread is not in the cache.
        channel = guild.get_channel_or_thread(channel_id) or await guild.fetch_channel(channel_id)
    except (discord.HTTPException, discord.InvalidData):
        log.warning("Channel %d of server %d is gone or hidden", channel_id, guild.id)
        return None
    return channel if isinstance(channel, Postable) else None


async def postable(client: Topseed, guild_id: int, channel_id: int | None) -> Postable | None:
    """A channel of this server that the bot may post in. Refused requests count toward a ban, so ask first."""
    guild = client.get_guild(guild_id)
    channel = await _look_up(guild, channel_id) if guild and channel_id and not guild.unavailable else None
    if channel and (missing := missing_permissions(channel)):
        log.warning(
            "Cannot post in channel %d of server %d without %s", channel_id, guild_id, ", ".join(missing)
        )
        return None
    return channel


async def channel_trouble(guild: discord.Guild, channel_id: int, setting: str) -> str | None:
    """Why the bot cannot post in the channel of this setting, and how to mend that."""
    channel = await _look_up(guild, channel_id)
    if channel is None:
        return f"The channel is gone or hidden from me. Pick another `{setting}` with `/ladder set`."
    if missing := missing_permissions(channel):
        return (
            f"I lack {text.listed(missing)} in {channel.mention}. Allow that in Edit Channel → Permissions."
        )
    return None


async def for_each_ladder(
    client: Topseed, ladder_ids: Iterable[int], work: Callable[[int], Awaitable[None]]
) -> None:
    """Side by side, so that one's failure or delay holds up no other. One that is still at it is passed over."""

    async def attempt(key: tuple[str, int]) -> None:
        try:
            await work(key[1])
        except Exception as error:
            log_failure(log, f"{key[0]} failed for ladder {key[1]}", error)
        finally:
            client.app.under_way.discard(key)

    keys = [
        key for ladder_id in ladder_ids if (key := (work.__qualname__, ladder_id)) not in client.app.under_way
    ]
    client.app.under_way.update(keys)
    await asyncio.gather(*map(attempt, keys))


async def deliver(
    client: Topseed, ladder: Ladder, channels: Iterable[int | None], screen: Screen, nonce: str
) -> Literal["sent", "nowhere", "try again"]:
    """In the first of these channels that can be used. The nonce keeps another try from doubling a post."""
    # As in an outage, and for a moment after each new session.
    if (guild := client.get_guild(ladder.guild_id)) and guild.unavailable:
        return "try again"
    for channel_id in dict.fromkeys(channels):
        try:
            if channel := await postable(client, ladder.guild_id, channel_id):
                await channel.send(**screen.for_sending(), nonce=nonce)
                return "sent"
        except NETWORK_ERRORS as error:
            log.warning("Could not post for ladder %d: %r", ladder.id, error)
            if not isinstance(error, discord.HTTPException) or error.status >= 500:
                return "try again"
    return "nowhere"


async def post(
    client: Topseed, ladder: Ladder, channels: Iterable[int | None], screen: Screen, nonce: str
) -> bool:
    """For a message that may be dropped if it has nowhere to go. False if it is worth another try."""
    return await deliver(client, ladder, channels, screen, nonce) != "try again"


async def edit(client: Topseed, channel_id: int | None, message_id: int | None, screen: Screen) -> None:
    """Update one of the bot's messages, if there is one. A stale message is no reason to fail."""
    if channel_id and message_id:
        message = client.get_partial_messageable(channel_id).get_partial_message(message_id)
        try:
            await message.edit(**screen.for_editing())
        except NETWORK_ERRORS as error:
            log.warning("Could not update message %d: %s", message_id, error)
