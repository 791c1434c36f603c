"""/ladder events."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.ladder.refusal import Refusal
from bot.services import events, ladders
from cogs.kit import groups, text
from cogs.kit.answering import Interaction, answered
from cogs.kit.options import Short, choices, context, with_ladder
from cogs.kit.screens import Screen


async def event_names(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    with suppress(Refusal):
        return choices((await context(interaction, interaction.namespace.ladder))[1].events, typed)
    return []


@groups.ladder.command(name="events")
@with_ladder
@app_commands.autocomplete(name=event_names)
@answered(private=True)
async def events_command(
    interaction: Interaction,
    name: app_commands.Range[str, 1, 50] | None = None,
    value: app_commands.Range[float, 8, 32] | None = None,
    remove: bool = False,
    ladder: Short | None = None,
) -> Screen:
    """List, add or remove the events that a report can name

    Args:
        name: An event, like Final
        value: What its games are worth under Elo, from 8 to 32
        remove: Remove it. Its games keep their value
    """
    actor, found = await context(interaction, ladder)
    ladders.require_manager(actor)
    if name or value or remove:
        if name is None or (value is not None) == remove:
            raise Refusal("Give an event's name, and either its value or remove.")
        found = await events.define(interaction.client.app, actor, found.id, name, value)
    lines = [f"**{worth:g}** {text.plain(event)}" for event, worth in found.events.items()]
    lines.append(f"**{found.settings.event_value:g}** any other game")
    embed = discord.Embed(
        title=f"Events of {text.plain(found.name)}", description="\n".join(lines), colour=text.BLUE
    )
    if found.settings.system != "elo":
        embed.set_footer(
            text=f"Values count only under Elo, and this ladder's system is {found.settings.system}."
        )
    return Screen(embed, private=True)
