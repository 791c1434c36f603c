"""The button that leads to a ladder's public page."""

from typing import Any

import discord

from bot.client import Topseed
from bot.ladder.calendar import Scope
from bot.services.ladders import Ladder

# Discord refuses the whole message past this, which forty escaped emoji can reach.
_LONGEST_LINK = 512


def page_button(
    client: Topseed, ladder: Ladder, scope: Scope | None = None, season: int | None = None
) -> list[discord.ui.Item[Any]]:
    """One button, or none if the ladder has no page."""
    url = client.site and client.site.link(ladder, scope, season)
    return [discord.ui.Button(label="On the web", url=url)] if url and len(url) <= _LONGEST_LINK else []
