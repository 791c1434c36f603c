"""What happens to reports that are left waiting."""

import discord

from bot.client import Topseed
from bot.services.reporting import reminders
from bot.services.reporting.reminders import Reminder
from cogs.card import MOST_PINGS, refresh
from cogs.kit import text
from cogs.kit.buttons import PLAIN
from cogs.kit.posting import for_each_ladder, post
from cogs.kit.screens import Screen
from cogs.pending import show
from cogs.views.matches import headline


async def chase(client: Topseed, now: int) -> None:
    async def chase_ladder(ladder_id: int) -> None:
        for number in await reminders.confirm_overdue(client.app, ladder_id, now):
            await refresh(client, ladder_id, number)
        reminder = await reminders.take_reminder(client.app, ladder_id, now)
        if not reminder.cards:
            return
        ladder, first = reminder.ladder, reminder.cards[0]
        # Players can't see the moderators' channel.
        review = None if reminder.members else ladder.settings.review_channel
        channels = [review, *(channel for channel, _ in first.messages), ladder.settings.board_channel]
        nonce = f"r{ladder_id}n{first.row.number}{first.row.status[0]}"
        if not await post(client, ladder, channels, _screen(client, reminder), nonce):
            await reminders.put_back(client.app, reminder)

    await for_each_ladder(client, await reminders.overdue(client.app, now), chase_ladder)


def _can_ping(guild: discord.Guild, role_id: int) -> bool:
    """A new role is not mentionable, and then Discord shows the mention but notifies nobody."""
    role = guild.get_role(role_id)
    return role is not None and (role.mentionable or guild.me.guild_permissions.mention_everyone)


def _screen(client: Topseed, reminder: Reminder) -> Screen:
    ladder, lines = reminder.ladder, []
    pings = [discord.Object(member) for member in reminder.members[:MOST_PINGS]]
    if reminder.needs_moderator:
        guild, last = client.get_guild(ladder.guild_id), reminder.last_moderator
        if role := ladder.settings.moderator_role:
            pings.append(discord.Object(role, type=discord.Role))
        # Without a list of members, the only moderators known are those who have acted, and the owner.
        member = (last and last.discord_id) or (guild and guild.owner_id)
        if member and not (guild and role and _can_ping(guild, role)):
            pings.append(discord.Object(member))
    for card in reminder.cards:
        number = f"#{card.row.number}"
        if card.messages:
            number = f"[{number}]({text.link(ladder.guild_id, *card.messages[0])})"
        lines.append(
            f"{number} {headline(card.match, card.people)}{' · ⚠️ disputed' if card.row.status == 'disputed' else ''}"
        )
    embed = discord.Embed(
        title="Still waiting to be confirmed", description=text.fitted(lines), colour=text.AMBER
    )
    content = " ".join(f"<@{'&' if ping.type is discord.Role else ''}{ping.id}>" for ping in pings)
    disputed = [card.row.number for card in reminder.cards if card.row.status == "disputed"]
    buttons = [show.button(f"Rule on #{number}", PLAIN, ladder.id, number) for number in disputed]
    embed.set_footer(text=f"{ladder.name} · moderators can use /match pending")
    return Screen(embed, content, buttons, pings=pings)
