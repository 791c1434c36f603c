"""A puzzle game's buttons and form, and keeping its one message up to date."""

import logging
from typing import Any

import discord

from bot.client import Topseed
from bot.files.puzzles import MAX_ANSWER
from bot.services.play import puzzle_games
from bot.services.play.puzzle_games import Game
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of
from cogs.kit.buttons import GO, PLAIN, PRIMARY, action, typed_in
from cogs.kit.posting import NETWORK_ERRORS
from cogs.kit.screens import Screen, note
from cogs.views.puzzle import game_embed

log = logging.getLogger(__name__)

# Discord's limit for a form's question.
_QUESTION_LENGTH = 45


def game_screen(game: Game) -> Screen:
    ids, number = (game.ladder.id, game.row.id), len(game.rounds)
    buttons = {
        "invited": [accept.button("Accept", GO, *ids), decline.button("Decline", PLAIN, *ids)],
        "playing": [ask.button("Answer", PRIMARY, *ids, number), give_up.button("Pass", PLAIN, *ids, number)],
    }
    return Screen(game_embed(game), buttons=buttons.get(game.row.state, ()))


async def show(client: Topseed, game: Game, *, is_shown: bool = False) -> None:
    """Edit the message until it is current, as two edits can cross. A game that nobody can see is called off."""
    while True:
        if not is_shown:
            try:
                await _edit(client, game)
            except NETWORK_ERRORS as error:
                log.warning("Could not show puzzle game %d: %r", game.row.id, error)
                await puzzle_games.interrupt(client.app, game.row)
                return
        latest = await puzzle_games.look(client.app, None, game.ladder.id, game.row.id)
        if latest.row._replace(message_id=None) == game.row._replace(message_id=None):
            return
        game, is_shown = latest, False


async def _edit(client: Topseed, game: Game) -> None:
    channel, screen = client.get_partial_messageable(game.row.channel_id), game_screen(game)
    if game.row.message_id:
        try:
            await channel.get_partial_message(game.row.message_id).edit(**screen.for_editing())
        except discord.NotFound:
            # Or deleting the message would be a way out of a loss.
            if game.row.state in ("playing", "finished"):
                sent = await channel.send(**screen.for_sending())
                await puzzle_games.remember(client.app, game.row, sent.id)


def _moved(interaction: Interaction, game: Game) -> Screen:
    screen = note(game.objection) if game.objection else game_screen(game)
    screen.replaces = not game.objection
    screen.then = lambda sent: show(interaction.client, game, is_shown=bool(sent) and screen.replaces)
    return screen


@action("puzzle-accept")
async def accept(interaction: Interaction, ladder_id: int, game_id: int) -> Screen:
    app, actor = interaction.client.app, actor_of(interaction)
    return _moved(interaction, await puzzle_games.reply(app, actor, ladder_id, game_id, accepts=True))


@action("puzzle-decline")
async def decline(interaction: Interaction, ladder_id: int, game_id: int) -> Screen:
    app, actor = interaction.client.app, actor_of(interaction)
    return _moved(interaction, await puzzle_games.reply(app, actor, ladder_id, game_id, accepts=False))


@action("puzzle-ask")
async def ask(
    interaction: Interaction, ladder_id: int, game_id: int, number: int
) -> Screen | discord.ui.Modal:
    app, actor = interaction.client.app, actor_of(interaction)
    game = await puzzle_games.may_answer(app, actor, ladder_id, game_id, number)
    if game.objection:
        return _moved(interaction, game)
    field = discord.ui.TextInput[Any](custom_id="answer", max_length=MAX_ANSWER)
    question = text.short(game.rounds[number - 1].prompt, _QUESTION_LENGTH)
    return submit.form(f"Your one answer in round {number}", question, field, ladder_id, game_id, number)


@action("puzzle-answer")
async def submit(interaction: Interaction, ladder_id: int, game_id: int, number: int) -> Screen:
    app, actor, typed = interaction.client.app, actor_of(interaction), typed_in(interaction)
    return _moved(interaction, await puzzle_games.answer(app, actor, ladder_id, game_id, number, typed))


@action("puzzle-pass")
async def give_up(interaction: Interaction, ladder_id: int, game_id: int, number: int) -> Screen:
    app, actor = interaction.client.app, actor_of(interaction)
    return _moved(interaction, await puzzle_games.answer(app, actor, ladder_id, game_id, number, None))
