"""/me away, notify, export and forget."""

import logging

import discord
from discord import app_commands

from bot.client import Topseed
from bot.ladder.figures import Figures
from bot.ladder.refusal import Refusal
from bot.services import leave, privacy
from cogs.kit import groups, text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import PLAIN, STOP, action
from cogs.kit.options import Short, context, with_ladder
from cogs.kit.screens import MAX_UPLOAD, Screen, Upload, note

log = logging.getLogger(__name__)


@groups.me.command()
@with_ladder
@answered(private=True)
async def away(
    interaction: Interaction, days: app_commands.Range[int, 0, 365], ladder: Short | None = None
) -> Screen:
    """Pause your decay while you are away

    Args:
        days: How many, counting today. 0 ends your leave
    """
    actor, found = await context(interaction, ladder)
    taken = await leave.away(interaction.client.app, actor, found.id, days)
    state = (
        f"Your decay is paused up to and including {text.day(taken.last_day, weekday=True)}"
        if taken.last_day
        else "Welcome back"
    )
    return note(f"{state}. You have {text.count(max(0, taken.days_left), 'day')} of leave left this season.")


@groups.me.command()
@with_ladder
@answered(private=True)
async def notify(interaction: Interaction, on: bool = True, ladder: Short | None = None) -> Screen:
    """Get a direct message before your decay starts

    Args:
        on: False to stop them
    """
    actor, found = await context(interaction, ladder)
    await leave.notify(interaction.client.app, actor, found.id, wanted=on)
    return note(
        "I'll message you at noon on the day your decay would start. Allow direct messages from this server."
        if on
        else "I won't message you."
    )


async def send_warnings(client: Topseed, now: int) -> None:
    for ladder, member, points in await leave.take_warnings(client.app, now):
        guild = client.get_guild(ladder.guild_id)
        if guild is None:
            continue
        warning = (
            f"You lose {Figures(ladder.settings).amount(points)} points to decay on **{text.plain(ladder.name)}** in "
            f"{text.plain(guild.name)} tonight, unless you play or use `/me away`.\n"
            "-# To stop these messages, use `/me notify` there with `on` set to False."
        )
        try:
            await (await client.create_dm(discord.Object(member))).send(warning)
        except discord.HTTPException as error:
            log.info("Could not warn a player of ladder %d: %s", ladder.id, error)


@groups.me.command()
@answered(private=True)
async def export(interaction: Interaction) -> Screen:
    """Get a copy of all that this server's ladders store about you"""
    file = await privacy.export(interaction.client.app, actor_of(interaction), MAX_UPLOAD)
    screen = note("Here is all that this server's ladders store about you.")
    screen.uploads = [Upload(*file)]
    return screen


@groups.me.command()
@answered(private=True)
async def forget(interaction: Interaction) -> Screen:
    """Have your name and Discord id erased"""
    me = actor_of(interaction).id
    screen = note(
        "This erases your name and Discord id, and **can't be undone**.\n"
        "• Your games stay, under a number, since other players' ratings rest on them.\n"
        "• Messages that are already posted stay as they are.\n"
        "• I keep a one-way code of your id. If you play again, moderators see that you are back, "
        "and any suspension goes on."
    )
    screen.buttons = [
        erase.button("Erase me here", STOP, me, 0),
        erase.button("Erase me on every server", PLAIN, me, 1),
    ]
    return screen


@action("forget")
async def erase(interaction: Interaction, member: int, everywhere: int) -> Screen:
    client, actor = interaction.client, actor_of(interaction)
    if actor.id != member:
        raise Refusal("That button is someone else's. Use /me forget yourself.")
    ladders = await privacy.forget(client.app, actor, client.backups, everywhere=bool(everywhere))
    return note(
        f"You are erased from {text.count(ladders, 'ladder')}."
        if ladders
        else "Nothing was stored about you.",
        replaces=True,
    )


async def note_servers(client: Topseed, now: int) -> None:
    await privacy.note_servers(client.app, [guild.id for guild in client.guilds], now)
