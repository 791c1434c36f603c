"""/challenge, its buttons and its expiry."""

import discord
from discord import app_commands

from bot.client import Topseed
from bot.services.play import challenges
from bot.services.play.challenges import Challenge
from cogs.game import shown
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import GO, PLAIN, STOP, action
from cogs.kit.options import Short, who, with_ladder
from cogs.kit.posting import edit, for_each_ladder
from cogs.kit.screens import Screen
from cogs.views.stakes import add_stakes

BestOf = app_commands.Range[int, 1, 99]


@app_commands.command()
@with_ladder
@answered()
async def challenge(
    interaction: Interaction, player: discord.User, best_of: BestOf | None = None, ladder: Short | None = None
) -> Screen:
    """Ask someone for a game

    Args:
        player: Who to play
        best_of: Play a set of up to this many games, which counts as one match
    """
    app = interaction.client.app
    made = await challenges.make(app, actor_of(interaction), ladder, who(player), best_of)

    async def remember(message_id: int) -> None:
        if message_id and interaction.channel_id:
            await challenges.remember(app, made.row.id, interaction.channel_id, message_id)

    ids = made.ladder.id, made.row.id
    buttons = [
        accept.button("Accept", GO, *ids),
        decline.button("Decline", STOP, *ids),
        withdraw.button("Withdraw", PLAIN, *ids),
    ]
    return Screen(_embed(made), player.mention, buttons, pings=[discord.Object(player.id)], then=remember)


def _embed(found: Challenge) -> discord.Embed:
    row, first, second = found.row, text.name(found.challenger.name), text.name(found.challenged.name)
    lines = {
        "open": f"⚔️ It expires <t:{row.expires_at}:R>.",
        "declined": f"🚫 {second} declined.",
        "withdrawn": f"🚫 {first} withdrew it.",
        "expired": "⌛ Expired with no answer.",
    }
    embed = discord.Embed(
        title=f"{first} challenges {second}{f' to a best of {row.best_of}' if row.best_of else ''}",
        description=lines[row.state],
        colour=text.AMBER if row.state == "open" else text.GREY,
    )
    if found.stakes:
        add_stakes(embed, found.ladder.settings, found.stakes, first, second)
    return embed.set_footer(
        text=found.ladder.name + (" · the set counts as one match" if row.best_of else "")
    )


@action("challenge-accept")
async def accept(interaction: Interaction, ladder_id: int, challenge_id: int) -> Screen:
    game_id = await challenges.accept(interaction.client.app, actor_of(interaction), ladder_id, challenge_id)
    return await shown(interaction, ladder_id, game_id, replaces=True)


@action("challenge-decline")
async def decline(interaction: Interaction, ladder_id: int, challenge_id: int) -> Screen:
    app, actor = interaction.client.app, actor_of(interaction)
    return Screen(
        _embed(await challenges.drop(app, actor, ladder_id, challenge_id, "declined")), replaces=True
    )


@action("challenge-withdraw")
async def withdraw(interaction: Interaction, ladder_id: int, challenge_id: int) -> Screen:
    app, actor = interaction.client.app, actor_of(interaction)
    return Screen(
        _embed(await challenges.drop(app, actor, ladder_id, challenge_id, "withdrawn")), replaces=True
    )


async def expire(client: Topseed, now: int) -> None:
    async def expire_challenges(ladder_id: int) -> None:
        for found in await challenges.expire(client.app, ladder_id, now):
            await edit(client, found.row.channel_id, found.row.message_id, Screen(_embed(found)))

    await for_each_ladder(client, await challenges.ladders_due(client.app, now), expire_challenges)
