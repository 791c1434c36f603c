import random
from itertools import combinations

import pytest

from bot.ladder.matches import Match, Side
from bot.ladder.refusal import Refusal
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from bot.ladder.systems.table import SYSTEMS
from bot.ladder.teams import fairest


def rated(name, count, chance):
    """The odds of a system in which players have had unequal numbers of games, and the last has had none."""
    system = Rulebook(Settings(system=name)).system()
    for at in range(6 * count):
        pair = sorted(chance.sample(range(max(2, count - 1)), 2), key=lambda each: each + chance.gauss(0, 4))
        system.rate(Match(at * 9000, (Side((pair[0],), 1), Side((pair[1],), 2))))
    return lambda *sides: system.odds(Match(10**7, tuple(Side(tuple(side), 1) for side in sides)))[0]


def brute_force(count, odds, together=(), apart=()):
    misses = {}
    for first in combinations(range(count), count // 2):
        second = tuple(player for player in range(count) if player not in first)
        if all(len({player in first for player in group}) == 1 for group in together) and all(
            (one in first) != (other in first) for one, other in apart
        ):
            misses[first if 0 in first else second] = abs(odds(first, second) - 0.5)
    return sorted(misses.values())


@pytest.mark.parametrize("name", SYSTEMS)
@pytest.mark.parametrize("count", [2, 3, 5, 8, 11, 16])
def test_the_best_splits_are_those_of_brute_force(name, count):
    odds = rated(name, count, random.Random(count))
    found = fairest(range(count), odds, 10)
    assert found.is_exact
    assert [abs(split.odds - 0.5) for split in found.best] == pytest.approx(
        brute_force(count, odds)[:10], abs=1e-12
    )


@pytest.mark.parametrize("name", SYSTEMS)
def test_wishes_are_kept_or_refused_exactly_when_brute_force_finds_no_way(name):
    chance, refused = random.Random(1), 0
    for _ in range(60):
        count = chance.randint(4, 9)
        together = [chance.sample(range(count), chance.randint(2, 3)) for _ in range(chance.randint(0, 2))]
        apart = [tuple(chance.sample(range(count), 2)) for _ in range(chance.randint(0, 3))]
        odds = rated(name, count, chance)
        if expected := brute_force(count, odds, together, apart):
            found = fairest(range(count), odds, 5, together, apart).best
            assert [abs(split.odds - 0.5) for split in found] == pytest.approx(expected[:5], abs=1e-12)
        else:
            refused += 1
            with pytest.raises(Refusal):
                fairest(range(count), odds, 5, together, apart)
    assert 0 < refused < 50


@pytest.mark.parametrize("count", [19, 24, 41])
def test_a_crowd_is_split_nearly_evenly_with_its_wishes_kept(count):
    found = fairest(range(count), rated("elo", count, random.Random(2)), 10, [(0, 1)], [(1, 2)])
    assert not found.is_exact
    assert len({frozenset(split.first) for split in found.best}) == 10
    for first, second, odds in found.best:
        assert sorted(first + second) == list(range(count))
        assert abs(len(first) - len(second)) <= 1
        assert (0 in first) == (1 in first) != (2 in first)
        assert abs(odds - 0.5) < 0.005
