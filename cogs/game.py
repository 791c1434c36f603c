"""A match in progress: its card and buttons, /playing, /match substitute, reminders and expiry."""

from typing import Any

import discord
from discord import app_commands

from bot.client import Topseed
from bot.services.play import games, games_changes
from bot.services.play.games import Game
from bot.services.play.games_changes import Order, Score, Won
from bot.services.reporting import cards
from cogs.card import MOST_PINGS, first_screen
from cogs.kit import groups, text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import PLAIN, PRIMARY, STOP, Press, action, typed_in
from cogs.kit.options import MatchNumber, Short, as_moderator, context, player_names, who, with_ladder
from cogs.kit.posting import edit, for_each_ladder, post
from cogs.kit.screens import Screen
from cogs.views.game import game_embed, side_labels, title

_FORM_LENGTH = 4000


def game_screen(game: Game) -> Screen:
    if game.row.state != "playing":
        return Screen(game_embed(game))
    ids = game.ladder.id, game.id
    if game.sides[2:]:
        buttons = [ask.button("Enter the order", PRIMARY, *ids)]
    elif game.row.best_of:
        buttons = [ask.button("Enter the set's score", PRIMARY, *ids)]
    else:
        buttons = [
            won.button(f"{label} won", PRIMARY, *ids, side) for side, label in enumerate(side_labels(game))
        ]
        buttons += [won.button("Draw", PLAIN, *ids, None), ask.button("Score…", PLAIN, *ids)]
    buttons.append(call_off.button("Call off", STOP, *ids, 1))
    if any(seat.calls_off for seat in game.seats):
        buttons.append(call_off.button("Play on", PLAIN, *ids, 0))
    return Screen(game_embed(game), buttons=buttons)


def _show_button(game: Game) -> Press:
    return show.button("Show the game", PRIMARY, game.ladder.id, game.id)


async def shown(interaction: Interaction, ladder_id: int, game_id: int, *, replaces: bool = False) -> Screen:
    """A game's card as an answer, which is from then on the copy that is kept up to date."""
    app = interaction.client.app
    game = await games.game(app, actor_of(interaction), ladder_id, game_id)
    screen, row = game_screen(game), game.row

    async def remember(message_id: int) -> None:
        if message_id and interaction.channel_id:
            await games.remember(app, game_id, interaction.channel_id, message_id)
            if row.message_id != message_id:
                # Or it would say "In progress" for ever.
                link = text.link(game.ladder.guild_id, interaction.channel_id, message_id)
                moved = Screen(
                    content=f"Game {game_id} has [a newer card]({link}).", buttons=[_show_button(game)]
                )
                await edit(interaction.client, row.channel_id, row.message_id, moved)
            await follow_answer(interaction)

    screen.replaces, screen.then = replaces, remember
    return screen


async def _report(
    interaction: Interaction, ladder_id: int, game_id: int, result: Won | Score | Order
) -> Screen:
    app, actor = interaction.client.app, actor_of(interaction)
    number = await games_changes.report(app, actor, ladder_id, game_id, result)
    return first_screen(interaction, await cards.card(app, actor, ladder_id, number), [])


@action("game-won")
async def won(interaction: Interaction, ladder_id: int, game_id: int, side: int | None) -> Screen:
    return await _report(interaction, ladder_id, game_id, Won(side))


@action("game-ask")
async def ask(interaction: Interaction, ladder_id: int, game_id: int) -> discord.ui.Modal:
    game = await games_changes.to_report(interaction.client.app, actor_of(interaction), ladder_id, game_id)
    if not game.sides[2:]:
        example = f"{(game.row.best_of or 3) // 2 + 1}-1"
        field = discord.ui.TextInput[Any](custom_id="score", placeholder=example, max_length=50)
        return scored.form("The score", f"{side_labels(game)[0]}'s score first", field, ladder_id, game_id)
    field = discord.ui.TextInput[Any](
        custom_id="order",
        style=discord.TextStyle.paragraph,
        default="\n".join(games_changes.line_up(game))[:_FORM_LENGTH],
        max_length=_FORM_LENGTH,
    )
    return ordered.form("The order", "Best first, or put a score after each", field, ladder_id, game_id)


@action("game-scored")
async def scored(interaction: Interaction, ladder_id: int, game_id: int) -> Screen:
    return await _report(interaction, ladder_id, game_id, Score(typed_in(interaction)))


@action("game-ordered")
async def ordered(interaction: Interaction, ladder_id: int, game_id: int) -> Screen:
    return await _report(interaction, ladder_id, game_id, Order(typed_in(interaction)))


@action("game-off")
async def call_off(interaction: Interaction, ladder_id: int, game_id: int, wanted: int) -> Screen:
    app, actor = interaction.client.app, actor_of(interaction)
    await games_changes.call_off(app, actor, ladder_id, game_id, wanted=bool(wanted))
    return await shown(interaction, ladder_id, game_id, replaces=True)


@action("game-show")
async def show(interaction: Interaction, ladder_id: int, game_id: int) -> Screen:
    return await shown(interaction, ladder_id, game_id)


@app_commands.command()
@with_ladder
@answered()
async def playing(
    interaction: Interaction, player: discord.User | None = None, ladder: Short | None = None
) -> Screen:
    """Bring back the card of a game in progress

    Args:
        player: Whose, if not yours
    """
    actor, found = await context(interaction, ladder)
    live = await games.playing(interaction.client.app, actor, found.id, who(player or interaction.user))
    if not live[1:]:
        return await shown(interaction, found.id, live[0].id)
    lines = [f"`{game.id}` {title(game)} · expires <t:{game.row.expires_at}:R>" for game in live]
    embed = discord.Embed(title="Games in progress", description=text.fitted(lines), colour=text.BLUE)
    buttons = [show.button(f"Game {game.id}", PLAIN, found.id, game.id) for game in live[:25]]
    return Screen(embed.set_footer(text=found.name), buttons=buttons, private=True)


@groups.match.command()
@with_ladder
@app_commands.autocomplete(leaving=player_names)
@answered()
async def substitute(
    interaction: Interaction,
    leaving: Short,
    joining: discord.User,
    game: MatchNumber | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Replace a player in a game in progress

    Args:
        leaving: Who drops out
        joining: Who takes their place
        game: The number on its card, if they are in several
    """
    actor, found = await as_moderator(interaction, ladder)
    changed, left = await games_changes.substitute(
        interaction.client.app, actor, found.id, leaving, who(joining), game
    )
    # Not on the card, whose next update would wipe it.
    return Screen(
        content=f"{joining.mention}, you are in for {text.name(left.name)} in game {changed.id}.",
        buttons=[_show_button(changed)],
        pings=[discord.Object(joining.id)],
    )


def _reminder(game: Game) -> Screen:
    members = [player.discord_id for player in game.people.values() if player.discord_id][:MOST_PINGS]
    return Screen(
        content=" ".join(f"<@{member}>" for member in members)
        + f"\nYour game on {text.plain(game.ladder.name)} has no result yet. It expires <t:{game.row.expires_at}:R>.",
        buttons=[_show_button(game)],
        pings=[discord.Object(member) for member in members],
    )


async def keep_up(client: Topseed, now: int, guild_id: int | None = None) -> None:
    async def keep_games_up(ladder_id: int) -> None:
        # Again, for what changed while the cards were being edited.
        while (upkeep := await games_changes.keep_up(client.app, ladder_id, now)).changed:
            for game in upkeep.changed:
                await edit(client, game.row.channel_id, game.row.message_id, game_screen(game))
            for game in upkeep.to_remind:
                channels = [game.row.channel_id, game.ladder.settings.board_channel]
                if not await post(client, game.ladder, channels, _reminder(game), f"g{game.id}"):
                    await games_changes.remind_again(client.app, game)

    await for_each_ladder(client, await games_changes.ladders_due(client.app, now, guild_id), keep_games_up)


async def follow_answer(interaction: Interaction) -> None:
    """A report, a cancellation or a correction may have changed a game."""
    await keep_up(interaction.client, interaction.client.app.now(), interaction.guild_id)
