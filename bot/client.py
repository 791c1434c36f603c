"""The Discord client: it owns the database, the chart worker and the scheduler, and loads the cogs."""

import asyncio
import logging
import platform
import sqlite3
from collections.abc import Awaitable, Callable, Hashable
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import discord
from cachetools import LRUCache
from discord import app_commands

from bot import command_log, command_sync
from bot.charts.studio import Studio
from bot.config import Config
from bot.daily_backups import DailyBackups
from bot.failures import log_failure
from bot.health import Health
from bot.scheduler import Scheduler
from bot.services import recovery
from bot.services.app import App, Clock
from bot.services.ledger import upkeep
from db.backups import DEFAULT_FOLDER, Backups
from db.lost_spans import LostSpan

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
        self.backups = Backups(database, database.parent / DEFAULT_FOLDER)
        # Read once, since nothing is restored while the bot runs.
        self.lost_spans: list[LostSpan] = []
        self._is_open = False
        self.health = Health(self, self.app)
        self.studio = Studio()
        self.board_pages: LRUCache[Hashable, Any] = LRUCache(64)
        self.site: Site | None = None
        self.scheduler = Scheduler(self.tick)
        self.tree = app_commands.CommandTree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            # An app that is installed to an account gets commands from servers that the bot is not in.
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        # What is done after each answer in a server.
        self.follow_ups: list[Callable[[discord.Interaction[Topseed]], Awaitable[None]]] = [
            command_log.note_if_slow
        ]
        self.jobs: list[Job] = [lambda client, now: upkeep.sweep(client.app, now)]

    async def open(self) -> None:
        if not self._is_open:
            await self.app.open()
            self.lost_spans = await recovery.lost(self.app)
            self._is_open = True

    async def host(self, config: Config) -> None:
        """What only a bot that is here to stay needs, before it logs in."""
        await self.open()
        self.backups = config.copies
        self.jobs.append(DailyBackups(self.backups, config.backups.keep_days))

    def log_facts(self, config: Config) -> None:
        versions = version("topseed"), platform.python_version(), discord.__version__, sqlite3.sqlite_version
        log.info("Topseed %s on Python %s, discord.py %s and SQLite %s", *versions)
        path = self.app.db.path.absolute()
        log.info("Database %s, %.1f MB", path, path.stat().st_size / 1e6)
        log.info("Backups in %s, kept %d days", config.copies.folder.absolute(), config.backups.keep_days)

    async def setup_hook(self) -> None:
        await self.open()
        # By name, since imports run from the cogs to here and never back.
        import_module("cogs.menu").setup(self)
        await command_sync.sync(self.tree, self.app.db.path)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:  # noqa: ANN401
        # Not listeners: an event has only one, which a cog may take, and it starts after the command does.
        if event == "interaction":
            command_log.begin(args[0])
        elif event in ("shard_connect", "shard_resumed", "shard_disconnect"):
            self.health.note_shard(args[0], is_up=event != "shard_disconnect")
        super().dispatch(event, *args, **kwargs)

    async def serve_pages(self, host: str, port: int, url: str | None) -> "Site":
        """Start the public pages, once the database is open."""
        # Here, so that a bot without them never loads the templates or the server.
        from bot.web.site import Site

        self.site = Site(self.app, self.studio, self.health.checks, self._server_name)
        await self.site.start(host, port, url)
        return self.site

    def _server_name(self, guild_id: int) -> str | None:
        guild = self.get_guild(guild_id)
        return guild.name if guild else None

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
                log_failure(log, "A scheduled job failed", outcome)
        self.health.note_tick()

    async def release(self) -> None:
        """Let go of everything but the connection to Discord."""
        if self.scheduler.running:
            self.scheduler.shutdown(wait=False)
        if self.site:
            await self.site.stop()
        await self.studio.close()
        await self.app.db.close()
