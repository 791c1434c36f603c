"""/match add, edit, void and restore."""

import discord
from discord import app_commands

from bot.ladder.settings import Mode
from bot.services.moderation import match_changes
from bot.services.moderation.match_changes import Edits
from bot.services.reporting.reports import Group, Report
from cogs.corrections import proposal_screen
from cogs.events import event_names
from cogs.kit import groups
from cogs.kit.answering import Interaction, answered
from cogs.kit.options import (
    Kills,
    Long,
    MatchNumber,
    Reason,
    Short,
    as_moderator,
    match_numbers,
    mentioned,
    player_names,
    shared,
    who,
    with_ladder,
    with_reason,
)
from cogs.kit.screens import Screen

_details = shared(
    app_commands.describe,
    standings="Best side first: @A 3, @B 1. A guest goes by name",
    played="When: yesterday, 2026-03-31 18:30",
    event="One of the ladder's named events, or none",
    abandoned="The game was called off",
    mode="On a combat ladder, if not the usual one",
    target="On a combat ladder, the kills that the game was played to",
)
_which = shared(app_commands.describe, match="Its number. Type a player's name to search")
_offered = shared(app_commands.autocomplete, match=match_numbers)


@groups.match.command()
@with_ladder
@with_reason
@_details
@app_commands.autocomplete(event=event_names)
@answered(private=True)
async def add(
    interaction: Interaction,
    standings: Long,
    reason: Reason,
    played: Short | None = None,
    event: Short | None = None,
    abandoned: bool = False,
    mode: Mode | None = None,
    target: Kills | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Add a match of any age that nobody reported"""
    actor, found = await as_moderator(interaction, ladder)
    told = Report(
        Group(standings, await mentioned(interaction, standings), abandoned), played, event, mode, target
    )
    return proposal_screen(
        interaction, await match_changes.add(interaction.client.app, actor, found.id, told, reason)
    )


@groups.match.command()
@with_ladder
@with_reason
@_details
@_which
@_offered
@app_commands.autocomplete(event=event_names, winner=player_names, leaving=player_names)
@answered(private=True)
async def edit(
    interaction: Interaction,
    match: MatchNumber,
    reason: Reason,
    winner: Short | None = None,
    score: Short | None = None,
    leaving: Short | None = None,
    joining: discord.User | None = None,
    standings: Long | None = None,
    played: Short | None = None,
    event: Short | None = None,
    abandoned: bool | None = None,
    mode: Mode | None = None,
    target: Kills | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Correct a match's players, places, scores, date or event

    Args:
        winner: Any player of the side that really won
        score: The winner's first, like 13-7
        leaving: Someone who is listed but did not play
        joining: Who played in their place
    """
    actor, found = await as_moderator(interaction, ladder)
    group = Group(standings, await mentioned(interaction, standings)) if standings else None
    edits = Edits(
        group,
        played,
        event,
        abandoned,
        mode,
        target,
        winner,
        score,
        leaving,
        who(joining) if joining else None,
    )
    return proposal_screen(
        interaction, await match_changes.edit(interaction.client.app, actor, found.id, match, edits, reason)
    )


@groups.match.command()
@with_ladder
@with_reason
@_which
@_offered
@answered(private=True)
async def void(
    interaction: Interaction, match: MatchNumber, reason: Reason, ladder: Short | None = None
) -> Screen:
    """Take a match or an adjustment out, as if it had never been"""
    actor, found = await as_moderator(interaction, ladder)
    return proposal_screen(
        interaction, await match_changes.void(interaction.client.app, actor, found.id, match, reason)
    )


@groups.match.command()
@with_ladder
@with_reason
@_which
@_offered
@answered(private=True)
async def restore(
    interaction: Interaction, match: MatchNumber, reason: Reason, ladder: Short | None = None
) -> Screen:
    """Make a voided or cancelled match count"""
    actor, found = await as_moderator(interaction, ladder)
    proposed = await match_changes.void(interaction.client.app, actor, found.id, match, reason, restore=True)
    return proposal_screen(interaction, proposed)
