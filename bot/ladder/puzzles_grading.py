"""Grades from attempts, by a Rasch model: the odds of solving are e^(ability − difficulty)."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import exp
from typing import NamedTuple

from bot.ladder.puzzles import EASIEST, HARDEST

ENOUGH_ATTEMPTS = 8
# A normal prior with a deviation of 2 logits, so that a puzzle which all or none solved stays finite.
_PRIOR_PRECISION = 0.25
_TOLERANCE = 1e-3
_MOST_PASSES = 60

_Results = dict[int, list[tuple[int, bool]]]


class Attempt(NamedTuple):
    player: int
    puzzle: int
    solved: bool


def grades(attempts: Iterable[Attempt]) -> dict[int, int]:
    """The puzzles with enough attempts, a tenth of them in each grade. Equals share a grade."""
    players: _Results = defaultdict(list)
    puzzles: _Results = defaultdict(list)
    for player, puzzle, solved in attempts:
        players[player].append((puzzle, solved))
        # Seen from the puzzle, an attempt is a game that it wins by staying unsolved.
        puzzles[puzzle].append((player, not solved))
    ability, difficulty = dict.fromkeys(players, 0.0), dict.fromkeys(puzzles, 0.0)
    for _ in range(_MOST_PASSES):
        if max(_improve(difficulty, puzzles, ability), _improve(ability, players, difficulty)) < _TOLERANCE:
            break
    known = {each: round(difficulty[each], 6) for each in puzzles if len(puzzles[each]) >= ENOUGH_ATTEMPTS}
    order = sorted(known.values())
    return {each: EASIEST + HARDEST * bisect_left(order, hard) // len(order) for each, hard in known.items()}


def _improve(own: dict[int, float], results: _Results, others: Mapping[int, float]) -> float:
    """One Newton step for each strength on one side. Returns the largest."""
    largest = 0.0
    for key, games in results.items():
        strength = own[key]
        slope, curvature = -_PRIOR_PRECISION * strength, _PRIOR_PRECISION
        for other, won in games:
            expected = 1 / (1 + exp(others[other] - strength))
            slope += won - expected
            curvature += expected * (1 - expected)
        # Far from the optimum a full step overshoots.
        step = max(-1.0, min(1.0, slope / curvature))
        own[key] += step
        largest = max(largest, abs(step))
    return largest
