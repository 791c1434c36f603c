"""The preview of a correction, with Apply."""

import discord

from bot.ladder.figures import Figures
from bot.ladder.matches import Match
from bot.services.moderation import corrections
from bot.services.moderation.amendments import Adjustment, MatchChange, Merge
from bot.services.moderation.corrections import Proposed
from bot.services.reporting import cards
from cogs.card import card_screen, refresh
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of
from cogs.kit.buttons import action
from cogs.kit.proposals import preview_screen
from cogs.kit.screens import Screen, note
from cogs.views.matches import adjustment, circumstances, described, needs_listing, substitution
from cogs.views.preview import add_moves


def proposal_screen(interaction: Interaction, proposed: Proposed) -> Screen:
    """Private, unless someone else has to press Apply."""
    title, lines = _what(proposed)
    lines.append(f"**Reason:** {text.plain(proposed.reason)}")
    if outlook := _outlook(interaction, proposed):
        lines.append(f"\n⏳ {' '.join(outlook)}")
    embed = discord.Embed(title=title, description="\n".join(lines), colour=text.AMBER)
    add_moves(embed, proposed.preview, proposed.ladder.settings)
    return preview_screen(embed, proposed.ladder, proposed.id, apply, private=not proposed.needs_another)


def _outlook(interaction: Interaction, proposed: Proposed) -> list[str]:
    """What is true only until Apply is pressed."""
    change, notes = proposed.amendment, []
    if isinstance(change, MatchChange) and change.action == "edit" and change.status != "confirmed":
        notes.append(f"It is {change.status} now, and will count.")
    if proposed.needs_another:
        author = text.name(interaction.user.display_name)
        who = (
            "another moderator or the other side"
            if isinstance(change, MatchChange)
            else "a moderator who isn't involved"
        )
        notes.append(f"This could be to {author}'s own gain, so {who} has to apply it.")
    return notes


def _what(proposed: Proposed) -> tuple[str, list[str]]:
    figures, people, calendar = Figures(proposed.ladder.settings), proposed.people, proposed.ladder.calendar

    def name(player: int) -> str:
        return text.name(people[player].name)

    def told(match: Match) -> str:
        return described(match, people, calendar, in_lines=True)

    match proposed.amendment:
        case MatchChange(action="edit", before=Match() as before, after=Match() as after) as change:
            lines = [f"**Was:** {told(before)}", f"**Becomes:** {told(after)}"]
            if needs_listing(after, people) and (swap := substitution(before, after, people)):
                lines.append(f"**Players:** {swap}")
            return f"Correct match #{change.number}?", lines
        case MatchChange(action=verb, number=number, before=Match() as entry) if proposed.points is not None:
            what = adjustment(entry, proposed.points, people, figures)
            return f"{verb.capitalize()} #{number}?", [f"{what} ({circumstances(entry, calendar)})"]
        case MatchChange() as change:
            title = f"{change.action.capitalize()} #{change.number}?" if change.number else "Add this match?"
            return title, [told(match) for match in (change.after or change.before,) if match]
        case Adjustment(player, float() as points, _):
            return f"Adjust {name(player)} by {figures.difference(points)}?", [
                "It counts on every board, from now on."
            ]
        case Adjustment(player, _, float() as start):
            return f"Start {name(player)} at {figures.rating(start)}?", [
                "All of their games are rated again from there."
            ]
        case Merge(source, target, True):
            return f"Part {name(source)} from {name(target)} again?", [
                "Each gets back the games they had before the merge."
            ]
        case Merge(source, target):
            lines = [
                f"{name(source)}'s games, past and future, count as {name(target)}'s. `/player unmerge` undoes it."
            ]
            if proposed.voids:
                numbers = text.short(text.listed(f"#{number}" for number in proposed.voids), 300)
                lines.append(
                    f"⚠️ This voids {text.count(len(proposed.voids), 'game')} in which both played: {numbers}."
                )
            return f"Merge {name(source)} into {name(target)}?", lines
    raise TypeError(proposed.amendment)


@action("apply")
async def apply(interaction: Interaction, ladder_id: int, proposal_id: int) -> Screen:
    client, actor = interaction.client, actor_of(interaction)
    applied = await corrections.apply(client.app, actor, ladder_id, proposal_id)
    if applied is None:
        return note("Your agreement is noted. It still needs the remaining sides, or a moderator.")
    amendment, numbers = applied.amendment, applied.numbers
    is_new = isinstance(amendment, Adjustment) or (
        isinstance(amendment, MatchChange) and amendment.number is None
    )
    done = f"✅ Applied by {text.name(actor.name)}{f', as #{numbers[0]}' if is_new and numbers else ''}."
    asked = (
        interaction.message.embeds[0]
        if interaction.message and interaction.message.embeds
        else discord.Embed()
    )
    # The preview's moves are left out, since others may have played in the meantime.
    what = (asked.description or "").partition("\n\n⏳")[0]
    embed = discord.Embed(
        title=(asked.title or "").rstrip("?"), description=f"{what}\n\n{done}", colour=text.GREEN
    )

    async def show_cards(_: int) -> None:
        for number in numbers:
            await refresh(client, ladder_id, number)
        # Its players should see an added match as they would a reported one.
        if is_new and isinstance(amendment, MatchChange) and interaction.channel_id:
            card = await cards.card(client.app, None, ladder_id, numbers[0])
            sent = await interaction.followup.send(**card_screen(card).for_sending(), wait=True)
            await cards.remember(client.app, card, interaction.channel_id, sent.id)

    return Screen(embed, replaces=True, then=show_cards)
