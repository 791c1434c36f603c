import asyncio
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.ladder.settings import Settings
from bot.services import aside
from bot.services.ledger import changes, checking, log, upkeep
from bot.services.managing import settings as ladder_settings
from bot.services.rankings import boards, trails
from tests.services.club import MOD, club

TODAY = date(2026, 4, 6).toordinal()

games = st.lists(
    st.tuples(
        st.permutations(range(4)),
        st.sampled_from(["win", "loss", "draw", "abandoned"]),
        st.sampled_from([0, 1, 3, 6, 7, 20, 100]),
    ),
    min_size=4,
    max_size=10,
)
rules = st.builds(
    Settings,
    seasons=st.sampled_from(["quarterly", "off"]),
    divisions=st.booleans(),
    carry_over=st.sampled_from([0.0, 0.5]),
    decay_skips_quiet_days=st.booleans(),
    decay_freeze_days=st.just(0),
)


@settings(max_examples=30)
@given(games, rules, st.randoms(use_true_random=False), st.booleans())
def test_confirming_in_any_order_gives_the_standings_of_a_fresh_replay(games, rules, random, is_long):
    async def run():
        async with club(rules) as ladder:
            numbers = [await ladder.report(*who[:2], result, f"{ago} days ago") for who, result, ago in games]
            random.shuffle(numbers)
            for number in numbers:
                await ladder.confirm(number)
                # Fills the cache, which the next confirmation has to outdate.
                await ladder.stored("lifetime", TODAY)
            for scope in rules.scopes:
                for day in (TODAY - 7, TODAY - 2, TODAY):
                    assert await ladder.stored(scope, day) == await ladder.fresh(scope, day)
            assert (await checking.check(ladder.app))[0][1] == []

            board = await boards.board(ladder.app, None, ladder.id, None, "daily")
            days, lines = await trails.trail(ladder.app, board, board.ranking.rows[:2])
            for index, day in enumerate(days):
                ranks = {row.name: row.rank for row in await ladder.stored(rules.main_scope, day)}
                assert [line.ranks[index] for line in lines] == [ranks.get(line.name) for line in lines]

    with pytest.MonkeyPatch.context() as patch:
        if is_long:
            patch.setattr(changes, "SHORT_REPLAY", 6)
            patch.setattr(log, "CHUNK", 3)
        asyncio.run(run())


async def rows_of_history(ladder):
    async with ladder.app.db.read() as tx:
        return await tx.value("SELECT count(*) FROM history")


@pytest.mark.usefixtures("tiny_chunks")
@pytest.mark.parametrize("meanwhile", [None, "20 days ago"])
async def test_a_long_replay_catches_up_with_what_was_confirmed_meanwhile(monkeypatch, meanwhile):
    async with club(Settings()) as ladder:
        for ago in range(9, 0, -1):
            await ladder.play(ago % 3, 3, played=f"{ago} days ago")
        old, new = (
            await ladder.report(0, 1, played="30 days ago"),
            await ladder.report(2, 4, played=meanwhile),
        )
        before, others, build = await ladder.stored("lifetime", TODAY), [], changes._build

        async def interrupted(*arguments):
            await build(*arguments)
            if not others:
                assert await ladder.stored("lifetime", TODAY) == before
                others.append(asyncio.create_task(ladder.confirm(new)))
                await asyncio.wait(others, timeout=0.1)

        monkeypatch.setattr(changes, "_build", interrupted)
        await ladder.confirm(old)
        await others[0]
        rows = await ladder.stored("lifetime", TODAY)
        assert rows == await ladder.fresh("lifetime", TODAY)
        assert sum(row.form.games for row in rows) == 22
        await upkeep.sweep(ladder.app, ladder.app.now())
        assert await rows_of_history(ladder) == 22


@pytest.mark.usefixtures("tiny_chunks")
async def test_a_long_replay_that_is_cut_off_changes_nothing(monkeypatch):
    async with club(Settings()) as ladder:
        for _ in range(8):
            await ladder.play(0, 1)
        before, build = await ladder.stored("season", TODAY + 9), changes._build

        async def cut_off(*arguments):
            await build(*arguments)
            raise asyncio.CancelledError

        proposed = await ladder_settings.request(ladder.app, MOD, ladder.id, "divisions", "off")
        with monkeypatch.context() as patch:
            patch.setattr(changes, "_build", cut_off)
            with pytest.raises(asyncio.CancelledError):
                await ladder_settings.apply(ladder.app, MOD, ladder.id, proposed.proposal)
        await upkeep.sweep(ladder.app, ladder.app.now())
        assert await ladder.stored("season", TODAY + 9) == before
        assert await rows_of_history(ladder) == 16

        await ladder_settings.apply(ladder.app, MOD, ladder.id, proposed.proposal)
        assert [row.decay for row in await ladder.stored("season", TODAY + 9)] == [280, 280]


async def test_a_replay_in_a_worker_process_gives_the_same_figures(monkeypatch):
    async with club(Settings(timezone="Asia/Tokyo")) as ladder:
        for ago in range(5):
            await ladder.play(0, ago % 3 + 1, played=f"{ago} days ago")
        monkeypatch.setattr(changes, "SHORT_REPLAY", 6)
        monkeypatch.setattr(aside, "LONG_LOG", 0)
        generation = (await ladder.ladder()).generation
        await ladder.play(1, 2, played="9 days ago")
        assert (await ladder.ladder()).generation != generation
        assert await ladder.stored("year", TODAY) == await ladder.fresh("year", TODAY)
