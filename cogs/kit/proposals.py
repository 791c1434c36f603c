"""A change that is shown first, with Apply and Discard."""

import discord

from bot.services import proposals
from bot.services.ladders import Ladder
from cogs.kit.answering import Interaction, actor_of
from cogs.kit.buttons import GO, PLAIN, Action, action
from cogs.kit.screens import Screen, note


def preview_screen(
    embed: discord.Embed, ladder: Ladder, proposal_id: int, apply: Action[[int, int]], *, private: bool = True
) -> Screen:
    embed.set_footer(text=f"Nothing has changed yet · {ladder.name}")
    ids = ladder.id, proposal_id
    buttons = [apply.button("Apply", GO, *ids), discard.button("Discard", PLAIN, *ids)]
    return Screen(embed, buttons=buttons, private=private)


@action("discard")
async def discard(interaction: Interaction, ladder_id: int, proposal_id: int) -> Screen:
    await proposals.discard(interaction.client.app, actor_of(interaction), ladder_id, proposal_id)
    return note("Discarded. Nothing was changed.", replaces=True)
