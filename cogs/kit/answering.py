"""Answering an interaction exactly once and in time, whatever the work does."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import discord

from bot import command_log
from bot.client import Topseed
from bot.failures import log_failure
from bot.ladder.refusal import Refusal
from bot.services.app import Actor
from cogs.kit import text
from cogs.kit.posting import NETWORK_ERRORS
from cogs.kit.screens import Screen, note

log = logging.getLogger(__name__)

P = ParamSpec("P")
Interaction = discord.Interaction[Topseed]
Work = Coroutine[Any, Any, Screen | discord.ui.Modal]

# Discord waits three seconds. Deferring costs a request, so only slow work does it.
PATIENCE = 1.5
# Several seconds' work at the most that one process can do. A longer queue only grows, and memory with it.
MOST_AT_ONCE = 500

_TROUBLES = {
    "SQLITE_BUSY": "The database is busy, so nothing was changed. Try again in a moment.",
    "SQLITE_FULL": "The bot's disk is full, so nothing was changed. Tell whoever hosts it.",
    "SQLITE_IOERR_WRITE": "The bot's disk is full or failing, so nothing was changed. Tell whoever hosts it.",
}
_ANSWERED_ALREADY = 40060


def actor_of(interaction: Interaction) -> Actor:
    user, channel = interaction.user, interaction.channel
    if interaction.guild_id is None or not isinstance(user, discord.Member):
        raise Refusal("Topseed works in a server, not in direct messages.")
    channels = (interaction.channel_id, channel.parent_id if isinstance(channel, discord.Thread) else None)
    return Actor(
        interaction.guild_id,
        user.id,
        user.display_name,
        interaction.permissions.manage_guild or interaction.permissions.administrator,
        frozenset(role.id for role in user.roles),
        tuple(filter(None, channels)),
    )


def answered(
    *, private: bool = False
) -> Callable[
    [Callable[Concatenate[Interaction, P], Work]],
    Callable[Concatenate[Interaction, P], Coroutine[Any, Any, None]],
]:
    """Lets a command return its screen. `private` is what that screen will most likely be."""

    def decorate(
        command: Callable[Concatenate[Interaction, P], Work],
    ) -> Callable[Concatenate[Interaction, P], Coroutine[Any, Any, None]]:
        @wraps(command)
        async def answering(interaction: Interaction, /, *args: P.args, **kwargs: P.kwargs) -> None:
            await answer(interaction, command(interaction, *args, **kwargs), private=private)

        return answering

    return decorate


async def answer(interaction: Interaction, work: Work, *, private: bool = False) -> None:
    answering = interaction.client.app.answering
    if len(answering) >= MOST_AT_ONCE:
        work.close()
        work = _too_busy()
    task = asyncio.current_task()
    assert task
    answering.add(task)
    try:
        await _answer(interaction, work, private)
    finally:
        answering.discard(task)


async def _too_busy() -> Screen:
    raise Refusal("I have too much to do just now, so nothing was changed. Try again in a minute.")


@contextmanager
def _first_answer() -> Iterator[None]:
    """discord.py repeats a request after a server error, even if that request had taken effect."""
    try:
        yield
    except discord.HTTPException as error:
        if error.code != _ANSWERED_ALREADY:
            raise


async def _defer(interaction: Interaction, private: bool) -> None:
    with _first_answer():
        await interaction.response.defer(ephemeral=private)


async def _answer(interaction: Interaction, work: Work, private: bool) -> None:
    deferring: list[asyncio.Task[None]] = []
    timer = asyncio.get_running_loop().call_later(
        PATIENCE, lambda: deferring.append(asyncio.create_task(_defer(interaction, private)))
    )
    try:
        screen = await _outcome(interaction, work)
    finally:
        timer.cancel()
    try:
        if is_slow := bool(deferring):
            await deferring[0]
        if isinstance(screen, discord.ui.Modal):
            if not is_slow:
                await interaction.response.send_modal(screen)
                return
            screen = note("That took too long. Press the button again.")
        message_id = await (
            _fill_in(interaction, screen, private) if is_slow else _reply(interaction, screen)
        )
    except NETWORK_ERRORS as error:
        # A fault in the request is ours; anything else is Discord's or the network's.
        is_ours = isinstance(error, discord.HTTPException) and error.status == 400
        log.log(logging.ERROR if is_ours else logging.WARNING, "Could not answer an interaction: %s", error)
        message_id = 0
    later = [screen.then(message_id)] if isinstance(screen, Screen) and screen.then else []
    if message_id and isinstance(interaction.user, discord.Member):
        later += [follow_up(interaction) for follow_up in interaction.client.follow_ups]
    for outcome in await asyncio.gather(*later, return_exceptions=True):
        if isinstance(outcome, Exception):
            log_failure(log, "The work after an answer failed", outcome)


async def _outcome(interaction: Interaction, work: Work) -> Screen | discord.ui.Modal:
    try:
        return await work
    except Refusal as refusal:
        return note(text.plain(str(refusal)))
    except Exception as error:
        trouble = (
            _TROUBLES.get(error.sqlite_errorname) if isinstance(error, sqlite3.OperationalError) else None
        )
        log.error("A command failed: %s: %r", command_log.describe(interaction), error, exc_info=not trouble)
        return note(trouble or "Something went wrong on my side. It is in the log of whoever hosts this bot.")


async def _reply(interaction: Interaction, screen: Screen) -> int:
    response, pressed = interaction.response, interaction.message
    with _first_answer():
        if screen.replaces and pressed:
            await response.edit_message(**screen.for_editing())
            return pressed.id
        sent = await response.send_message(**screen.for_sending(), ephemeral=screen.private)
        return sent.message_id or 0
    return (await interaction.original_response()).id


async def _fill_in(interaction: Interaction, screen: Screen, deferred_privately: bool) -> int:
    pressed = interaction.message
    # Filling in a deferred reply is an edit, and an edit notifies nobody.
    if screen.replaces if pressed else screen.private == deferred_privately and not screen.pings:
        return (await interaction.edit_original_response(**screen.for_editing())).id
    if not pressed:
        # Or the follow-up would only fill in the deferred reply, and be as private as that.
        await interaction.edit_original_response(content="…")
    message = await interaction.followup.send(**screen.for_sending(), ephemeral=screen.private, wait=True)
    if not pressed:
        await interaction.delete_original_response()
    return int(message.id)
