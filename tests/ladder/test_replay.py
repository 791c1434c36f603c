from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.ladder.board import Vantage, standings, standings_after
from bot.ladder.calendar import NOON, Span
from bot.ladder.career import Career
from bot.ladder.matches import DRAW, LOSS, WIN, Match, Side, outcomes
from bot.ladder.replay import Replay
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from tests.ladder import reference

NAMES = {name: name for name in "ABCDE"}
CALENDAR = Rulebook(Settings()).calendar


def day(text):
    return date.fromisoformat(text).toordinal()


def game(on, *places, players="ABCDE"):
    return Match(
        CALENDAR.instant(on, NOON),
        tuple(Side((who,), place) for who, place in zip(players, places, strict=False)),
    )


def board(matches, scope, on, leave=None, **settings):
    replay = Replay(Rulebook(Settings(**settings), leave=leave or {}), (scope,))
    return {row.name: row for row in standings_after(replay, matches, NAMES, on)[1]}


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        ((1, 2), [WIN, LOSS]),
        ((1, 1), [DRAW, DRAW]),
        ((1, 2, 3), [WIN, DRAW, LOSS]),
        ((1, 1, 3), [WIN, WIN, LOSS]),
        ((4, 1, 2, 2), [LOSS, WIN, DRAW, DRAW]),
        ((1, 2, 2), [WIN, LOSS, LOSS]),
    ],
)
def test_a_side_wins_if_it_is_ahead_of_more_sides_than_it_is_behind(places, expected):
    assert list(outcomes(game(day("2026-01-01"), *places).sides)) == expected


def test_ten_straight_wins_make_a_master_and_nine_do_not():
    on = day("2026-01-05")
    assert [board([game(on, 1, 2)] * wins, "lifetime", on)["A"].division for wins in (1, 2, 5, 6, 9, 10)] == [
        "Bronze",
        "Silver",
        "Silver",
        "Gold",
        "Gold",
        "Master",
    ]


def test_a_master_is_ahead_of_anyone_else_whatever_the_points():
    on = day("2026-01-05")
    rows = board([game(on, 1, 2)] * 10 + [game(on, 2, 1, players="AC")] * 9, "season", on + 30)
    assert rows["A"].points < rows["C"].points
    assert (rows["A"].rank, rows["C"].rank, rows["A"].decay) == (1, 2, 280)


def test_equal_points_share_a_rank():
    on = day("2026-01-05")
    teams = Match(CALENDAR.instant(on), (Side(("B", "A"), 1), Side(("C", "D"), 2)))
    assert [(row.name, row.rank) for row in board([teams], "lifetime", on).values()] == [
        ("A", 1),
        ("B", 1),
        ("C", 3),
        ("D", 3),
    ]


@pytest.mark.parametrize(("scope", "kept"), [("lifetime", 3), ("year", 2), ("season", 1)])
def test_each_scope_is_a_fresh_ladder_of_its_own_matches(scope, kept):
    matches = [game(day("2025-12-31"), 1, 2), game(day("2026-03-31"), 2, 1, 3), game(day("2026-04-01"), 1, 2)]
    on = day("2026-04-01")
    alone = board(matches[-kept:], "lifetime", on)
    assert {name: row.form for name, row in board(matches, scope, on).items()} == {
        name: row.form for name, row in alone.items()
    }


def test_only_the_main_board_has_decay():
    on, matches = day("2026-01-20"), [game(day("2026-01-05"), 1, 2)]
    assert [
        board(matches, scope, on, divisions=False)["A"].decay for scope in ("season", "year", "lifetime")
    ] == [280, 0, 0]
    assert board(matches, "lifetime", on, divisions=False, seasons="off")["A"].decay == 280


@pytest.mark.parametrize(("back", "share"), [("2026-04-02", 0.5), ("2026-07-02", 0.25)])
def test_each_reset_carries_over_its_share_with_a_newcomers_uncertainty(back, share):
    rules = Rulebook(Settings(carry_over=0.5))
    replay, at = Replay(rules, ("season",)), CALENDAR.instant(day(back))
    for _ in range(8):
        replay.play(game(day("2026-03-02"), 1, 2))
    earned, start = replay.career("A").form("season").rating, rules.system().start
    replay.turn_to(at)
    replay.admit(["A"], at)
    system = replay.tables["season"].system
    carried = system.read(system.skills["A"], at)
    assert carried.rating == pytest.approx(start + share * (earned - start))
    assert carried.deviation == system.read(system.seeded(start, at), at).deviation


@given(
    games=st.lists(
        st.tuples(
            st.integers(0, 70),
            st.permutations("ABC"),
            st.lists(st.integers(1, 3), min_size=2, max_size=3),
            st.integers(1, 6),
        ),
        min_size=1,
        max_size=14,
    ),
    settings=st.fixed_dictionaries(
        {
            "seasons": st.sampled_from(["quarterly", "monthly", "off"]),
            "divisions": st.booleans(),
            "decay_grace_days": st.integers(1, 5),
            "decay_first_step": st.sampled_from([25, 70, 100]),
            "decay_step_drop": st.sampled_from([0, 10]),
            "decay_freeze_days": st.integers(0, 9),
            "decay_skips_quiet_days": st.booleans(),
        }
    ),
    away=st.tuples(st.integers(0, 70), st.integers(0, 12)),
    later=st.integers(0, 12),
)
def test_divisions_and_decay_equal_a_day_by_day_working(games, settings, away, later):
    first, by_day = day("2026-02-10"), {}
    for offset, players, places, times in sorted(games):
        by_day.setdefault(first + offset, []).extend([game(first + offset, *places, players=players)] * times)
    on, leave = max(by_day) + later, Span(first + away[0], first + sum(away))
    matches = [match for today in by_day.values() for match in today]
    rows = board(matches, Settings(**settings).main_scope, on, {"A": (leave,)}, **settings)
    expected = reference.close_of(Settings(**settings), by_day, on, {"A": range(leave.first, leave.last + 1)})
    assert {name: (row.division, row.decay) for name, row in rows.items()} == expected


@given(
    st.dictionaries(st.integers(0, 59), st.none() | st.integers(1598, 1602), max_size=12),
    st.sets(st.integers(0, 3)),
)
def test_updating_a_board_equals_ranking_it_afresh(changes, hidden):
    on = day("2026-01-05")
    replay = Replay(Rulebook(Settings(system="elo")), ("lifetime",))

    def table(ratings, hidden):
        careers = [
            (
                player,
                f"P{player}",
                Career(on, on, 12 * (player % 2), 0, ("lifetime",), (1, 0, 0, 1, 0, rating)),
            )
            for player, rating in ratings.items()
            if rating
        ]
        return standings(Vantage(replay, "lifetime", on, hidden=frozenset(hidden)), careers)

    ratings = {player: 1598 + player % 5 for player in range(55)}
    old, fresh = table(ratings, {0}), table(ratings | changes, hidden)
    assert list(old.updated(fresh.judge, fresh.records, changes)) == list(fresh)
    assert list(old) == list(table(ratings, {0}))


def test_ratings_that_differ_only_by_rounding_share_a_rank():
    on = day("2026-01-05")
    vantage = Vantage(Replay(Rulebook(Settings(system="elo")), ("lifetime",)), "lifetime", on)
    ratings = {"A": 1600 + 0.1 + 0.1, "B": 1600 + 0.2, "C": 1600.1999}
    assert ratings["A"] != ratings["B"]
    careers = [
        (name, name, Career(on, on, 12, 0, ("lifetime",), (1, 0, 0, 1, 0, rating)))
        for name, rating in ratings.items()
    ]
    assert [(row.name, row.rank) for row in standings(vantage, careers)] == [("A", 1), ("B", 1), ("C", 3)]


@pytest.mark.parametrize(
    ("back", "rating"), [("2026-04-01", 1700), ("2026-06-30", 1700), ("2026-07-01", 1650)]
)
def test_a_reset_takes_its_share_on_the_first_day_of_the_season(back, rating):
    rules = Rulebook(Settings(system="elo", carry_over=0.5))
    assert rules.carried(1800, 1600, day("2026-03-31"), day(back)) == rating


def test_the_repeat_limit_counts_each_day_and_each_set_of_sides_apart():
    replay, on = Replay(Rulebook(Settings(repeat_limit=2))), day("2026-01-05")
    games = [(on, "AB"), (on, "BA"), (on, "AB"), (on, "AC"), (on + 1, "AB")]
    counted = [replay.play(game(when, 1, 2, players=players)) for when, players in games]
    assert counted == [True, True, False, True, True]


def test_leave_skips_its_first_day_its_last_and_no_other():
    first = day("2026-01-05")
    matches, leave = [game(first, 1, 2)], {"A": (Span(first + 2, first + 4),)}
    closes = [board(matches, "season", first + n, leave, divisions=False)["A"].decay for n in range(1, 7)]
    assert closes == [0, 0, 0, 0, 70, 130]
