"""The examples of the rules, to the digits shown, and what every system has to keep."""

from math import isfinite, sqrt
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.ladder.matches import Match, Side
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from bot.ladder.systems.glicko2 import SCALE, SCORING
from bot.ladder.systems.table import SYSTEMS

DAY = 86_400
# A Monday, at noon.
MONDAY = 1767614400


def system(name, ratings=None, **settings):
    made = Rulebook(Settings(system=name, **settings)).system()
    made.skills = {player: made.seeded(rating, MONDAY) for player, rating in (ratings or {}).items()}
    return made


def game(*sides, places=None, scores=None, at=MONDAY, **details):
    places, scores = places or range(1, len(sides) + 1), scores or [None] * len(sides)
    return Match(
        at,
        tuple(Side(tuple(side), *rest) for side, *rest in zip(sides, places, scores, strict=True)),
        **details,
    )


def changes(made, match):
    before = {player: made.skill_of(player, match.at)[0] for player in match.players}
    made.rate(match)
    return {player: made.skills[player][0] - rating for player, rating in before.items()}


def glicko(players, **settings):
    made = system("glicko2", **settings)
    for player, (rating, deviation) in players.items():
        made.skills[player] = made._opened(rating, deviation / SCALE, 0.06, made._period(MONDAY))
    return made


def test_glickmans_example():
    made = glicko({"P": (1500, 200), "A": (1400, 30), "B": (1550, 100), "C": (1700, 300)}, tau=0.5)
    for sides in ("PA", "BP", "CP"):
        made.rate(game(*sides))
    rating, _, deviation, volatility = made.read(made.skills["P"], MONDAY)
    assert (round(rating, 2), round(deviation, 2), round(volatility, 6)) == (1464.05, 151.52, 0.059996)


def test_glicko_intervals_after_one_period_of_newcomers():
    made = system("glicko2")
    for sides in ("AB", "AC", "AD", "CB", "DC"):
        made.rate(game(*sides))
    made.rate(game("B", "D", places=(1, 1)))
    intervals = {
        player: tuple(map(round, made.read(skill, MONDAY).interval)) for player, skill in made.skills.items()
    }
    assert intervals == {"A": (1353, 2246), "D": (1054, 1946), "C": (954, 1846), "B": (854, 1747)}


@pytest.mark.parametrize(
    ("period", "days", "sat_out"),
    [
        ("day", 0, 0),
        ("day", 3, 3),
        ("week", 6, 0),
        ("week", 14, 2),
        ("month", 26, 0),
        ("month", 27, 1),
        ("season", 200, 2),
        ("day", 9999, 9999),
    ],
)
def test_each_period_sat_out_widens_the_deviation_to_at_most_350(period, days, sat_out):
    made = system("glicko2", period=period)
    made.rate(game("A", "B"))
    _, _, deviation, volatility = made.read(made.skills["A"], MONDAY)
    expected = min(350, sqrt(deviation**2 + sat_out * (volatility * SCALE) ** 2))
    assert made.read(made.skills["A"], MONDAY + days * DAY).deviation == pytest.approx(expected)


def test_a_later_period_starts_from_the_last_ones_close_widened():
    made = system("glicko2")
    made.rate(game("A", "B"))
    closed = {player: made.read(skill, MONDAY + 4 * DAY) for player, skill in made.skills.items()}
    fresh = glicko({player: (each.rating, each.deviation) for player, each in closed.items()})
    assert changes(made, game("B", "A", at=MONDAY + 5 * DAY)) == pytest.approx(
        changes(fresh, game("B", "A")), abs=1e-3
    )


def test_with_a_period_for_each_match_others_matches_are_sat_out():
    by_match, by_day = system("glicko2", period="match"), system("glicko2")
    for day, sides in enumerate(("AB", "CD", "CD", "BA")):
        by_match.rate(game(*sides))
        by_day.rate(game(*sides, at=MONDAY + day * DAY))
    assert by_match.read(by_match.skills["C"], MONDAY) == by_day.read(by_day.skills["C"], MONDAY + 3 * DAY)
    assert by_match.skills["A"][:3] == by_day.skills["A"][:3]


def test_a_team_players_opponent_is_the_gap_between_the_means():
    teams = glicko({"A": (1700, 80), "B": (1300, 200), "C": (1500, 30), "D": (1700, 40)})
    alone = glicko({"A": (1700, 80), "X": (1800, sqrt((30**2 + 40**2) / 2))})
    assert changes(teams, game("AB", "CD"))["A"] == pytest.approx(changes(alone, game("A", "X"))["A"])


def test_a_match_of_several_sides_is_a_game_between_each_pair():
    field, pairs = system("glicko2"), system("glicko2")
    field.rate(game("A", "B", "C"))
    for sides in ("AB", "AC", "BC"):
        pairs.rate(game(*sides))
    assert [field.skills[player] for player in "ABC"] == [
        pytest.approx(pairs.skills[player]) for player in "ABC"
    ]


def test_scoring_by_points():
    assert [SCORING["points"](*scores) for scores in ((2, 1), (7, 0), (0, 0), (3, -1))] == [
        pytest.approx(0.75),
        1,
        0.5,
        None,
    ]
    whole = changes(system("glicko2"), game("A", "B"))["A"]
    for scores, order, share in (
        ((2, 1), "high", 0.5),
        ((1, 2), "low", 0.5),
        ((3, -1), "high", 1),
        ((3, None), "high", 1),
    ):
        made = system("glicko2", scoring="points", score_order=order)
        assert changes(made, game("A", "B", scores=scores))["A"] == pytest.approx(share * whole, abs=0.01)


def test_elo_338_ahead_at_value_8():
    for places, gain in (((1, 2), 1.0002), ((2, 1), -6.9998), ((1, 1), -2.9998)):
        moved = changes(system("elo", {"A": 1938}), game("A", "B", places=places, event_value=8))
        assert moved == pytest.approx({"A": gain, "B": -gain}, abs=1e-9)


def test_elo_for_teams_fields_and_a_bonus():
    assert changes(system("elo", {"A": 1700, "B": 1500}, win_bonus=5), game("AB", "C")) == {
        "A": 21,
        "B": 21,
        "C": -16,
    }
    assert changes(system("elo", event_value=16), game("A", "B", "C")) == {"A": 8, "B": 0, "C": -8}


def combat(*sides, mode, places=None, target=None, ratings=None):
    """Each side is a list of kills and deaths; players are numbered across the sides."""
    numbers = iter(range(99))
    built = [
        Side(tuple(next(numbers) for _ in frags), place, frags=tuple(frags))
        for frags, place in zip(sides, places or range(1, 99), strict=False)
    ]
    moved = changes(system("zone", ratings), Match(MONDAY, tuple(built), mode=mode, target=target))
    return [round(moved[side.players[0]], 2) for side in built]


def four(kills, deaths=0):
    return [(kills, deaths), (0, 0), (0, 0), (0, 0)]


def test_zone_free_for_all():
    assert combat([(15, 0)], [(15, 30)], [(45, 0)], [(0, 0)], [(0, 99)], mode="free_for_all") == [
        16,
        -16,
        32,
        0,
        -32,
    ]


def test_zone_first_to():
    assert combat([(10, 4)], [(4, 10)], mode="first_to") == [16, -16]
    assert combat([(18, 0)], *[[(3, 5)]] * 7, mode="first_to") == [16] + [-16] * 7
    assert combat(four(28), four(9), mode="first_to") == [15.98, -15.98]
    assert combat([(5, 0)], [(0, 5)], mode="first_to", target=10) == [8, -16]
    assert combat([(0, 0)], [(0, 0)], mode="first_to") == [1, -1]


def test_zone_last_alive():
    assert combat([(1, 5)], [(0, 1)], mode="last_alive") == [4, -4]
    for count, half in ((0, 16), (1, 12), (3, 4)):
        assert combat(four(4, count), four(count, 4), mode="last_alive") == [half, -half]


def test_zone_pays_by_the_gap_in_rating():
    assert combat([(10, 0)], [(0, 10)], mode="first_to", ratings={1: 1800}) == [24, -24]
    assert combat([(10, 0)], [(0, 10)], mode="first_to", ratings={0: 2500}) == [1, -1]
    assert combat([(10, 0)], [(10, 0)], mode="first_to", places=(1, 1), ratings={1: 1700}) == [4, -4]


@st.composite
def matches(draw):
    players, sides = draw(st.permutations("ABCDEF")), []
    for size in draw(st.lists(st.integers(1, 2), min_size=2, max_size=3)):
        team, players = tuple(players[:size]), players[size:]
        frags = draw(st.tuples(*[st.tuples(st.integers(0, 60), st.integers(0, 60))] * size) | st.just(()))
        sides.append(Side(team, draw(st.integers(1, 3)), draw(st.none() | st.integers(-3, 9)), frags=frags))
    return Match(
        draw(st.integers(0, 5)) * DAY // 2,
        tuple(sides),
        mode=draw(st.sampled_from([None, "last_alive", "free_for_all"])),
    )


@pytest.mark.parametrize("name", SYSTEMS)
@given(history=st.lists(matches(), min_size=1, max_size=6))
def test_every_system_explains_its_changes_and_resumes_exactly(name, history):
    made = system(name, scoring="points", win_bonus=3)
    for match in sorted(history, key=lambda match: match.at):
        resumed = system(name, scoring="points", win_bonus=3)
        resumed.shared = made.shared
        resumed.skills = {
            player: tuple(made.skills[player]) for player in match.players if player in made.skills
        }
        flipped = made.odds(match._replace(sides=match.sides[::-1]))
        assert sorted(made.odds(match)) == pytest.approx(sorted(1 - chance for chance in flipped))
        moved, parts = changes(made, match), resumed.explain(match)
        for player, change in moved.items():
            assert sum(part.points for part in parts[player]) == pytest.approx(change, abs=1e-6)
            assert resumed.skills[player] == made.skills[player]
            assert len(made.skills[player]) == made.width
            assert name != "zone" or abs(change) <= 32 + 1e-9


@pytest.mark.parametrize("name", SYSTEMS)
def test_no_run_of_upsets_breaks_a_system(name):
    made = system(name, {"A": 9000, "B": -9000}, tau=10, volatility=1)
    for day in range(60):
        for _ in range(20):
            made.rate(game(*("AB" if day % 2 else "BA"), at=MONDAY + day * DAY))
    assert all(isfinite(number) for skill in made.skills.values() for number in skill)


def test_glicko_stays_sane_in_large_races_with_many_retirements():
    made, random = system("glicko2"), Random(1)
    for day in range(150):
        order = sorted(range(22), key=lambda car: (random.random() < 0.4, car + random.gauss(0, 2)))
        made.rate(game(*([car] for car in order), at=MONDAY + 14 * day * DAY))
    assert all(500 < skill[0] < 2500 for skill in made.skills.values())
