"""/explain: the odds of a match, and each part of each player's change."""

from itertools import combinations

import discord
from discord import app_commands

from bot.ladder.figures import Figures
from bot.ladder.matches import Match, Player
from bot.services.rankings import explaining
from bot.services.rankings.explaining import Explanation
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import PLAIN, action, is_own_message, pager
from cogs.kit.options import MatchNumber, Short, context, match_numbers, with_ladder
from cogs.kit.screens import Screen
from cogs.views.matches import headline

_PLAYERS_A_PAGE = 6
# Where the main board's own odds differ by less, a second figure would only confuse.
_NOTABLE_GAP = 0.05


@app_commands.command()
@with_ladder
@app_commands.autocomplete(match=match_numbers)
@answered()
async def explain(
    interaction: Interaction, match: MatchNumber | None = None, ladder: Short | None = None
) -> Screen:
    """Show why a match moved each rating as it did

    Args:
        match: Its number, if not your latest
    """
    actor, found = await context(interaction, ladder)
    return _screen(await explaining.explain(interaction.client.app, actor, found.id, match), 0)


@action("explain")
async def turn(interaction: Interaction, ladder_id: int, number: int, page: int) -> Screen:
    screen = _screen(
        await explaining.explain(interaction.client.app, actor_of(interaction), ladder_id, number), page
    )
    screen.private, screen.replaces = True, is_own_message(interaction)
    return screen


def _screen(explained: Explanation, page: int) -> Screen:
    card = explained.card
    ladder, match = card.ladder, card.match
    players = [player for side in sorted(match.sides, key=lambda side: side.place) for player in side.players]
    pages = -(-len(players) // _PLAYERS_A_PAGE)
    embed = discord.Embed(title=headline(match, card.people), colour=text.BLUE)
    for player in players[page * _PLAYERS_A_PAGE :][:_PLAYERS_A_PAGE]:
        embed.add_field(
            name=text.name(card.people[player].name), value=_working(explained, player), inline=False
        )
    period = ladder.calendar.title(ladder.settings.main_scope, ladder.calendar.day(match.at))
    footer = [f"Match #{card.row.number}", match.event and text.short(match.event), period, ladder.name]
    embed.set_footer(text=" · ".join(filter(None, footer)))
    return Screen(
        embed,
        buttons=pager(
            lambda label, to: turn.button(label, PLAIN, ladder.id, card.row.number, to), page, pages
        ),
    )


def _chance(match: Match, odds: list[float], side: int | None) -> float:
    """A side's mean chance against each of the others."""
    pairs = zip(combinations(range(len(match.sides)), 2), odds, strict=True)
    return sum(
        chance if first == side else 1 - chance
        for (first, second), chance in pairs
        if side in (first, second)
    ) / (len(match.sides) - 1)


def _working(explained: Explanation, player: Player) -> str:
    match, settings = explained.card.match, explained.card.ladder.settings
    figures, effect = Figures(settings), explained.card.effects[player]
    chance, main = (
        _chance(match, odds, match.side_of(player)) for odds in (explained.odds, explained.main_odds)
    )
    odds = (
        f"Chance of winning: {text.percent(chance)}"
        if len(match.sides) == 2
        else f"Expected to beat {text.percent(chance)} of the field"
    )
    if abs(main - chance) >= _NOTABLE_GAP:
        odds += f" ({text.percent(main)} on this season's games alone)"
    parts = explained.parts[player]
    shares = figures.shares([part.points for part in parts], effect.before, effect.after)
    lines = [
        f"`{figures.signed(share)}` {part.reason}" for part, share in zip(parts, shares, strict=True) if share
    ]
    lines.append(figures.movement(effect.before, effect.after))
    if effect.decay_won_back:
        lines.append(f"⚡ and {figures.amount(effect.decay_won_back)} won back from decay")
    return "\n".join([f"*{odds}*", *lines])
