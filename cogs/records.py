"""/history and /versus."""

import discord
from discord import app_commands

from bot.charts.specs import RatingChart
from bot.ladder.figures import Figures
from bot.ladder.matches import DRAW, LOSS, WIN, Match, outcomes
from bot.ladder.refusal import Refusal
from bot.services.rankings import records
from bot.services.rankings.records import History, Versus
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import PLAIN, action, is_own_message, pager
from cogs.kit.options import Short, context, player_names, who, with_ladder
from cogs.kit.screens import Screen, with_chart
from cogs.views.matches import headline, scoreline, side_name
from cogs.views.stakes import add_stakes

_LETTERS = {WIN: "W", DRAW: "D", LOSS: "L"}


@app_commands.command()
@with_ladder
@app_commands.autocomplete(name=player_names)
@answered()
async def history(
    interaction: Interaction,
    player: discord.User | None = None,
    name: Short | None = None,
    ladder: Short | None = None,
) -> Screen:
    """List your games, or another player's

    Args:
        player: Someone other than you
        name: A guest or former member, by name
    """
    actor, found = await context(interaction, ladder)
    return _page(
        await records.games(
            interaction.client.app, actor, found.id, name or who(player or interaction.user), 0
        )
    )


@action("history")
async def turn(interaction: Interaction, ladder_id: int, player_id: int, page: int) -> Screen:
    screen = _page(
        await records.games(interaction.client.app, actor_of(interaction), ladder_id, player_id, page)
    )
    screen.private, screen.replaces = True, is_own_message(interaction)
    return screen


def _page(found: History) -> Screen:
    ladder, player, lines = found.ladder, found.player, []
    figures, pages = Figures(ladder.settings), -(-found.total // records.PAGE)
    for number, match, before, after in found.games:
        side = match.side_of(player.id) or 0
        place = f" · {text.ordinal(match.sides[side].place)}" if len(match.sides) > 2 else ""
        letter = _LETTERS[outcomes(match.sides)[side]] if match.sides[1:] else "="
        lines.append(f"`{letter} {figures.change(before, after)}` {headline(match, found.people)}")
        event = f" · {text.name(match.event)}" if match.event else ""
        day = text.day(ladder.calendar.day(match.at))
        lines.append(f"-# #{number} · {day}{event}{place} · rating {figures.rating(after)}")
    embed = discord.Embed(
        title=f"{text.name(player.name)}'s games", description="\n".join(lines), colour=text.BLUE
    )
    embed.set_footer(
        text=f"Page {found.page + 1} of {pages} · {ladder.settings.main_scope} rating · {ladder.name}"
    )
    return Screen(
        embed,
        buttons=pager(
            lambda label, to: turn.button(label, PLAIN, ladder.id, player.id, to), found.page, pages
        ),
    )


@app_commands.command()
@with_ladder
@app_commands.autocomplete(opponent_name=player_names, name=player_names)
@answered()
async def versus(
    interaction: Interaction,
    opponent: discord.User | None = None,
    player: discord.User | None = None,
    opponent_name: Short | None = None,
    name: Short | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Compare two players: their record, the odds and the stakes

    Args:
        opponent: Who to compare with
        player: Someone other than you
        opponent_name: A guest or former member as the opponent
        name: A guest or former member in your place
    """
    actor, found = await context(interaction, ladder)
    if (other := opponent_name or (who(opponent) if opponent else None)) is None:
        raise Refusal("Pick an opponent to compare with.")
    met = await records.versus(
        interaction.client.app, actor, found.id, name or who(player or interaction.user), other
    )
    found, (first, second) = met.ladder, (text.name(each.name) for each in met.pair)
    wins, draws, losses = met.record
    record = f"{first} **{wins}–{losses}** {second}" + (
        f", with {text.count(draws, 'draw')}" if draws else ""
    )
    embed = discord.Embed(
        title=f"{first} v {second}",
        description=record if met.recent else "They haven't met yet.",
        colour=text.BLUE,
    )
    add_stakes(embed, found.settings, met.stakes, first, second)
    recent = [
        f"`#{number}` {text.day(found.calendar.day(match.at))}: {_meeting(match, met)}"
        for number, match, _ in met.recent
    ]
    if recent:
        embed.add_field(name="Recent games", value=text.fitted(recent, text.FIELD_LIMIT), inline=False)
    period = f"{found.calendar.title(met.vantage.scope, met.vantage.day)} · {found.name}"
    chart = (
        RatingChart("Head to head", period, met.lines, met.until, Figures(found.settings).decimals)
        if met.lines
        else None
    )
    return await with_chart(interaction.client, Screen(embed.set_footer(text=period)), chart)


def _meeting(match: Match, met: Versus) -> str:
    if len(match.players) == 2:
        # The title has both names, and a phone's line has room for one.
        first, second = sorted(match.sides, key=lambda side: side.place)
        result = "a draw" if first.place == second.place else f"{side_name(first, met.people)} won"
        return result + (" by forfeit" if second.forfeit else scoreline(first, second))
    if len(match.sides) == 2:
        return headline(match, met.people)
    places = sorted(
        (match.sides[match.side_of(each.id) or 0].place, text.name(each.name)) for each in met.pair
    )
    return f"{', '.join(f'{name} {text.ordinal(place)}' for place, name in places)} of {len(match.sides)}"
