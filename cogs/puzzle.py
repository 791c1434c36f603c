"""/puzzle: duels, draws, and the pool."""

import discord
from discord import app_commands

from bot.files.problems import BadRows
from bot.files.puzzles import MAX_PROMPT, require_size, write_puzzles
from bot.ladder.refusal import Refusal
from bot.services import ladders
from bot.services.play import puzzle_games, puzzle_pools
from bot.services.play.puzzle_pools import Changed
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.options import Short, context, who, with_ladder
from cogs.kit.posting import Postable, missing_permissions
from cogs.kit.screens import Screen, fitting_upload, note
from cogs.puzzle_game import game_screen, show
from cogs.views.puzzle import drawn_embed, stats_embed

group = app_commands.Group(name="puzzle", description="Puzzle duels, and graded draws of maps or songs")

Prompt = app_commands.Range[str, 1, MAX_PROMPT]
_WHICH = "Which ladder, if not the server's puzzle ladder"


@group.command()
@app_commands.describe(ladder=_WHICH)
@with_ladder
@answered()
async def play(
    interaction: Interaction, opponent: discord.Member | None = None, ladder: Short | None = None
) -> Screen:
    """Race someone through five puzzles

    Args:
        opponent: Whom to invite to a rated game. Leave it out to play the bot, unrated
    """
    client, actor, channel = interaction.client, actor_of(interaction), interaction.channel
    if isinstance(channel, Postable) and (missing := missing_permissions(channel)):
        raise Refusal(f"To run a game here I need {text.listed(missing)}. Try another channel.")
    rival = opponent if opponent and opponent != client.user else None
    game = await puzzle_games.start(client.app, actor, ladder, who(rival) if rival else None)
    screen = game_screen(game)
    if rival:
        screen.content, screen.pings = rival.mention, [discord.Object(rival.id)]

    async def remember(message_id: int) -> None:
        if message_id:
            await puzzle_games.remember(client.app, game.row, message_id)
            await show(client, game, is_shown=True)
        else:
            await puzzle_games.interrupt(client.app, game.row)

    screen.then = remember
    return screen


@group.command()
@with_ladder
@answered()
async def draw(
    interaction: Interaction, opponent: discord.Member | None = None, ladder: Short | None = None
) -> Screen:
    """Draw a map, song or scenario that suits your rating

    Args:
        opponent: Whom you will play. The higher rating of you two sets the hardest grade
    """
    actor, found = await context(interaction, ladder)
    drawn = await puzzle_pools.draw(
        interaction.client.app, actor, found.id, who(opponent) if opponent else None
    )
    return Screen(drawn_embed(drawn))


@group.command()
@app_commands.describe(ladder=_WHICH)
@with_ladder
@answered(private=True)
async def stats(interaction: Interaction, ladder: Short | None = None) -> Screen:
    """The pool by grade, and the hardest grade that you can meet"""
    app, actor = interaction.client.app, actor_of(interaction)
    found = await puzzle_pools.meant(app, actor, ladder)
    return Screen(stats_embed(await puzzle_pools.stats(app, actor, found.id)), private=True)


@group.command(name="import")
@app_commands.describe(
    ladder="Which ladder, if not the puzzle ladder (with answers) or this channel's (without)"
)
@with_ladder
@answered(private=True)
async def import_command(
    interaction: Interaction, file: discord.Attachment, replace: bool = False, ladder: Short | None = None
) -> Screen:
    """For managers: add puzzles, or maps and songs to draw

    Args:
        file: CSV with the header prompt,answer,grade. Without answers it is a pool to draw from
        replace: Also take out whatever is not in this file
    """
    actor = actor_of(interaction)
    ladders.require_manager(actor)
    require_size(file.size)
    try:
        data = await file.read()
        changed = await puzzle_pools.bring_in(interaction.client.app, actor, ladder, data, replace=replace)
    except discord.HTTPException:
        raise Refusal("Discord would not give me that file. Attach it again.") from None
    except BadRows as refusal:
        raise Refusal(f"No puzzles were imported. Correct these, then try again:\n{refusal}") from None
    use = (
        "with answers, for `/puzzle play`" if changed.with_answers else "without answers, for `/puzzle draw`"
    )
    return _changed(
        changed,
        f"Added {changed.added:,}, updated {changed.updated:,} and removed {len(changed.removed):,}. "
        f"**{text.plain(changed.ladder.name)}** now has {changed.size:,} {use}.",
    )


@group.command()
@app_commands.describe(ladder=_WHICH)
@with_ladder
@answered(private=True)
async def remove(
    interaction: Interaction,
    prompt: Prompt | None = None,
    everything: bool = False,
    ladder: Short | None = None,
) -> Screen:
    """For managers: take puzzles out of a pool. You get them back as a file

    Args:
        prompt: The puzzle, as players see it
        everything: Empty the pool
    """
    app, actor = interaction.client.app, actor_of(interaction)
    ladders.require_manager(actor)
    if everything == (prompt is not None):
        raise Refusal("Either give a puzzle's prompt, or set everything to True.")
    changed = await puzzle_pools.remove(app, actor, (await puzzle_pools.meant(app, actor, ladder)).id, prompt)
    name = text.plain(changed.ladder.name)
    return _changed(
        changed, f"Removed {len(changed.removed):,} from **{name}**, which has {changed.size:,} left."
    )


def _changed(changed: Changed, summary: str) -> Screen:
    if not changed.removed:
        return note(summary)
    screen = note(f"{summary}\n-# Import the attached file to put back what was removed.")
    pools = {
        "removed.csv": [puzzle for puzzle in changed.removed if puzzle.answer],
        "removed-draws.csv": [puzzle for puzzle in changed.removed if not puzzle.answer],
    }
    screen.uploads = [fitting_upload(name, write_puzzles(pool)) for name, pool in pools.items() if pool]
    return screen
