"""/player add, link, merge, unmerge, adjust and suspend."""

import discord
from discord import app_commands

from bot.files.results import Person
from bot.ladder.refusal import Refusal
from bot.services.moderation import player_changes
from cogs.corrections import proposal_screen
from cogs.kit import groups, text
from cogs.kit.answering import Interaction, answered
from cogs.kit.options import (
    Reason,
    Short,
    as_moderator,
    context,
    picked,
    player_names,
    shared,
    who,
    with_ladder,
    with_reason,
)
from cogs.kit.screens import Screen, note

Points = app_commands.Range[float, -10_000, 10_000]

_either = shared(app_commands.describe, player="A member", name="Or a guest or former member, by name")
_offered = shared(app_commands.autocomplete, name=player_names)


@groups.player.command()
@with_ladder
@answered(private=True)
async def add(interaction: Interaction, name: Short, ladder: Short | None = None) -> Screen:
    """Add a guest who has no Discord account

    Args:
        name: What reports will call them
    """
    actor, found = await as_moderator(interaction, ladder)
    guest = await player_changes.add_guest(interaction.client.app, actor, found.id, name)
    return note(f"Added {text.name(guest.name)}. Type that name in `/report-group` to enter their games.")


@groups.player.command()
@with_ladder
@app_commands.autocomplete(guest=player_names)
@answered()
async def link(
    interaction: Interaction, guest: Short, member: discord.User | None = None, ladder: Short | None = None
) -> Screen:
    """Give a guest's games to a member. Anyone may ask for their own

    Args:
        guest: The guest's name
        member: Who that is, if not you
    """
    actor, found = await context(interaction, ladder)
    if not isinstance(person := who(member or interaction.user), Person):
        raise Refusal("That account isn't a member of this server.")
    return proposal_screen(
        interaction, await player_changes.link(interaction.client.app, actor, found.id, guest, person)
    )


@groups.player.command()
@with_ladder
@with_reason
@app_commands.autocomplete(name=player_names, into_name=player_names)
@answered(private=True)
async def merge(
    interaction: Interaction,
    reason: Reason,
    player: discord.User | None = None,
    into: discord.User | None = None,
    name: Short | None = None,
    into_name: Short | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Join two accounts of one person

    Args:
        player: The account that goes
        into: The account that stays
        name: Or the one that goes, by name
        into_name: Or the one that stays, by name
    """
    actor, found = await as_moderator(interaction, ladder)
    pair = picked(player, name), picked(into, into_name)
    return proposal_screen(
        interaction, await player_changes.merge(interaction.client.app, actor, found.id, *pair, reason)
    )


@groups.player.command()
@with_ladder
@with_reason
@_either
@_offered
@answered(private=True)
async def unmerge(
    interaction: Interaction,
    reason: Reason,
    player: discord.User | None = None,
    name: Short | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Undo the latest merge or link into a player"""
    actor, found = await as_moderator(interaction, ladder)
    return proposal_screen(
        interaction,
        await player_changes.unmerge(interaction.client.app, actor, found.id, picked(player, name), reason),
    )


@groups.player.command()
@with_ladder
@with_reason
@_either
@_offered
@answered(private=True)
async def adjust(
    interaction: Interaction,
    reason: Reason,
    player: discord.User | None = None,
    points: Points | None = None,
    start: Points | None = None,
    name: Short | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Add or take points, or set the rating that a player began with

    Args:
        points: To add, or negative to take away
        start: The rating before their first game
    """
    actor, found = await as_moderator(interaction, ladder)
    proposed = await player_changes.adjust(
        interaction.client.app, actor, found.id, picked(player, name), points, start, reason
    )
    return proposal_screen(interaction, proposed)


@groups.player.command()
@with_ladder
@with_reason
@_either
@_offered
@answered(private=True)
async def suspend(
    interaction: Interaction,
    days: app_commands.Range[int, 0, 3650],
    reason: Reason,
    player: discord.User | None = None,
    name: Short | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Take a player off the board and out of play for a time

    Args:
        days: For how long. 0 lifts a suspension
    """
    actor, found = await as_moderator(interaction, ladder)
    row, until = await player_changes.suspend(
        interaction.client.app, actor, found.id, picked(player, name), days, reason
    )
    state = (
        f"is suspended until {text.day(found.calendar.day(until))}" if until else "is not suspended any more"
    )
    return note(f"{text.name(row.name)} {state}.")
