"""A bot that keeps boards in memory shows what one that has just started does."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from bot.files.results import Person, Result, Results
from bot.ladder.matches import Match, Side
from bot.ladder.refusal import Refusal
from bot.ladder.settings import Settings
from bot.services import ladders, leave, privacy, roster
from bot.services.app import Actor, opened
from bot.services.ledger.changes import commit
from bot.services.managing import settings as ladder_settings
from bot.services.moderation import corrections, match_changes, player_changes
from bot.services.rankings import boards, tables, trails
from bot.services.transfer import import_undo, importing
from db import ladders as ladder_rows
from tests.services.club import MOD, PLAYERS, club

DAY = 86_400
SETTINGS = [
    ("decay_skips_quiet_days", "on"),
    ("decay_grace_days", "1"),
    ("timezone", "Tokyo"),
    ("system", "elo"),
]


async def bring(app, people, games):
    """Games are a winner, a loser and a time."""
    results = [
        Result(str(at), ("1", "2"), Match(at, (Side((won,), 1), Side((lost,), 2))))
        for won, lost, at in sorted(games, key=lambda game: game[2])
    ]
    plan = await importing.plan(app, await importing.target(app, 1, None), Results(people, results))
    await importing.carry_out(app, plan, "results.csv")


async def look(app, ladder_id, scope, day):
    board = await boards.board(app, None, ladder_id, scope, day)
    rows = list(board.ranking.rows)
    return rows, list(board.before), await trails.trail(app, board, rows[::5], 12)


async def hold(ladder, who):
    """As a game in progress holds off decay for days that are over."""
    found, player = await ladder.ladder(), await ladder.player_id(who)
    today = found.calendar.day(ladder.app.now())

    async def edit(change):
        await change.tx.run(
            "INSERT INTO holds VALUES (?, NULL, ?, ?, ?)", (found.id, player, today - 9, today)
        )
        await ladder_rows.touch(change.tx, found.id)
        change.replay_from((found.calendar.instant(today - 9), 0))

    await commit(ladder.app, ladder.id, None, edit)


async def change(ladder, random):
    app, who = ladder.app, random.choice(PLAYERS)
    match random.randrange(12):
        case 0:
            ladder.clock.now += DAY
        case 1:
            await leave.away(app, who, ladder.id, random.randrange(4))
        case 2:
            await player_changes.suspend(
                app, MOD, ladder.id, Person(who.name, who.id), random.randrange(3), "x"
            )
        case 3:
            async with app.db.write() as tx:
                await roster.id_of(app, tx, await ladder.ladder(), replace(who, name=random.choice("XYZ")))
        case 4:
            async with app.db.write() as tx:
                await privacy.erase(app, tx, await ladder.ladder(), random.randrange(6, 31))
        case 5:
            proposed = await match_changes.void(app, MOD, ladder.id, random.randrange(60, 121), "x")
            await corrections.apply(app, MOD, ladder.id, proposed.id)
        case 6:
            proposed = await ladder_settings.request(app, MOD, ladder.id, *random.choice(SETTINGS))
            if proposed.proposal:
                await ladder_settings.apply(app, MOD, ladder.id, proposed.proposal)
        case 7:
            await hold(ladder, who)
        case _:
            await ladder.play(*random.sample(range(5), 2), played=f"{random.choice([0, 0, 1, 4])} days ago")


@pytest.mark.parametrize("seed", range(4))
async def test_boards_and_charts_that_were_kept_equal_fresh_ones(seed):
    random = Random(seed)
    async with club(Settings(divisions=bool(seed % 2), decay_freeze_days=0), "2026-03-27T10:00Z") as ladder:
        # Enough players that a game moves a table's rows, and does not have it made anew.
        people = [Person(each.name, each.id) for each in PLAYERS] + [Person(f"P{n}", n) for n in range(6, 31)]
        times = random.sample(range(ladder.app.now() - 14 * DAY, ladder.app.now()), 120)
        await bring(ladder.app, people, [(*sorted(random.sample(range(30), 2)), at) for at in times])
        for _ in range(60):
            with suppress(Refusal):
                await change(ladder, random)
            today = (await ladder.ladder()).calendar.day(ladder.app.now())
            asked = (
                ladder.id,
                random.choice(["season", "season", "year"]),
                today - random.choice([0, 1, 1, 3, 9]),
            )
            kept = await look(ladder.app, *asked)
            async with opened(ladder.app.db.path, ladder.clock) as fresh:
                assert kept == await look(fresh, *asked)
        _, _, (days, lines) = await look(ladder.app, ladder.id, "season", "daily")
        followed = (await boards.board(ladder.app, None, ladder.id, "season", "daily")).ranking.rows[::5]
        for index, day in enumerate(days):
            ranks = {row.player: row.rank for row in await ladder.stored("season", day)}
            assert [line.ranks[index] for line in lines] == [ranks.get(row.player) for row in followed]


async def test_a_chart_follows_decay_that_is_held_off_afterwards():
    async with club(Settings(system="elo", divisions=False), "2026-02-20T10:00Z") as ladder:
        await ladder.play(0, 1, played="12 days ago")

        async def ranks_of_the_winner():
            board = await boards.board(ladder.app, None, ladder.id, None, "daily")
            followed = [row for row in board.ranking.rows if row.name == "A"]
            return (await trails.trail(ladder.app, board, followed, 5)).lines[0].ranks

        assert await ranks_of_the_winner() == (1,) * 5
        await hold(ladder, PLAYERS[1])
        assert await ranks_of_the_winner() == (2,) * 5


async def names(ladder):
    return sorted(row.name for row in (await boards.live(ladder.app, ladder.id, "lifetime")).rows)


@pytest.mark.parametrize("looks_between", [False, True])
async def test_results_show_after_an_undone_imports_guests_are_deleted(monkeypatch, looks_between):
    async with club(Settings()) as ladder:
        await ladder.play(0, 1, played="2 days ago")
        await bring(
            ladder.app, [Person("Guest", None), Person("Other", None)], [(0, 1, ladder.app.now() - 9)]
        )
        assert await names(ladder) == ["A", "B", "Guest", "Other"]
        clear_some = import_undo.imports.clear_some

        async def after_a_look(*arguments):
            assert not looks_between or await names(ladder) == ["A", "B"]
            return await clear_some(*arguments)

        monkeypatch.setattr(import_undo.imports, "clear_some", after_a_look)
        await import_undo.undo(ladder.app, MOD, ladder.id, 1)
        assert looks_between or await names(ladder) == ["A", "B"]
        await ladder.play(2, 3)
        await ladder.play(0, 1)
        assert await names(ladder) == ["A", "B", "C", "D"]


async def test_a_board_from_a_transaction_that_is_rolled_back_is_not_kept():
    async with club(Settings()) as ladder:
        await ladder.play(0, 1)
        app, found = ladder.app, await ladder.ladder()
        with suppress(Refusal):
            async with app.db.write() as tx:
                await roster.id_of(app, tx, found, Actor(1, 1, "Renamed"))
                await tables.ranking(app, tx, found, "lifetime", found.calendar.day(app.now()), app.now())
                raise Refusal
        await ladder.play(2, 3)
        assert await names(ladder) == ["A", "B", "C", "D"]


async def test_an_older_snapshot_sees_its_own_board_and_spoils_none():
    async with club(Settings()) as ladder:
        await ladder.play(0, 1)
        app = ladder.app
        async with app.db.read_at_length() as tx:
            found = await ladders.load(app, tx, ladder.id)
            today = found.calendar.day(app.now())
            await ladder.play(2, 3)
            assert await names(ladder) == ["A", "B", "C", "D"]
            old = await tables.ranking(app, tx, found, "lifetime", today, app.now())
            assert [row.name for row in old.rows] == ["A", "B"]
            assert not (await tables.ranking(app, tx, found, "lifetime", today - 1)).rows
        assert await names(ladder) == ["A", "B", "C", "D"]
        assert await ladder.stored("lifetime", today - 1) == []
