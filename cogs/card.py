"""The card's buttons, and keeping every copy of a card up to date."""

import logging
from collections.abc import Awaitable, Sequence
from typing import Any

import discord

from bot.client import Topseed
from bot.services.reporting import cards, decisions
from bot.services.reporting.cards import Card
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of
from cogs.kit.buttons import GO, PLAIN, STOP, action, typed_in
from cogs.kit.posting import edit, postable
from cogs.kit.screens import Screen, Upload, note
from cogs.views.card import card_embed

log = logging.getLogger(__name__)

# Enough for a sentence or two, and the card stays short.
_REASON_LENGTH = 300
MOST_PINGS = 50


def card_screen(card: Card) -> Screen:
    ids = card.ladder.id, card.row.number
    buttons = [
        confirm.button("Confirm", GO, *ids),
        dispute.button("Dispute", STOP, *ids),
        cancel.button("Cancel", PLAIN, *ids),
    ]
    return Screen(card_embed(card), buttons=buttons if card.is_waiting else ())


def first_screen(interaction: Interaction, card: Card, proof: Sequence[Upload]) -> Screen:
    """A new report's card. The proof is uploaded again, since the reporter's own copy expires."""
    client, screen = interaction.client, card_screen(card)
    screen.uploads = proof
    # If silence counts as consent, the other side has to look too.
    if card.ladder.settings.confirmation == "opponent" or card.row.counts_at:
        others = [side for side in card.match.sides if card.row.reporter_id not in side.players]
        members = [card.people[player].discord_id for side in others for player in side.players]
        screen.pings = [discord.Object(member) for member in members if member][:MOST_PINGS]
        screen.content = " ".join(f"<@{ping.id}>" for ping in screen.pings) or None

    async def spread(message_id: int) -> None:
        if message_id and interaction.channel_id:
            await cards.remember(client.app, card, interaction.channel_id, message_id)
        review = card.ladder.settings.review_channel
        if review not in (interaction.channel_id, *dict(card.messages)) and (
            channel := await postable(client, card.ladder.guild_id, review)
        ):
            copy = card_screen(card)
            copy.uploads = proof
            try:
                sent = await channel.send(**copy.for_sending())
            except discord.HTTPException as error:
                log.warning("Could not post a report for review: %s", error)
            else:
                await cards.remember(client.app, card, channel.id, sent.id)
                # It may have been decided while this copy was on its way.
                await refresh(client, card.ladder.id, card.row.number, showing=card, on=(message_id, sent.id))

    screen.then = spread
    return screen


async def refresh(
    client: Topseed, ladder_id: int, number: int, showing: Card | None = None, on: Sequence[int] = ()
) -> None:
    """Bring every copy of a card up to date, given that some already show a known state."""
    card = await cards.card(client.app, None, ladder_id, number)
    current = on if showing and (showing.row, showing.said) == (card.row, card.said) else ()
    for channel_id, message_id in card.messages:
        if message_id not in current:
            await edit(client, channel_id, message_id, card_screen(card))


async def _decided(
    interaction: Interaction, ladder_id: int, number: int, deciding: Awaitable[None]
) -> Screen:
    client = interaction.client
    try:
        await deciding
    except decisions.Settled as settled:
        screen = note(text.plain(str(settled)))
        screen.then = lambda _: refresh(client, ladder_id, number)
        return screen
    card = await cards.card(client.app, None, ladder_id, number)
    screen = card_screen(card)
    screen.replaces = True
    # Answers to two presses can cross, so that the older state lands last.
    if card.is_waiting or any(
        interaction.message is None or each != interaction.message.id for _, each in card.messages
    ):
        screen.then = lambda message_id: refresh(client, ladder_id, number, showing=card, on=[message_id])
    return screen


@action("confirm")
async def confirm(interaction: Interaction, ladder_id: int, number: int) -> Screen:
    deciding = decisions.confirm(interaction.client.app, actor_of(interaction), ladder_id, number)
    return await _decided(interaction, ladder_id, number, deciding)


@action("cancel")
async def cancel(interaction: Interaction, ladder_id: int, number: int) -> Screen:
    deciding = decisions.cancel(interaction.client.app, actor_of(interaction), ladder_id, number)
    return await _decided(interaction, ladder_id, number, deciding)


@action("dispute")
async def dispute(interaction: Interaction, ladder_id: int, number: int) -> discord.ui.Modal:
    await decisions.dispute(interaction.client.app, actor_of(interaction), ladder_id, number, None)
    field = discord.ui.TextInput[Any](
        custom_id="reason", style=discord.TextStyle.paragraph, max_length=_REASON_LENGTH
    )
    return disputed.form(f"Dispute match #{number}", "What is wrong with it?", field, ladder_id, number)


@action("disputed")
async def disputed(interaction: Interaction, ladder_id: int, number: int) -> Screen:
    deciding = decisions.dispute(
        interaction.client.app, actor_of(interaction), ladder_id, number, typed_in(interaction)
    )
    return await _decided(interaction, ladder_id, number, deciding)
