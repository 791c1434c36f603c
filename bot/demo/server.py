"""A simulated Discord server with the real bot in it, on a temporary database and a clock of its own."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import time
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import discord
import simcord

from bot.charts.specs import RankChart, RankLine
from bot.demo import season
from bot.demo.client import DemoClient
from bot.files.results import Result, Results
from bot.ladder.calendar import moment
from bot.ladder.matches import Match
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from bot.services import ladders
from bot.services.app import Actor, Progress
from bot.services.managing.settings import create
from bot.services.reporting import decisions, reports
from bot.services.reporting.reports import Duel, Report
from bot.services.transfer import importing

RULES = Rulebook(Settings(public=True))

# Before the evening's games, so that the visitor's come first.
_VISITING_TIME = time(18)
# Of a file's players, the most recent are members and the rest are guests.
_MEMBERS = 25
# Changing a setting replays the whole history while the simulator waits.
_LONGEST_COMMAND_SECONDS = 600

_WELCOME = """## Welcome to Topseed
This is the real bot in a simulated server. Nothing is kept.
- **Viewing as**, at the top, makes you {player}, {rival} or the moderator.
- As a player, type `/report`. As the moderator, press **Confirm**.
- Type `/queue join` as each of the two players, and press **Ready** as each.
- Try `/rank`, `/leaderboard`, `/season` and `/help`. **On the web** opens the ladder's public page.
- **Next day**, or `/next-day`, brings decay and the daily post."""


class DemoServer:
    def __init__(self, database: Path, results: Results | None) -> None:
        """Without results, it has the generated season, whose players play on as days pass."""
        self._is_generated = results is None
        self._people, self._history, self._starts, *_ = results or season.history()
        self._now = self._history[-1].match.at if self._history else int(discord.utils.utcnow().timestamp())
        self.client = DemoClient(database, lambda: self._now, self._pass_night)
        self.env = simcord.Env(self.client, settle_timeout=_LONGEST_COMMAND_SECONDS)
        backend = self.env.backend
        backend.bot_user.name = "Topseed"
        # The page's dates. simcord's own clock also makes the ids, and so cannot go back before 2015.
        backend.now_iso = lambda: backend.iso_after(0)  # type: ignore[method-assign]
        backend.iso_after = lambda seconds: moment(self._now + seconds).isoformat()  # type: ignore[method-assign]

    @property
    def _today(self) -> int:
        return RULES.calendar.day(self._now)

    async def start(self) -> None:
        await self.env.start()
        self.guild = self.env.create_guild("Topseed demo")
        self.channel = self.guild.create_text_channel("ladder")
        role = self.guild.create_role("Moderators", permissions=discord.Permissions(manage_guild=True))
        self.moderator = self.guild.add_member(self.env.create_user("Moderator"), roles=[role])
        self.members = []
        for index in range(len(self._people)) if self._is_generated else self._most_recent():
            person = self._people[index]
            self.members.append(member := self.guild.add_member(self.env.create_user(person.name)))
            self._people[index] = person._replace(discord_id=member.id)
        self.viewers = (*self.members[:2], self.moderator)

    def _most_recent(self) -> list[int]:
        players = dict.fromkeys(each for result in reversed(self._history) for each in result.match.players)
        return [index for index in players or self._starts if isinstance(index, int)][:_MEMBERS]

    async def fill(self, progress: Progress | None = None) -> None:
        """Loads the history, and sets the channel up for a visitor on the day after it."""
        end = self._now
        if self._is_generated:
            self._now = self._history[0].match.at
        self.ladder = await create(
            self.client.app, self._actor(self.moderator), ladders.DEFAULT_NAME, RULES.settings
        )
        # Any chart will do to start the worker, which then loads while the history does.
        warm_up = RankChart("", "", (self._today,), (RankLine("Topseed", (1,)),))
        warming = asyncio.create_task(self.client.studio.draw(warm_up))
        if self._is_generated:
            await self._play_past_seasons()
        self._now = end
        await self._add(self._history, progress)
        await warming
        self._history = []
        await self._close_day()
        if self._is_generated:
            reporter, opponent = self.members[6:8]
            await reporter.slash(self.channel, "report", opponent=opponent, result="win", score="3-2")
        player, rival = (discord.utils.escape_markdown(member.name) for member in self.members[:2])
        await self.client.guide(self.channel.id, _WELCOME.format(player=player, rival=rival))

    def _actor(self, member: simcord.MemberActor) -> Actor:
        is_manager = member is self.moderator
        return Actor(
            self.guild.id, member.id, member.name, is_manager=is_manager, channels=(self.channel.id,)
        )

    async def _play_past_seasons(self) -> None:
        """Takes the finished seasons out of the history, and has the last one's winners announced."""
        calendar = RULES.calendar
        seasons = groupby(self._history, lambda result: calendar.season(calendar.day(result.match.at)))
        *finished, self._history = (list(results) for _, results in seasons)
        for *imported, last in finished:
            self._now = last.match.at
            await self._add(imported)
            # A season of imported games alone has no winners.
            await self._report(last.match)
        await self._close_day()

    async def _report(self, duel: Match) -> None:
        won, lost = sorted(duel.sides, key=lambda side: side.place)
        winner, loser = (cast(int, side.players[0]) for side in (won, lost))
        told = Report(Duel(self._people[loser], "win", f"{won.score}-{lost.score}"))
        reported = await reports.report(self.client.app, self._actor(self.members[winner]), None, told)
        await decisions.confirm(
            self.client.app, self._actor(self.moderator), self.ladder.id, reported.card.row.number
        )

    async def _add(self, results: list[Result], progress: Progress | None = None) -> None:
        app = self.client.app
        target = await importing.target(app, self.guild.id, ladders.DEFAULT_NAME)
        plan = await importing.plan(app, target, Results(self._people, results, self._starts))
        await importing.carry_out(app, plan, "demo", progress)

    async def _close_day(self) -> None:
        self._now = RULES.calendar.instant(self._today + 1)
        await self.client.tick()
        self._now = RULES.calendar.instant(self._today, _VISITING_TIME)

    async def _pass_night(self) -> str:
        games = season.evening(self._today) if self._is_generated else []
        if games:
            self._now = games[-1].match.at
            await self._add(games)
        messages = len(self.channel.history())
        await self._close_day()
        today = moment(self._now)
        news = [f"☀️ It is now **{today:%A} {today.day} {today:%B %Y}**."]
        if games:
            news.append(f"The others played {len(games)} games last night.")
        if len(self.channel.history()) == messages:
            news.append("No new board was due here, so none was posted.")
        return " ".join(news)


@asynccontextmanager
async def simulated(results: Results | None = None) -> AsyncIterator[DemoServer]:
    """A server with its members, and as yet no ladder."""
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(prefix="topseed-demo-"))
        server = DemoServer(Path(folder, "topseed.db"), results)
        stack.push_async_callback(server.client.release)
        stack.push_async_callback(server.env.shutdown)
        await server.start()
        yield server
