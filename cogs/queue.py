"""/queue: finding a game."""

from discord import app_commands

from bot.services.play import queue
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.options import Short, context, with_ladder
from cogs.kit.screens import Screen
from cogs.queue_messages import (
    digest_of,
    joined,
    left,
    panel_screen,
    publish,
    require_postable,
    status_screen,
)

group = app_commands.Group(name="queue", description="Find an even game")


@group.command()
@with_ladder
@answered()
async def join(interaction: Interaction, ladder: Short | None = None) -> Screen:
    """Wait for a game, and be pinged when there is one"""
    return await joined(interaction, ladder)


@group.command()
@with_ladder
@answered(private=True)
async def leave(interaction: Interaction, ladder: Short | None = None) -> Screen:
    """Stop waiting for a game"""
    _, found = await context(interaction, ladder)
    return await left(interaction, found.id)


@group.command()
@with_ladder
@answered(private=True)
async def status(interaction: Interaction, ladder: Short | None = None) -> Screen:
    """Who is waiting, and your place"""
    _, found = await context(interaction, ladder)
    return await status_screen(interaction, found.id)


@group.command()
@with_ladder
@answered()
async def panel(interaction: Interaction, ladder: Short | None = None) -> Screen:
    """For moderators: post the queue with its buttons, to be pinned"""
    client, actor = interaction.client, actor_of(interaction)
    require_postable(interaction)
    shown = await queue.for_new_panel(client.app, actor, ladder)
    ladder_id, screen = shown.ladder.id, panel_screen(shown)

    async def keep_current(message_id: int) -> None:
        if message_id:
            await queue.save_panel(client.app, ladder_id, actor.channels[0], message_id, digest_of(shown))
        await publish(client, ladder_id)

    screen.then = keep_current
    return screen
