"""/match pending: what waits for a moderator, and ruling on it."""

from typing import Any

import discord

from bot.services.app import Actor
from bot.services.moderation import match_changes
from bot.services.moderation.match_changes import Edits
from bot.services.reporting import cards, decisions
from bot.services.reporting.cards import Card
from cogs.card import card_screen, refresh
from cogs.corrections import proposal_screen
from cogs.kit import groups, text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import GO, PLAIN, Press, action, typed_in
from cogs.kit.options import Short, context, with_ladder
from cogs.kit.screens import Screen
from cogs.views.card import cautions
from cogs.views.matches import headline, team_name

# Every line of a page fits, so that nothing is confirmed unseen.
_PAGE = 10
_RULING = "Ruling on a dispute"
# Discord allows a form's question 45 letters.
_NAME_IN_QUESTION = 39


@groups.match.command()
@with_ladder
@answered(private=True)
async def pending(interaction: Interaction, ladder: Short | None = None) -> Screen:
    """List the reports that wait, and confirm the undisputed ones together"""
    actor, found = await context(interaction, ladder)
    return await _listing(interaction, actor, found.id, 0)


async def _listing(interaction: Interaction, actor: Actor, ladder_id: int, first: int) -> Screen:
    found, total = await cards.pending(interaction.client.app, actor, ladder_id, first, _PAGE + 1)
    page = found[:_PAGE]
    embed = discord.Embed(
        title=f"{text.count(total, 'report waits', 'reports wait')}" if total else "Nothing waits",
        description="\n".join(map(_line, page)) or None,
        colour=text.AMBER if total else text.GREEN,
    )
    buttons = []
    if undisputed := [card.row.number for card in page if card.row.status == "pending"]:
        label = f"Confirm {len(undisputed)} undisputed"
        buttons.append(confirm_all.button(label, GO, ladder_id, undisputed[0], undisputed[-1]))
    if first:
        buttons.append(turn.button("First page", PLAIN, ladder_id, 0))
    if found[_PAGE:]:
        buttons.append(turn.button("Next page", PLAIN, ladder_id, found[_PAGE].row.number))
    buttons += [show.button(f"#{card.row.number}", PLAIN, ladder_id, card.row.number) for card in page]
    return Screen(embed, buttons=buttons, private=True, replaces=True)


def _line(card: Card) -> str:
    marks = [text.day(card.ladder.calendar.day(card.match.at))]
    if card.row.status == "disputed":
        marks.append("⚠️ **disputed**")
    elif any(said.agrees for said in card.said):
        marks.append("👍 agreed")
    if cautions(card):
        marks.append("🔎 **its card has a warning**")
    return f"`#{card.row.number}` {headline(card.match, card.people)}\n-# {' · '.join(marks)}"


@action("pending")
async def turn(interaction: Interaction, ladder_id: int, first: int) -> Screen:
    return await _listing(interaction, actor_of(interaction), ladder_id, first)


@action("card")
async def show(interaction: Interaction, ladder_id: int, number: int) -> Screen:
    """A private copy of a card, which also serves if the first was deleted."""
    actor = actor_of(interaction)
    card = await cards.card(interaction.client.app, actor, ladder_id, number)
    screen = card_screen(card)
    screen.private = True
    if card.row.status == "disputed" and card.ladder.is_moderator(actor):
        screen.buttons = [*screen.buttons, *_rulings(card)]
    if card.messages:
        screen.content = f"[Go to the report]({text.link(card.ladder.guild_id, *card.messages[0])})"
    return screen


def _rulings(card: Card) -> list[Press]:
    if card.match.sides[2:]:
        return []
    ids, (first, second) = (card.ladder.id, card.row.number), card.match.sides
    buttons = [ask_score.button("Fix the score…", PLAIN, *ids)]
    if first.place != second.place:
        loser = max(first, second, key=lambda side: side.place).players[0]
        buttons.insert(0, reverse.button("Reverse the result", PLAIN, *ids, card.people[loser].id))
    return buttons


async def _rule(interaction: Interaction, ladder_id: int, number: int, edits: Edits) -> Screen:
    app, actor = interaction.client.app, actor_of(interaction)
    return proposal_screen(
        interaction, await match_changes.edit(app, actor, ladder_id, number, edits, _RULING)
    )


@action("rule-winner")
async def reverse(interaction: Interaction, ladder_id: int, number: int, winner: int) -> Screen:
    return await _rule(interaction, ladder_id, number, Edits(winner=winner))


@action("rule-ask")
async def ask_score(interaction: Interaction, ladder_id: int, number: int) -> discord.ui.Modal:
    actor = actor_of(interaction)
    card = await cards.card(interaction.client.app, actor, ladder_id, number)
    card.ladder.require_moderator(actor)
    first = text.unescaped(team_name(min(card.match.sides, key=lambda side: side.place), card.people))
    field = discord.ui.TextInput[Any](custom_id="score", placeholder="13-7", max_length=50)
    question = f"{text.short(first, _NAME_IN_QUESTION)} first"
    return rescore.form(f"The score of match #{number}", question, field, ladder_id, number)


@action("rule-score")
async def rescore(interaction: Interaction, ladder_id: int, number: int) -> Screen:
    return await _rule(interaction, ladder_id, number, Edits(score=typed_in(interaction)))


@action("confirm-all")
async def confirm_all(interaction: Interaction, ladder_id: int, first: int, last: int) -> Screen:
    client, actor = interaction.client, actor_of(interaction)
    batch = await decisions.confirm_undisputed(client.app, actor, ladder_id, first, last)
    screen = await _listing(interaction, actor, ladder_id, 0)
    screen.content = f"Confirmed {text.count(len(batch.confirmed), 'match', 'matches')}."
    if batch.left:
        own = text.listed(f"#{number}" for number in batch.left)
        screen.content += f" You played in {own}: that needs another moderator, or the other side's Confirm."

    async def refresh_all(_: int) -> None:
        for number in batch.confirmed:
            await refresh(client, ladder_id, number)

    screen.then = refresh_all
    return screen
