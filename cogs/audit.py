"""/audit, and its mirror in a channel."""

import discord
from discord import app_commands

from bot.client import Topseed
from bot.services.app import Actor
from bot.services.moderation import audit_trail
from bot.services.roster import Who
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import PLAIN, action, pager
from cogs.kit.options import MatchNumber, Short, context, match_numbers, player_names, who, with_ladder
from cogs.kit.posting import for_each_ladder, post
from cogs.kit.screens import Screen
from cogs.views.audit import entry


@app_commands.command()
@with_ladder
@app_commands.autocomplete(match=match_numbers)
@app_commands.autocomplete(name=player_names)
@answered(private=True)
async def audit(
    interaction: Interaction,
    match: MatchNumber | None = None,
    player: discord.User | None = None,
    name: Short | None = None,
    ladder: Short | None = None,
) -> Screen:
    """For moderators: who did what, when and why

    Args:
        match: Only this match
        player: Only what this member did or was part of
        name: Or a guest or former member, by name
    """
    actor, found = await context(interaction, ladder)
    return await _page(interaction, actor, found.id, match, name or (who(player) if player else None), 0)


@action("audit")
async def turn(
    interaction: Interaction, ladder_id: int, number: int | None, player: int | None, page: int
) -> Screen:
    return await _page(interaction, actor_of(interaction), ladder_id, number, player, page)


async def _page(
    interaction: Interaction,
    actor: Actor,
    ladder_id: int,
    number: int | None,
    person: Who | int | None,
    page: int,
) -> Screen:
    trail, player = await audit_trail.page(interaction.client.app, actor, ladder_id, number, person, page)
    entries = [entry(trail, row) for row in trail.rows[: audit_trail.PAGE]]
    embed = discord.Embed(
        title=f"Audit of {text.plain(trail.ladder.name)}",
        description=text.fitted(entries) or "Nothing yet.",
        colour=text.BLUE,
    )
    pages = page + 1 + (len(trail.rows) > audit_trail.PAGE)
    buttons = pager(lambda label, to: turn.button(label, PLAIN, ladder_id, number, player, to), page, pages)
    return Screen(embed, buttons=buttons, private=True, replaces=True)


async def mirror(client: Topseed, _: int) -> None:
    async def catch_up(ladder_id: int) -> None:
        while (trail := await audit_trail.take_unsent(client.app, ladder_id)).rows:
            embed = discord.Embed(
                description=text.fitted([entry(trail, row) for row in trail.rows]), colour=text.GREY
            )
            screen = Screen(embed.set_footer(text=trail.ladder.name))
            if not await post(
                client, trail.ladder, [trail.ladder.settings.audit_channel], screen, f"a{trail.rows[0].id}"
            ):
                await audit_trail.put_back(client.app, trail)
                return

    await for_each_ladder(client, await audit_trail.behind(client.app), catch_up)
