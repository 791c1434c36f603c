"""/ladder events."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.ladder.refusal import Refusal
from bot.services import ladders
from bot.services.managing import events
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
            raise Refusal(
                "To add an event, give its name and value. To remove one, give its name and remove."
            )
        found = await events.define(interaction.client.app, actor, found.id, name, value)
    lines = [f"**{worth:g}** {text.plain(event)}" for event, worth in found.events.items()]
    lines.append(f"**{found.settings.event_value:g}** any other game")
    embed = discord.Embed(title="What games are worth", description="\n".join(lines), colour=text.BLUE)
    if advice := events.advice(found.settings, found.events.values()):
        embed.add_field(name="⚠️ Before you rely on these", value=text.plain(advice))
    return Screen(embed.set_footer(text=found.name), private=True)
