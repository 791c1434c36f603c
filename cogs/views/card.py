"""The card of a match, from its report to what it did."""

from collections import defaultdict

import discord

from bot.ladder.figures import Figures
from bot.ladder.matches import DRAW, WIN, Player, outcomes
from bot.services.reporting.cards import Card
from cogs.kit import text
from cogs.views.matches import (
    headline,
    needs_listing,
    place_mark,
    player_name,
    side_line,
    side_result,
    team_name,
)

_COLOURS = {"pending": text.AMBER, "disputed": text.RED, "confirmed": text.GREEN}
_CORRECTED = {"add": "Added", "edit": "Corrected", "void": "Voided", "restore": "Restored"}
# With the notes and the footer, this keeps the largest match within Discord's 6,000 letters.
_LISTING_LIMIT = 1400
_BODY_LIMIT = 2500


def card_embed(card: Card) -> discord.Embed:
    match, row, ladder = card.match, card.row, card.ladder
    sides = sorted(match.sides, key=lambda side: side.place)
    listing = (
        [side_line(match, side, card.people) for side in sides]
        if needs_listing(match, card.people) and not card.effects
        else []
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
    if row.reporter_id and card.is_waiting:
        footer.append(f"by {text.short(card.people[row.reporter_id].name)}")
    return embed.set_footer(text=" · ".join(footer))


def _name(card: Card, player: Player) -> str:
    return text.name(card.people[player].name)


def _body(card: Card) -> list[str]:
    row = card.row
    if not card.is_waiting:
        return _outcome(card)
    lines = [
        f"⚠️ **Disputed** by {_name(card, said.player_id)}: {text.plain(text.short(said.reason or '', 300))}"
        for said in card.said
        if not said.agrees
    ]
    if agreed := [_name(card, said.player_id) for said in card.said if said.agrees]:
        lines.append(f"👍 {text.listed(agreed)} {'agree' if agreed[1:] else 'agrees'}.")
    if row.status == "pending" and row.counts_at:
        lines.append(f"-# Unless it is disputed, it counts <t:{row.counts_at}:R>.")
    if card.match.event and card.ladder.settings.system != "elo":
        lines.append(
            f"-# {text.name(card.match.event)} counts like any other game, as this ladder doesn't use Elo. "
            "`/ladder events` shows a manager how to change that."
        )
    if row.status == "disputed":
        return ["⏳ Waiting for a moderator to rule on it, in `/match pending`.", *lines]
    by_opponent = card.ladder.settings.confirmation == "opponent"
    other = "each other side" if len(card.match.sides) > 2 else "the other side"
    return [f"⏳ Waiting for {f'{other} or ' if by_opponent else ''}a moderator to confirm.", *lines]


def _outcome(card: Card) -> list[str]:
    row, correction = card.row, card.correction
    by = f" by {_name(card, row.decider_id)}" if row.decider_id else ""
    done = _CORRECTED[correction.action] if correction else row.status.capitalize()
    mark = "🚫" if row.status != "confirmed" else "✏️" if correction else "✅"
    verdict = f"{mark} {done}{by}" + (
        f": {text.plain(correction.reason)}" if correction and correction.reason else "."
    )
    if row.status != "confirmed":
        return [verdict, "It doesn't count."]
    if card.match.abandoned:
        return [verdict, "An abandoned game changes nothing."]
    if not card.effects:
        return [
            verdict,
            f"Unrated: only {card.ladder.settings.repeat_limit} a day count between the same sides.",
        ]
    return [
        verdict,
        *(["-# These are the ratings of a season that has ended."] * card.in_past_season),
        "",
        *_changes(card),
    ]


def _changes(card: Card) -> list[str]:
    figures, match = Figures(card.ladder.settings), card.match
    lines = []
    # The names of those whom it left where they were, by the reason.
    unmoved: dict[str, list[str]] = defaultdict(list)
    is_listed = needs_listing(match, card.people)
    for side, outcome in sorted(
        zip(match.sides, outcomes(match.sides), strict=True), key=lambda each: each[0].place
    ):
        if is_listed and side.players[1:]:
            lines.append(f"{place_mark(match, side)} **{team_name(side, card.people)}**{side_result(side)}")
        for player in side.players:
            effect = card.effects[player]
            who = (
                side_line(match, side, card.people)
                if is_listed and not side.players[1:]
                else player_name(side, player, card.people)
                if is_listed
                else _name(card, player)
            )
            lines.append(f"{who}{' ·' if is_listed else ''} {figures.movement(effect.before, effect.after)}")
            if effect.decay_won_back:
                lines.append(f"⚡ Won back {figures.amount(effect.decay_won_back)} from decay")
            if effect.promoted_to:
                lines.append(f"⬆️ Promoted to **{effect.promoted_to}**")
            if figures.steps(effect.before) == figures.steps(effect.after):
                is_held = effect.before == effect.after and outcome != DRAW
                reason = (
                    card.ladder.rules.system().why_unmoved(won=outcome == WIN)
                    if is_held
                    else "it went as expected"
                )
                unmoved[reason].append(_name(card, player))
    return lines + [
        f"-# ±0{f' for {text.listed(names)}' if len(unmoved) > 1 and not names[3:] else ''}: {reason}."
        for reason, names in unmoved.items()
    ]


def cautions(card: Card) -> list[str]:
    """What whoever confirms should know."""
    figures = Figures(card.ladder.settings)
    notes = [
        f"🕓 Backdated: it would undo {figures.amount(points)} of {_name(card, player)}'s decay."
        for player, points in card.decay_undone.items()
    ]
    if card.in_past_season:
        notes.append("🕓 It was played in a season that has ended.")
    nearby, run, feeding, farming = card.suspicions
    if nearby:
        result = "the same" if nearby[1] else "another"
        notes.append(
            f"🔁 Match #{nearby[0]} has the same players and {result} result. Was this a second game?"
        )
    if run:
        notes.append(f"👀 This is game {run} between the same players in 24 hours.")
    if feeding:
        notes.append(
            f"👀 {_name(card, feeding[0])} is new, and has lost all of their {feeding[1]} games to this opponent."
        )
    if farming:
        notes.append(
            f"👀 {_name(card, farming[0])}'s last {farming[1]} games are all wins over this opponent."
        )
    if (run or farming) and not card.ladder.settings.repeat_limit:
        notes.append("A manager can limit such games with `/ladder set repeat_limit`.")
    returned = [player for player in card.match.players if card.people[player].returned]
    return notes + [
        f"👀 {_name(card, player)} had an earlier record here, which was erased at their wish."
        for player in returned
    ]
