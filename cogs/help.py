"""/help: the three commands that a player needs, with the rules and the rest behind buttons."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.ladder.refusal import Refusal
from bot.ladder.rule_words import rule_words
from bot.ladder.settings import Settings
from bot.services import ladders
from bot.services.ladders import Ladder
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import PLAIN, action, tabs
from cogs.kit.options import Short, context, with_ladder
from cogs.kit.screens import Screen
from cogs.views.page_link import page_button

_BASICS = """`/report` a game that you played
`/rank` where you stand
`/leaderboard` where everyone stands

-# Three or more players? `/report-group`"""
_FOR_PLAYERS = """**Find a game**
`/queue join` wait for an even game
`/challenge` ask someone to play
`/teams` split players fairly
`/playing` your games in progress
`/puzzle play` a quick puzzle duel

**Look things up**
`/history` your games
`/explain` why a rating moved
`/versus` your record against someone
`/season` days left, and past winners

**You**
`/me away` pause decay for a holiday
`/me notify` be warned of decay
`/player link` claim imported games
`/me export` or `forget` your data"""
_FOR_MODERATORS = """**Moderators**
`/match pending` reports that wait
`/match edit` correct a result
`/match add`, `void` or `restore` one
`/player` guests, merges, suspensions
`/audit` who did what"""
_FOR_MANAGERS = """

**Managers**
`/ladder settings` see the settings
`/ladder set` change one
`/ladder create` start a ladder
`/ladder import` past results
`/ladder export` or `archive` your data
`/ladder roles` give roles for ranks
`/ladder compare` the rating systems
`/ladder doctor` check the setup
`/season` name, extend or end it"""


@app_commands.command(name="help")
@with_ladder
@answered(private=True)
async def help_command(interaction: Interaction, ladder: Short | None = None) -> Screen:
    """How the ladder works"""
    found = None
    with suppress(*() if ladder else (Refusal,)):
        _, found = await context(interaction, ladder)
    return _screen(interaction, found, 0)


@action("help")
async def turn(interaction: Interaction, ladder_id: int | None, page: int) -> Screen:
    found = await ladders.get(interaction.client.app, actor_of(interaction), ladder_id) if ladder_id else None
    return _screen(interaction, found, page)


def _screen(interaction: Interaction, ladder: Ladder | None, page: int) -> Screen:
    actor = actor_of(interaction)
    rules = "\n".join(
        f"• {text.plain(rule)}" for rule in rule_words(ladder.settings if ladder else Settings())
    )
    # Each page's title and text, under the label of its button.
    pages = {
        "Basics": ("Topseed", _BASICS),
        "Rules": (f"How {text.plain(ladder.name) if ladder else 'a new ladder'} works", rules),
        "More commands": ("More commands", _FOR_PLAYERS),
    }
    if ladder.is_moderator(actor) if ladder else actor.is_manager:
        pages["Organising"] = "Running a ladder", _FOR_MODERATORS + _FOR_MANAGERS * actor.is_manager
    # A moderator may have lost the role since the button was made.
    page = page if page < len(pages) else 0
    title, words = [*pages.values()][page]
    buttons = tabs(
        lambda label, to: turn.button(label, PLAIN, ladder.id if ladder else None, to), pages, page
    )
    return Screen(
        discord.Embed(title=title, description=words, colour=text.BLUE),
        buttons=[*buttons, *(page_button(interaction.client, ladder) if ladder else ())],
        private=True,
        replaces=True,
    )
