"""The card of a match, from its report to what it did."""

import discord

from bot.ladder.figures import Figures
from bot.ladder.matches import DRAW, WIN, Player, outcomes
from bot.services.cards import Card
from cogs.kit import text
from cogs.views.matches import headline, needs_listing, side_line

_COLOURS = {"pending": text.AMBER, "disputed": text.RED, "confirmed": text.GREEN}
# With the notes and the footer, this keeps the largest match within Discord's 6,000 letters.
_LISTING_LIMIT = 1400
_BODY_LIMIT = 2500


def card_embed(card: Card) -> discord.Embed:
    match, row, ladder = card.match, card.row, card.ladder
    sides = sorted(match.sides, key=lambda side: side.place)
    listing = (
        [side_line(match, side, card.people) for side in sides] if needs_listing(match, card.people) else []
    )
    blocks = [text.fitted(listing, _LISTING_LIMIT), text.fitted(_body(card), _BODY_LIMIT)]
    embed = discord.Embed(
        title=headline(match, card.people),
        description="\n\n".join(filter(None, blocks)),
        colour=_COLOURS.get(row.status, text.GREY),
    )
    if card.is_waiting and (notes := cautions(card)):
        embed.add_field(name="Before you confirm", value=text.fitted(notes, text.FIELD_LIMIT))
    footer = [f"Match #{row.number}", ladder.name, text.day(ladder.calendar.day(match.at))]
    if match.event:
        footer.append(
            f"{text.short(match.event)}, worth {match.event_value:g}"
            if ladder.settings.system == "elo"
            else text.short(match.event)
        )
    if match.mode or match.target:
        footer.append(f"{(match.mode or 'first to').replace('_', ' ')} {match.target or ''}".strip())
    if row.reporter_id:
        footer.append(f"reported by {text.short(card.people[row.reporter_id].name)}")
    return embed.set_footer(text=" · ".join(footer))


def _name(card: Card, player: Player) -> str:
    return text.name(card.people[player].name)


def _body(card: Card) -> list[str]:
    row = card.row
    by = f" by {_name(card, row.decider_id)}" if row.decider_id else ""
    if row.status == "confirmed":
        if card.match.abandoned:
            return [f"✅ Confirmed{by}. An abandoned game changes nothing."]
        past = " These are ratings of a season that has ended." if card.in_past_season else ""
        return [f"✅ Confirmed{by}.{past}", "", *_changes(card)]
    if not card.is_waiting:
        return [f"🚫 {row.status.capitalize()}{by}. It doesn't count."]
    lines = [
        f"⚠️ **Disputed** by {_name(card, said.player_id)}: {text.plain(text.short(said.reason or '', 300))}"
        for said in card.said
        if not said.agrees
    ]
    if agreed := [_name(card, said.player_id) for said in card.said if said.agrees]:
        lines.append(f"👍 {text.listed(agreed)} {'agree' if agreed[1:] else 'agrees'}.")
    by_opponent = row.status == "pending" and card.ladder.settings.confirmation == "opponent"
    other = "each other side" if len(card.match.sides) > 2 else "the other side"
    return [f"⏳ Waiting for {f'{other} or ' if by_opponent else ''}a moderator to confirm.", *lines]


def _changes(card: Card) -> list[str]:
    figures, lines = Figures(card.ladder.settings), []
    results = sorted(
        zip(card.match.sides, outcomes(card.match.sides), strict=True), key=lambda each: each[0].place
    )
    for side, outcome in results:
        for player in side.players:
            effect = card.effects[player]
            lines.append(f"{_name(card, player)} {figures.movement(effect.before, effect.after)}")
            if figures.steps(effect.before) == figures.steps(effect.after):
                is_held = effect.before == effect.after and outcome != DRAW
                why = (
                    card.ladder.rules.system().why_unmoved(won=outcome == WIN)
                    if is_held
                    else "it went as expected"
                )
                lines.append(f"-# No change: {why}.")
            if effect.decay_won_back:
                lines.append(f"⚡ Won back {figures.amount(effect.decay_won_back)} from decay")
            if effect.promoted_to:
                lines.append(f"{text.BADGES[effect.promoted_to]} Promoted to **{effect.promoted_to}**")
    return lines


def cautions(card: Card) -> list[str]:
    """What whoever confirms should know."""
    figures = Figures(card.ladder.settings)
    notes = [
        f"🕓 Backdated: it would undo {figures.amount(points)} of {_name(card, player)}'s decay."
        for player, points in card.decay_undone.items()
    ]
    if card.in_past_season:
        notes.append("🕓 It was played in a season that has ended.")
    if card.nearby:
        number, is_same = card.nearby
        result = "the same" if is_same else "another"
        notes.append(f"🔁 Match #{number} has the same players and {result} result. Was this a second game?")
    return notes
