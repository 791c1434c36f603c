"""The real bot, with what only the demo has: a guide, and a way to the next day."""

from collections.abc import Awaitable, Callable
from pathlib import Path

import discord

from bot.client import Topseed
from bot.services.app import Clock


class DemoClient(Topseed):
    def __init__(self, database: Path, clock: Clock, pass_night: Callable[[], Awaitable[str]]) -> None:
        """`pass_night` moves to the next day, and tells what happened."""
        super().__init__(database, clock, shard_count=1)
        self._pass_night = pass_night

        @self.tree.command(name="next-day")
        async def next_day(interaction: discord.Interaction) -> None:
            """Demo only: skip to tomorrow, past decay and the daily post"""
            await self._next_day(interaction)

    async def on_ready(self) -> None:
        """Starts no scheduler: simcord would wait out its timer, and here time moves only when asked."""

    async def guide(self, channel_id: int, words: str) -> None:
        button: discord.ui.Button[discord.ui.View] = discord.ui.Button(
            label="Next day", style=discord.ButtonStyle.primary, custom_id="demo:next-day"
        )
        button.callback = self._next_day  # type: ignore[method-assign]
        view = discord.ui.View(timeout=None).add_item(button)
        await self.get_partial_messageable(channel_id).send(words, view=view)

    async def _next_day(self, interaction: discord.Interaction) -> None:
        assert interaction.channel_id
        # First, because an interaction does not last the night.
        await interaction.response.send_message("🌙 The day ends.")
        await self.guide(interaction.channel_id, await self._pass_night())
