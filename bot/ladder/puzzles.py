"""Graded puzzles: how hard a game may be, which puzzle comes next, and when the game is over."""

from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import NamedTuple

EASIEST, HARDEST = 1, 10
# With fewer games than this, a rating says too little.
SETTLED_GAMES = 11
ROUNDS = 5
# Tie-breakers have the caps 9 down to 1.
MOST_ROUNDS = ROUNDS + HARDEST - EASIEST


class Cap(NamedTuple):
    """One player's cap, and what it follows from."""

    grade: int
    games: int
    # How many of the ladder's rated players are below this one. None for a newcomer.
    below: int | None
    rated: int


def cap_of(games: int, rating: float, ratings: Collection[float], *, is_variant: bool) -> Cap:
    """A game has the highest cap among its human players."""
    if games < SETTLED_GAMES:
        return Cap(HARDEST if is_variant else EASIEST, games, None, len(ratings))
    below = sum(other < rating for other in ratings)
    return Cap(min(HARDEST, HARDEST * below // len(ratings) + 1), games, below, len(ratings))


def next_cap(cap: int, played: int, lead: int) -> int | None:
    """The cap of the round after this many, or None if the game is over."""
    if played >= MOST_ROUNDS or abs(lead) > max(0, ROUNDS - played):
        return None
    if lead == 0 and played >= ROUNDS - 1:
        return HARDEST - (played - (ROUNDS - 1))
    return cap


def draw(grades: Mapping[int, int], cap: int, last_met: Mapping[int, int], chance: Random) -> int:
    """A puzzle within the cap that its players have not met, or else one that they met long ago.

    If the pool has nothing so easy, its easiest grade stands in.
    """
    cap = max(cap, min(grades.values()))
    allowed = [puzzle for puzzle, grade in grades.items() if grade <= cap]
    if unmet := [puzzle for puzzle in allowed if puzzle not in last_met]:
        return chance.choice(unmet)
    # Not simply the oldest, which a player could work out beforehand.
    return chance.choice(sorted(allowed, key=last_met.__getitem__)[: len(allowed) // 3 + 1])


def bot_solves(grade: int, chance: Random) -> bool:
    """The bot tries what its opponent missed, and gets from 80% of grade 1 down to 35% of grade 10."""
    return chance.random() < 0.85 - 0.05 * grade


def score(scorers: Sequence[int | None]) -> tuple[int, int]:
    """From the seat that took each round."""
    return scorers.count(0), scorers.count(1)
