"""A ladder driven through the services, for tests that need many steps."""

import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from bot.files.results import Person
from bot.ladder.board import standings_after
from bot.ladder.replay import Replay
from bot.services import ladders, roster
from bot.services.app import Actor, opened
from bot.services.managing.settings import create
from bot.services.rankings import tables
from bot.services.reporting import decisions, reports
from bot.services.reporting.reports import Duel, Report
from bot.services.transfer import exporting
from tests.server import Clock

MOD = Actor(1, 999, "Mod", is_manager=True, channels=(5,))
PLAYERS = [Actor(1, index + 1, name, is_manager=True) for index, name in enumerate("ABCDE")]


class Club:
    def __init__(self, app, clock, ladder):
        self.app, self.clock, self.id = app, clock, ladder.id

    async def ladder(self):
        return await ladders.find(self.app, 1, "main")

    async def report(self, one, other, result="win", played=None):
        me, them = PLAYERS[one], PLAYERS[other]
        told = Report(Duel(Person(them.name, them.id), result, None), played)
        reported = await reports.report(self.app, me, "main", told)
        if reported.rematch:
            reported = await reports.report_rematch(self.app, me, self.id, reported.rematch)
        return reported.card.row.number

    async def confirm(self, number):
        await decisions.confirm(self.app, MOD, self.id, number)

    async def play(self, one, other, result="win", played=None):
        await self.confirm(await self.report(one, other, result, played))

    async def player_id(self, actor):
        return (await roster.look_up(self.app, await self.ladder(), Person(actor.name, actor.id))).id

    async def stored(self, scope, day):
        async with self.app.db.read() as tx:
            return list(
                (
                    await tables.ranking(self.app, tx, await ladders.load(self.app, tx, self.id), scope, day)
                ).rows
            )

    async def fresh(self, scope, day):
        """The board from the exported matches alone, with no database."""
        people, matches = await exporting.confirmed(self.app, self.id)
        names = {player: person.name for player, person in people.items()}
        replay = Replay((await self.ladder()).rules, (scope,))
        return list(standings_after(replay, [match for _, match in matches], names, day)[1])


@asynccontextmanager
async def club(settings, start="2026-04-06T10:00Z"):
    clock = Clock(start)
    with tempfile.TemporaryDirectory() as folder:
        async with opened(Path(folder) / "club.db", clock) as app:
            async with app.db._writer._queue[0].execute("PRAGMA synchronous = OFF"):
                pass
            yield Club(app, clock, await create(app, MOD, "main", settings))
