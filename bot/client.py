"""The Discord client: it owns the database, the chart worker and the scheduler, and loads the cogs."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.charts.studio import Studio
from bot.scheduler import Scheduler
from bot.services import upkeep
from bot.services.app import App, Clock

if TYPE_CHECKING:
    from bot.web.site import Site

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    manage_roles=True,
)

Job = Callable[["Topseed", int], Awaitable[None]]


def _discord_time() -> float:
    return discord.utils.utcnow().timestamp()


class Topseed(discord.AutoShardedClient):
    def __init__(self, database: Path, clock: Clock = _discord_time, shard_count: int | None = None) -> None:
        super().__init__(
            # Voice states, which are not privileged, tell /teams who is in the caller's channel.
            intents=discord.Intents(guilds=True, voice_states=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=shard_count,
        )
        self.app = App(database, clock)
        self.studio = Studio()
        self.site: Site | None = None
        self.scheduler = Scheduler(self.tick)
        self.tree = app_commands.CommandTree(
            self, allowed_contexts=app_commands.AppCommandContext(guild=True)
        )
        # What is done after each answer in a server.
        self.follow_ups: list[Callable[[discord.Interaction[Topseed]], Awaitable[None]]] = []
        self.jobs: list[Job] = [lambda client, now: upkeep.sweep(client.app, now)]

    async def setup_hook(self) -> None:
        await self.app.open()
        # By name, since imports run from the cogs to here and never back.
        import_module("cogs.menu").setup(self)
        await self.tree.sync()

    async def serve_pages(self, host: str, port: int, url: str | None) -> "Site":
        """Start the public pages, once the database is open."""
        # Here, so that a bot without them never loads the templates or the server.
        from bot.web.site import Site

        self.site = Site(self.app, self.studio)
        await self.site.start(host, port, url)
        return self.site

    async def on_ready(self) -> None:
        log.info("Connected as %s, in %d servers", self.user, len(self.guilds))
        if not self.scheduler.running:
            self.scheduler.begin()

    async def tick(self) -> None:
        """Do whatever is due."""
        now = self.app.now()
        self.studio.rest()
        for outcome in await asyncio.gather(*(job(self, now) for job in self.jobs), return_exceptions=True):
            if isinstance(outcome, Exception):
                log.error("A scheduled job failed", exc_info=outcome)

    async def release(self) -> None:
        """Let go of everything but the connection to Discord."""
        if self.scheduler.running:
            self.scheduler.shutdown(wait=False)
        if self.site:
            await self.site.stop()
        await self.studio.close()
        await self.app.db.close()
