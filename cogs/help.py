"""/help: the commands, and this ladder's rules in a few lines."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.ladder.decay import Decay
from bot.ladder.figures import Figures
from bot.ladder.refusal import Refusal
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.options import Short, context, with_ladder
from cogs.kit.screens import Screen

_FOR_PLAYERS = """`/report` a duel, or `/report-group` teams and free-for-alls
`/rank` where you stand
`/leaderboard` where everyone stands
`/history` your games, and `/explain` why one moved your rating
`/versus` your record and odds against someone
`/me away` pause your decay for a holiday"""
_FOR_MODERATORS = """`/match pending` reports that wait
`/match edit`, `add`, `void` and `restore` put any result right
`/player` guests, second accounts, points and suspensions
`/audit` who did what"""
_FOR_MANAGERS = """`/ladder settings` and `/ladder set` the rules, channels and moderators
`/ladder create` another ladder
`/ladder import` past results, and `export` or `archive` to take them along
`/ladder compare` which rating system predicts your games best"""


@app_commands.command(name="help")
@with_ladder
@answered(private=True)
async def help_command(interaction: Interaction, ladder: Short | None = None) -> Screen:
    """How the ladder works"""
    actor, found = actor_of(interaction), None
    with suppress(*() if ladder else (Refusal,)):
        _, found = await context(interaction, ladder)
    embed = discord.Embed(title="Topseed", description=_FOR_PLAYERS, colour=text.BLUE)
    title = f"How {text.plain(found.name)} works" if found else "How a new ladder works"
    embed.add_field(
        name=title, value="\n".join(_rules(found.settings if found else Settings())), inline=False
    )
    if found.is_moderator(actor) if found else actor.is_manager:
        embed.add_field(name="For moderators", value=_FOR_MODERATORS, inline=False)
    if actor.is_manager:
        embed.add_field(name="For managers", value=_FOR_MANAGERS, inline=False)
    return Screen(embed, private=True)


def _rules(settings: Settings) -> list[str]:
    figures, totals = Figures(settings), Decay(Rulebook(settings), []).totals
    confirmer = "the other side or a moderator" if settings.confirmation == "opponent" else "a moderator"
    lines = [f"• A result counts once {confirmer} confirms it."]
    if settings.divisions:
        lines.append(
            "• You climb from Bronze through Silver and Gold to Master, and are never demoted. Masters top the board."
        )
    if settings.decay:
        lines.append(
            f"• After {text.count(settings.decay_grace_days, 'day')} without a game, "
            f"{'a Master loses' if settings.divisions else 'you lose'} {figures.amount(totals[1])} points, then more "
            f"each day, up to {figures.amount(totals[-1])}. Each win brings one day's loss back."
        )
    if settings.seasons != "off":
        when = {"quarterly": "every quarter", "monthly": "every month"}.get(
            settings.seasons, "when a manager ends the season"
        )
        lines.append(f"• The season rating resets {when}. Your lifetime rating never does.")
    return [*lines, f"• Days end at midnight, {text.plain(settings.timezone)} time."]
