"""Telling a ladder's managers, once, that something keeps failing."""

import hashlib
from collections.abc import Iterable

import discord

from bot.client import Topseed
from bot.services.ladders import Ladder
from bot.services.managing import alerts
from bot.services.managing.alerts import Area
from cogs.kit import text
from cogs.kit.posting import channel_trouble, deliver
from cogs.kit.role_checks import Fault
from cogs.kit.screens import Screen

_TITLES = {"post": "The daily post of {} is failing", "roles": "Roles of {} are failing"}

POST_REFUSED = Fault(
    "refused",
    "Discord refused the daily post. See that the channel is not locked and that AutoMod lets me post, "
    "or pick another `board_channel` with `/ladder set`.",
)


async def report(client: Topseed, ladder: Ladder, area: Area, faults: Iterable[Fault]) -> None:
    """These are now all of an area's faults. One that has gone is told again if it comes back."""
    words, guild, settings = dict(faults), client.get_guild(ladder.guild_id), ladder.settings
    untold = await alerts.update(client.app, ladder.id, area, words)
    if not untold or guild is None or settings.closed:
        return
    embed = discord.Embed(
        title=_TITLES[area].format(text.plain(ladder.name)),
        description=text.fitted([f"⚠️ {words[cause]}" for cause in untold]),
        colour=text.AMBER,
    ).set_footer(text="For the managers. I keep trying; /ladder doctor checks everything.")
    system = guild.system_channel.id if guild.system_channel else None
    channels = settings.review_channel, settings.audit_channel, settings.channel, system
    nonce = hashlib.blake2b(repr((ladder.id, area, untold)).encode(), digest_size=12).hexdigest()
    if await deliver(client, ladder, channels, Screen(embed), nonce) == "sent":
        await alerts.update(client.app, ladder.id, area, words, told=True)


async def post_failed(client: Topseed, ladder: Ladder) -> None:
    guild, channel_id = client.get_guild(ladder.guild_id), ladder.settings.board_channel
    if guild and channel_id and not guild.unavailable:
        trouble = await channel_trouble(guild, channel_id, "board_channel")
        await report(
            client, ladder, "post", [Fault(f"channel {channel_id}", trouble) if trouble else POST_REFUSED]
        )
