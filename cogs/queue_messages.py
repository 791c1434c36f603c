"""The queue's panels and Ready checks: their buttons, and keeping them true to the database."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

import discord

from bot.client import Topseed
from bot.ladder.refusal import Refusal
from bot.services.play import games, queue, queue_checks, queue_turns
from bot.services.play.queue import Status
from bot.services.play.queue_checks import Check
from cogs.game import game_screen
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of
from cogs.kit.buttons import GO, PLAIN, STOP, action
from cogs.kit.posting import NETWORK_ERRORS, Postable, for_each_ladder, missing_permissions, postable
from cogs.kit.screens import Screen, note
from cogs.views.queue import check_embed, outlook, own_place, queue_embed

log = logging.getLogger(__name__)

# Taking turns keeps a check from being posted twice, and an older state from landing last.
_LOCKS: WeakValueDictionary[tuple[str, int], asyncio.Lock] = WeakValueDictionary()


def _lock(kind: str, ladder_id: int) -> asyncio.Lock:
    return _LOCKS.setdefault((kind, ladder_id), asyncio.Lock())


async def take_turns(client: Topseed, now: int) -> None:
    async def take_turn(ladder_id: int) -> None:
        await queue_turns.take_due(client.app, ladder_id)
        await publish(client, ladder_id)

    await for_each_ladder(client, await queue_turns.due(client.app, now), take_turn)


async def publish(client: Topseed, ladder_id: int) -> None:
    """Send and edit whatever is out of date. The checks come first, since people wait for those."""
    async with _retried_later(client, ladder_id):
        async with _lock("checks", ladder_id):
            for check_id in await queue_checks.untold(client.app, ladder_id):
                await _tell(client, await queue_checks.current(client.app, ladder_id, check_id))
        async with _lock("panels", ladder_id):
            await _update_panels(client, ladder_id)


@asynccontextmanager
async def _retried_later(client: Topseed, ladder_id: int) -> AsyncIterator[None]:
    try:
        yield
    except NETWORK_ERRORS as error:
        log.warning("Could not show the queue of ladder %d: %r", ladder_id, error)
        await queue.try_again_soon(client.app, ladder_id)


def _publishing(client: Topseed, ladder_id: int) -> Callable[[int], Awaitable[None]]:
    return lambda _: publish(client, ladder_id)


async def _unless_refused(request: Awaitable[discord.Message]) -> discord.Message | None:
    """None if another try would be refused too."""
    try:
        return await request
    except discord.HTTPException as error:
        if error.status >= 500:
            raise
        log.warning("Discord refused a message of a queue: %s", error)
        return None


async def _edit(client: Topseed, channel_id: int, message_id: int, screen: Screen) -> bool:
    message = client.get_partial_messageable(channel_id).get_partial_message(message_id)
    return await _unless_refused(message.edit(**screen.for_editing())) is not None


async def _tell(client: Topseed, check: Check) -> None:
    row = check.row
    if row.ending:
        if row.channel_id and row.message_id:
            await _edit(client, row.channel_id, row.message_id, await _check_screen(client, check))
        await queue_checks.note_told(client.app, check)
    elif row.is_untold:
        # The clock starts when the players are pinged.
        until = queue_turns.ready_by(check.ladder, client.app.now())
        screen = await _check_screen(client, check._replace(row=row._replace(expires_at=until)))
        for channel_id in dict.fromkeys(check.channels):
            channel = await postable(client, check.ladder.guild_id, channel_id)
            if channel and (
                sent := await _unless_refused(channel.send(**screen.for_sending(), nonce=f"q{row.id}"))
            ):
                await queue_checks.note_posted(client.app, check, channel.id, sent.id, until)
                return
        await queue_checks.give_up(client.app, check)


async def _check_screen(client: Topseed, check: Check) -> Screen:
    ids = check.ladder.id, check.row.id
    if check.row.game_id:
        return game_screen(await games.game(client.app, None, check.ladder.id, check.row.game_id))
    if check.row.ending:
        return Screen(check_embed(check))
    members = [check.people[entry.player_id].discord_id for entry in check.entries if not entry.is_ready]
    return Screen(
        check_embed(check),
        " ".join(f"<@{member}>" for member in members if member),
        [ready.button("Ready", GO, *ids), decline.button("Decline", STOP, *ids)],
        pings=[discord.Object(member) for member in members if member],
    )


async def _answered(interaction: Interaction, ladder_id: int, check_id: int, *, is_ready: bool) -> Screen:
    client, actor, message = interaction.client, actor_of(interaction), interaction.message
    assert message
    shown = await queue_checks.answer(client.app, actor, ladder_id, check_id, message.id, is_ready=is_ready)
    screen = await _check_screen(client, shown)

    async def settle(message_id: int) -> None:
        """Answers to two presses can cross, so that the older state lands last."""
        showing = (shown.row.ending, shown.sides) if message_id else None
        async with _retried_later(client, ladder_id), _lock("checks", ladder_id):
            while True:
                check = await queue_checks.current(client.app, ladder_id, check_id)
                if showing == (check.row.ending, check.sides):
                    break
                showing = check.row.ending, check.sides
                await _edit(client, message.channel.id, message.id, await _check_screen(client, check))
            if check.row.ending:
                await queue_checks.note_told(client.app, check)
        await publish(client, ladder_id)

    screen.replaces, screen.pings, screen.then = True, (), settle
    return screen


@action("queue-ready")
async def ready(interaction: Interaction, ladder_id: int, check_id: int) -> Screen:
    return await _answered(interaction, ladder_id, check_id, is_ready=True)


@action("queue-decline")
async def decline(interaction: Interaction, ladder_id: int, check_id: int) -> Screen:
    return await _answered(interaction, ladder_id, check_id, is_ready=False)


def panel_screen(status: Status) -> Screen:
    ladder_id = status.ladder.id
    buttons = [
        join.button("Join", GO, ladder_id),
        leave.button("Leave", PLAIN, ladder_id),
        show_status.button("Status", PLAIN, ladder_id),
    ]
    return Screen(queue_embed(status), buttons=() if status.ladder.settings.closed else buttons)


def digest_of(status: Status) -> str:
    return hashlib.sha256(repr(queue_embed(status).to_dict()).encode()).hexdigest()


async def _update_panels(client: Topseed, ladder_id: int) -> None:
    status, panels = await queue.panels(client.app, ladder_id)
    digest = digest_of(status)
    for panel in panels[: -queue.MAX_PANELS]:
        await _edit(client, *panel[:2], Screen(content="This queue has a newer panel."))
        await queue.forget_panel(client.app, ladder_id, panel)
    for panel in panels[-queue.MAX_PANELS :]:
        if panel.shown == digest:
            continue
        if await _edit(client, *panel[:2], panel_screen(status)):
            await queue.save_panel(client.app, ladder_id, *panel[:2], digest)
        else:
            await queue.forget_panel(client.app, ladder_id, panel)


def require_postable(interaction: Interaction) -> None:
    channel = interaction.channel
    if interaction.guild and isinstance(channel, Postable) and (missing := missing_permissions(channel)):
        raise Refusal(
            f"I could not ping anyone here for a game, as I lack {text.listed(missing)}."
            " Use another channel, or ask a manager to allow that."
        )


async def joined(interaction: Interaction, which: int | str | None) -> Screen:
    """A typed command tells the channel, so that others come. A button's panel does so already."""
    actor = actor_of(interaction)
    require_postable(interaction)
    status, is_new = await queue.join(interaction.client.app, actor, which)
    if status.place is None:
        screen = note(own_place(status))
    elif is_new and interaction.message is None:
        news = f"**{text.name(actor.name)}** joined the queue of {text.plain(status.ladder.name)}."
        screen = Screen(content=f"{news} {outlook(status)}", buttons=panel_screen(status).buttons)
    else:
        screen = note(f"{own_place(status)} {outlook(status)}")
    screen.then = _publishing(interaction.client, status.ladder.id)
    return screen


async def left(interaction: Interaction, ladder_id: int) -> Screen:
    ladder = await queue.leave(interaction.client.app, actor_of(interaction), ladder_id)
    screen = note(f"You have left the queue of {text.plain(ladder.name)}.")
    screen.then = _publishing(interaction.client, ladder_id)
    return screen


async def status_screen(interaction: Interaction, ladder_id: int) -> Screen:
    status = await queue.status(interaction.client.app, actor_of(interaction), ladder_id)
    screen = panel_screen(status)
    screen.content, screen.private = own_place(status), True
    return screen


@action("queue-join")
async def join(interaction: Interaction, ladder_id: int) -> Screen:
    return await joined(interaction, ladder_id)


leave = action("queue-leave")(left)
show_status = action("queue-status")(status_screen)
