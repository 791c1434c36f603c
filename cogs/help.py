"""/help: the commands, and this ladder's rules in a few lines."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.ladder.refusal import Refusal
from bot.ladder.rule_words import rule_words
from bot.ladder.settings import Settings
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.options import Short, context, with_ladder
from cogs.kit.screens import Screen
from cogs.views.page_link import page_button

_FOR_PLAYERS = """`/report` a duel, or `/report-group` teams and free-for-alls
`/queue join` find an even game
`/challenge` someone, or split `/teams` fairly; `/playing` shows your game
`/rank` where you stand
`/leaderboard` where everyone stands
`/season` days left, and past winners
`/history` your games, and `/explain` why one moved your rating
`/versus` your record and odds against someone
`/puzzle play` a quick duel of puzzles, right here
`/me away` pause your decay for a holiday"""
_FOR_MODERATORS = """`/match pending` reports that wait
`/match edit`, `add`, `void` and `restore` put any result right
`/player` guests, second accounts, points and suspensions
`/audit` who did what"""
_FOR_MANAGERS = """`/ladder settings` and `/ladder set` the rules, channels and moderators
`/ladder create` another ladder
`/ladder roles` for divisions and titles, and `doctor` to check the setup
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
    rules = [f"• {text.plain(rule)}" for rule in rule_words(found.settings if found else Settings())]
    embed.add_field(name=title, value=text.fitted(rules, text.FIELD_LIMIT), inline=False)
    if found.is_moderator(actor) if found else actor.is_manager:
        embed.add_field(name="For moderators", value=_FOR_MODERATORS, inline=False)
    if actor.is_manager:
        embed.add_field(name="For managers", value=_FOR_MANAGERS, inline=False)
    return Screen(embed, buttons=page_button(interaction.client, found) if found else (), private=True)
