"""/teams: the fairest split, the next best, and starting the match."""

import discord
from discord import app_commands

from bot.ladder.refusal import Refusal
from bot.ladder.teams import EXACT_UP_TO, MAX_PLAYERS
from bot.services.play import teams
from bot.services.play.teams import Offer, Wish
from cogs.game import shown
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import GO, PLAIN, action
from cogs.kit.options import Long, Short, mentioned, with_ladder
from cogs.kit.screens import Screen
from cogs.views.game import add_teams


@app_commands.command(name="teams")
@with_ladder
@answered()
async def teams_command(
    interaction: Interaction,
    players: Long | None = None,
    together: Long | None = None,
    apart: Long | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Split players into the two fairest teams

    Args:
        players: Mentions or names, if not everyone in your voice channel
        together: Groups to keep on one team: @A @B, @C @D
        apart: Pairs to keep on different teams: @A @B, @C @D
    """
    actor = actor_of(interaction)
    members = await mentioned(interaction, players) if players else await _in_voice(interaction)
    listed = players or " ".join(f"<@{member}>" for member in members)
    wish = Wish(listed, together or "", apart or "", members)
    return _screen(await teams.split(interaction.client.app, actor, ladder, wish))


async def _in_voice(interaction: Interaction) -> dict[int, str]:
    voice = interaction.user.voice if isinstance(interaction.user, discord.Member) else None
    if voice is None or voice.channel is None:
        raise Refusal("Join a voice channel with the others, or list them in the players option.")
    guild, present = voice.channel.guild, list(voice.channel.voice_states)
    if len(present) > MAX_PLAYERS:
        raise Refusal(f"Your voice channel has more than {MAX_PLAYERS} people. List the players instead.")
    # `channel.members` would silently leave out anyone who is not in the cache.
    members = [guild.get_member(each) or await guild.fetch_member(each) for each in present]
    return {member.id: member.display_name for member in members if not member.bot}


def _screen(offer: Offer) -> Screen:
    split, ids = offer.splits[offer.shown], (offer.ladder.id, offer.id)
    title = f"The {text.ordinal(offer.shown + 1)} fairest teams" if offer.shown else "The fairest teams"
    embed = discord.Embed(title=title, colour=text.BLUE)
    if not offer.is_exact:
        embed.description = f"-# Of those tried. Every split is tried for up to {EXACT_UP_TO} players."
    add_teams(embed, split[:2], offer.people, split.odds)
    buttons = [start.button("Start the match", GO, *ids, offer.shown)]
    if offer.splits[1:]:
        label = "Next best" if offer.splits[offer.shown + 1 :] else "Back to the fairest"
        buttons.append(turn.button(label, PLAIN, *ids, offer.shown + 1))
    return Screen(embed.set_footer(text=f"Odds by lifetime rating · {offer.ladder.name}"), buttons=buttons)


@action("teams-next")
async def turn(interaction: Interaction, ladder_id: int, offer_id: int, index: int) -> Screen:
    screen = _screen(
        await teams.turn(interaction.client.app, actor_of(interaction), ladder_id, offer_id, index)
    )
    screen.replaces = True
    return screen


@action("teams-start")
async def start(interaction: Interaction, ladder_id: int, offer_id: int, index: int) -> Screen:
    game_id = await teams.start(interaction.client.app, actor_of(interaction), ladder_id, offer_id, index)
    return await shown(interaction, ladder_id, game_id, replaces=True)
