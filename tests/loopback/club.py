"""A server on the real process: what its members do, and what the database then holds."""

import asyncio
import sqlite3
from contextlib import asynccontextmanager, closing
from datetime import datetime
from itertools import count

from bot.services.app import opened
from bot.services.ledger import checking
from tests.benchmarks.ladders import fill
from tests.loopback.discord import Loopback, words
from tests.loopback.payloads import User
from tests.loopback.process import HastyBot

MOD = 1_000_000
DAY = 86_400
NOON = datetime.fromisoformat("2026-02-02T12:00:01Z").timestamp()
# Enough that correcting the first match builds a new generation.
LONG_HISTORY = 2600


class Club:
    def __init__(self, discord, bot):
        self.discord, self.bot, self.guild = discord, bot, discord.guilds[0]
        self.database, self._members = bot.folder / "topseed.db", count(1001, 2)

    def pair(self):
        """Two members who have never played."""
        return (first := next(self._members)), first + 1

    async def run(self, user, command, /, **options):
        async with asyncio.timeout(30):
            return (await self.discord.slash(self.guild, user, command, **options)).message

    async def press(self, message, label, user=MOD):
        async with asyncio.timeout(30):
            return (await self.discord.press(self.guild, user, message, label)).message

    async def report(self, pair):
        return await self.run(pair[0], "report", opponent=User(pair[1]), result="win")

    async def play(self, pair=None):
        card = await self.press(await self.report(pair or self.pair()), "Confirm")
        assert "Confirmed" in words(card)

    def posts(self, mark=""):
        return [post for post in self.discord.posts(self.guild) if mark in words(post)]

    def column(self, sql, *parameters):
        with closing(sqlite3.connect(self.database)) as connection:
            return [row[0] for row in connection.execute(sql, parameters)]

    def statuses(self, pair):
        return self.column(
            "SELECT status FROM matches JOIN seats USING (ladder_id, number)"
            " JOIN players ON id = player_id WHERE discord_id = ? ORDER BY number",
            pair[0],
        )

    async def fill(self):
        async with opened(self.database, self.bot.now) as app:
            await fill(app, self.guild, LONG_HISTORY, 20)

    async def assert_sound(self):
        """What `topseed check` does, without the cost of starting it, and SQLite's own checks."""
        async with opened(self.database, self.bot.now) as app:
            assert not any(wrong for _, wrong in await checking.check(app))
        assert self.column("PRAGMA integrity_check") == ["ok"]
        assert not self.column("PRAGMA foreign_key_check")


@asynccontextmanager
async def club_in(folder):
    """Its bot is not yet started."""
    async with Loopback() as discord:
        club = Club(discord, HastyBot(discord, folder, NOON))
        try:
            yield club
        finally:
            if club.bot.process:
                await club.bot.stop(kill=True)
