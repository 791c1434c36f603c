"""Whatever is done to a ladder, in whatever order, it ends as a fresh replay of a plain model's log."""

import asyncio
from contextlib import AsyncExitStack, suppress

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from bot.files.results import Person
from bot.ladder.board import Place, Vantage, standings
from bot.ladder.calendar import NOON
from bot.ladder.matches import Match, Side
from bot.ladder.refusal import Refusal
from bot.ladder.replay import Replay
from bot.ladder.settings import Settings
from bot.ladder.systems.table import SYSTEMS
from bot.services import leave
from bot.services.app import opened
from bot.services.ledger import changes, checking, log, upkeep
from bot.services.ledger.previews import Move
from bot.services.managing import settings as ladder_settings
from bot.services.moderation import corrections, match_changes, player_changes
from bot.services.moderation.match_changes import Edits
from bot.services.rankings import boards
from bot.services.reporting.reports import Group
from tests.services.club import MOD, PLAYERS, club

pairs = st.permutations(range(4)).map(lambda order: order[:2])
days_ago = st.sampled_from([0, 1, 2, 5, 9, 40])
any_match = st.integers(0, 99)
SETTINGS = [
    ("system", "bayes"),
    ("system", "glicko2"),
    ("period", "match"),
    ("divisions", "on"),
    ("seasons", "off"),
    ("seasons", "monthly"),
    ("carry_over", "0.5"),
    ("decay_skips_quiet_days", "on"),
    ("repeat_limit", "1"),
    ("timezone", "Tokyo"),
    ("decay_grace_days", "1"),
]


def person(index):
    return Person(PLAYERS[index].name, PLAYERS[index].id)


class Ladder(RuleBasedStateMachine):
    """The model is a dict of number to [time, winner, loser or points, status], and who was merged into whom."""

    system = "bayes"

    def __init__(self):
        super().__init__()
        self.runner, self.stack = asyncio.Runner(), AsyncExitStack()
        self.run = self.runner.run
        self.club = self.run(
            self.stack.enter_async_context(
                club(Settings(system=self.system, divisions=False), "2026-03-20T13:00Z")
            )
        )
        self.entries, self.is_now = {}, list(range(4))

    def apply(self, proposing):
        proposed = self.run(proposing)
        before = {scope: self.places(scope) for scope in proposed.preview}
        numbers = self.run(corrections.apply(self.club.app, MOD, self.club.id, proposed.id)).numbers
        for scope, moves in proposed.preview.items():
            old, new = before[scope], self.places(scope)
            made = {player: (old.get(player), new.get(player)) for player in old | new}
            assert {move.player: (move.before, move.after) for move in moves.listed} == {
                player: places for player, places in made.items() if Move("", player, *places).shows
            }
        return numbers[0] if numbers else None

    def places(self, scope):
        rows = self.run(boards.live(self.club.app, self.club.id, scope)).rows
        return {row.player: Place(row.rank, row.points, row.progress) for row in rows}

    def time(self, ago):
        calendar, now = self.run(self.club.ladder()).calendar, self.club.app.now()
        return calendar.instant(calendar.day(now) - ago, NOON) if ago else now

    def pick(self, index, *statuses):
        numbers = [number for number, entry in self.entries.items() if entry[3] in statuses]
        return numbers[index % len(numbers)] if numbers else None

    @initialize()
    def everyone_has_played(self):
        for pair in ((0, 1), (2, 3), (0, 2)):
            self.report(pair, 3, confirm=True)

    @rule(pair=pairs, ago=days_ago, confirm=st.booleans())
    def report(self, pair, ago, confirm):
        winner, loser = (self.is_now[each] for each in pair)
        if winner != loser:
            number = self.run(self.club.report(*pair, "win", f"{ago} days ago"))
            self.entries[number] = [self.time(ago), winner, loser, "pending"]
            if confirm:
                self.confirm(-1)

    @rule(index=any_match)
    def confirm(self, index):
        if number := self.pick(index, "pending"):
            self.run(self.club.confirm(number))
            self.entries[number][3] = "confirmed"

    @rule(index=any_match, pair=pairs, ago=days_ago)
    def edit(self, index, pair, ago):
        number, (winner, loser) = (
            self.pick(index, "confirmed", "pending"),
            (self.is_now[each] for each in pair),
        )
        if number and winner != loser and isinstance(self.entries[number][2], int):
            edited = [self.time(ago), winner, loser, "confirmed"]
            if edited[:3] != self.entries[number][:3]:
                edits = Edits(
                    Group(", ".join(f"<@{PLAYERS[each].id}>" for each in pair), {}), f"{ago} days ago"
                )
                self.apply(match_changes.edit(self.club.app, MOD, self.club.id, number, edits, "x"))
                self.entries[number] = edited

    @rule(index=any_match, restore=st.booleans())
    def void_or_restore(self, index, restore):
        if number := self.pick(index, "voided" if restore else "confirmed"):
            self.apply(match_changes.void(self.club.app, MOD, self.club.id, number, "x", restore=restore))
            self.entries[number][3] = "confirmed" if restore else "voided"

    @precondition(lambda self: len(set(self.is_now)) > 2)
    @rule(pair=pairs)
    def merge(self, pair):
        source, target = (self.is_now[each] for each in pair)
        if source != target:
            self.apply(player_changes.merge(self.club.app, MOD, self.club.id, *map(person, pair), "x"))
            self.is_now = [target if each == source else each for each in self.is_now]
            for entry in self.entries.values():
                entry[1:3] = [
                    target if each == source and isinstance(each, int) else each for each in entry[1:3]
                ]
                if entry[1] == entry[2]:
                    entry[3] = "gone"

    @rule(who=st.integers(0, 3), points=st.sampled_from([-40.5, 25.5]))
    def adjust(self, who, points):
        number = self.apply(
            player_changes.adjust(self.club.app, MOD, self.club.id, person(who), points, None, "x")
        )
        self.entries[number] = [self.club.app.now(), self.is_now[who], points, "confirmed"]

    @rule(who=st.integers(0, 3), start=st.sampled_from([900.0, 1800.0]))
    def start(self, who, start):
        self.apply(player_changes.adjust(self.club.app, MOD, self.club.id, person(who), None, start, "x"))

    @rule(who=st.integers(0, 3), days=st.integers(0, 6))
    def away(self, who, days):
        with suppress(Refusal):
            self.run(leave.away(self.club.app, PLAYERS[who], self.club.id, days))

    @rule(change=st.sampled_from(SETTINGS))
    def set(self, change):
        if proposal := self.run(ladder_settings.request(self.club.app, MOD, self.club.id, *change)).proposal:
            self.run(ladder_settings.apply(self.club.app, MOD, self.club.id, proposal))

    @rule(days=st.sampled_from([1, 3, 8]), restart=st.booleans())
    def days_pass(self, days, restart):
        self.club.clock.now += days * 86_400
        self.run(upkeep.sweep(self.club.app, self.club.app.now()))
        if restart:
            self.club.app = self.run(
                self.stack.enter_async_context(opened(self.club.app.db.path, self.club.clock))
            )
        self.compare()

    def compare(self):
        ladder = self.run(self.club.ladder())
        today = ladder.calendar.day(self.club.app.now())
        ids = [self.run(self.club.player_id(PLAYERS[index])) for index in range(4)]
        for scope in ladder.settings.scopes:
            replay, careers = Replay(ladder.rules, (scope,)), {}
            for _, (at, who, other, status) in sorted(
                self.entries.items(), key=lambda item: (item[1][0], item[0])
            ):
                if status == "confirmed" and isinstance(other, float):
                    replay.adjust(at, ids[who], other)
                    careers[who] = replay.career(ids[who])
                elif status == "confirmed" and replay.play(
                    Match(at, (Side((ids[who],), 1), Side((ids[other],), 2)))
                ):
                    careers |= {each: replay.career(ids[each]) for each in (who, other)}
            expected = standings(
                Vantage(replay, scope, today),
                [(ids[who], PLAYERS[who].name, career) for who, career in careers.items()],
            )
            assert self.run(self.club.stored(scope, today)) == list(expected)

    def teardown(self):
        try:
            if self.entries:
                self.compare()
            assert self.run(checking.check(self.club.app))[0][1] == []
        finally:
            self.run(self.stack.aclose())
            self.runner.close()


@pytest.mark.parametrize(("system", "short_replay"), list(zip(SYSTEMS, (5000, 8, 8, 5000), strict=True)))
def test_any_history_ends_equal_to_a_fresh_replay(system, short_replay, monkeypatch):
    monkeypatch.setattr(changes, "SHORT_REPLAY", short_replay)
    monkeypatch.setattr(log, "CHUNK", short_replay // 2)
    monkeypatch.setattr(Ladder, "system", system)
    run_state_machine_as_test(
        Ladder,
        settings=settings(max_examples=12, stateful_step_count=25, suppress_health_check=list(HealthCheck)),
    )
