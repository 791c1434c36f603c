"""The matchmaker and the formats, without Discord."""

from itertools import combinations
from random import Random
from statistics import fmean

import pytest

from bot.ladder import matchmaking
from bot.ladder.formats import Format
from bot.ladder.matchmaking import PATIENCE, Waiting, make_games
from bot.ladder.replay import Replay
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from tests.benchmarks.matchmaking import START, club, evening, first_come

DUEL = Format(2, 1)


def elo(ratings):
    """Each player is their own rating."""
    system = Replay(Rulebook(Settings(system="elo"))).tables["lifetime"].system
    system.skills = {rating: (rating,) for rating in ratings}
    return system


def games_of(ratings, shape=DUEL, seconds=0, patience=PATIENCE):
    queue = [Waiting(rating, seconds) for rating in ratings]
    return [sorted(map(sorted, sides)) for sides in make_games(queue, shape, elo(ratings), START, patience)]


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("1v1", ["1v1", "1 vs. 1", "Duel", "1-on-1", "ffa2"]),
        ("5v5", ["5V5", "5 versus 5", "5x5"]),
        ("ffa 4", ["ffa4", "FFA-4", "free-for-all of 4", "4 player FFA", "4p free for all", "1v1v1v1"]),
    ],
)
def test_formats_are_read_as_people_type_them(stored, typed):
    assert {str(Format.read(text)) for text in [*typed, stored]} == {stored}


@pytest.mark.parametrize(
    "text", ["", "4", "ffa", "ffa 1", "ffa 25", "0v0", "2v3", "2v2v2", "13v13", "v", "²v²"]
)
def test_other_formats_are_refused(text):
    with pytest.raises(ValueError):  # noqa: PT011
        Format.read(text)


def test_the_closest_are_paired_and_the_search_widens():
    assert games_of([1500, 1900, 1510, 1800]) == [[[1500], [1510]]]
    # 100 points are 64%.
    assert games_of([1900, 1800], seconds=120) == []
    assert games_of([1900, 1800], seconds=270) == [[[1800], [1900]]]
    assert games_of([3000, 100], seconds=PATIENCE - 1) == []
    assert games_of([3000, 100], seconds=PATIENCE) == [[[100], [3000]]]


def test_nobody_waits_for_a_closer_game_in_a_quiet_queue():
    assert games_of([3000, 100], patience=matchmaking.patience(DUEL, 11, 11)) == [[[100], [3000]]]
    assert games_of([3000, 100], patience=matchmaking.patience(DUEL, 12, 3)) == []


def test_groups_are_of_one_level_and_teams_are_even():
    ratings = [1000, 2000, 1010, 2010, 1020, 2020, 1030, 2030]
    assert games_of(ratings, Format(2, 2)) == [[[1000, 1030], [1010, 1020]], [[2000, 2030], [2010, 2020]]]
    assert games_of(ratings, Format(3, 1)) == [[[1000], [1010], [1020]], [[2000], [2010], [2020]]]


def test_recent_opponents_are_those_of_the_last_two_games():
    met = matchmaking.recent_opponents([{"a": 0, "b": 0, "c": 1}, {"a": 0, "d": 1}, {"a": 0, "e": 1}])
    assert (met["a"], met["e"]) == ({"c", "d"}, {"a"})


@pytest.mark.parametrize("system", ["bayes", "glicko2", "elo", "zone"])
def test_any_queue_gives_whole_games_and_serves_the_overdue_first(system):
    (_, rated), random = club(1, 30, system), Random(system)
    for _ in range(30):
        shape = random.choice([DUEL, Format(2, 2), Format(2, 3), Format(3, 1), Format(6, 1)])
        players = random.sample(range(40), random.randint(0, 25))
        waits = sorted((random.randrange(2 * PATIENCE) for _ in players), reverse=True)
        queue = [
            Waiting(*each, frozenset(random.sample(range(40), 3)))
            for each in zip(players, waits, strict=True)
        ]
        games = make_games(queue, shape, rated, START, PATIENCE)
        assert all(list(map(len, sides)) == [shape.side_size] * shape.sides for sides in games)
        seated = [{player for side in sides for player in side} for sides in games]
        assert all(len(game) == shape.players and game <= set(players) for game in seated)
        assert not any(one & other for one, other in combinations(seated, 2))
        left = [each for each in queue if all(each.player not in game for game in seated)]
        assert len(left) < shape.players or all(each.seconds < PATIENCE for each in left)


@pytest.mark.parametrize("shape", ["1v1", "5v5", "ffa 24"])
def test_a_turn_of_a_full_queue_asks_for_few_odds(shape):
    ratings = [37 * number for number in range(1000)]
    system, asked = elo(ratings), []
    odds = system.odds
    system.odds = lambda match: asked.append(match) or odds(match)
    games = make_games(
        [Waiting(each, PATIENCE) for each in ratings], Format.read(shape), system, START, PATIENCE
    )
    assert 0 in {player for side in games[0] for player in side}
    assert len(asked) < 6000


@pytest.mark.parametrize("shape", [DUEL, Format(2, 5)], ids=str)
def test_an_evening_is_at_least_twice_as_even_as_first_come(shape):
    ours, plain = (evening(0, shape, 2, choose) for choose in (make_games, first_come))
    assert fmean(ours.distances) <= fmean(plain.distances) / 2
    assert len(ours.distances) >= 0.95 * len(plain.distances)
    assert fmean(ours.waits) <= fmean(plain.waits) + 180
