"""Whether the bot is doing its job, for a monitor to ask."""

import asyncio
import sqlite3
from time import monotonic

import discord

from bot.services.app import App
from db import erasure

# Six ticks.
_STALLED_SECONDS = 180
_DATABASE_SECONDS = 2
# Anyone can ask, so the database is asked no more often than this.
_FRESH_SECONDS = 1


class Health:
    def __init__(self, client: discord.AutoShardedClient, app: App) -> None:
        self._client, self._app = client, app
        self._ticked_at = self._asked_at = float("-inf")
        self._dropped: set[int] = set()
        self._asking = asyncio.Lock()
        self._database_answers = False

    def note_tick(self) -> None:
        self._ticked_at = monotonic()

    def note_shard(self, shard_id: int, *, is_up: bool) -> None:
        """By events, since a socket that has opened again may never get its session back."""
        (self._dropped.discard if is_up else self._dropped.add)(shard_id)

    async def checks(self) -> dict[str, bool]:
        async with self._asking:
            if monotonic() - self._asked_at >= _FRESH_SECONDS:
                self._database_answers = await self._ask_database()
                self._asked_at = monotonic()
        return {
            "gateway": self._client.is_ready() and not self._dropped,
            "ticks": monotonic() - self._ticked_at < _STALLED_SECONDS,
            "database": self._database_answers,
        }

    async def _ask_database(self) -> bool:
        try:
            async with asyncio.timeout(_DATABASE_SECONDS), self._app.db.read() as tx:
                return bool(await erasure.secret(tx))
        except (TimeoutError, sqlite3.Error):
            return False
