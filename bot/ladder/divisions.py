"""The climb from Bronze to Master. Progress is one number: four levels to a division."""

from typing import Literal

from bot.ladder.matches import DRAW, LOSS, WIN

Division = Literal["Bronze", "Silver", "Gold", "Master"]

DIVISIONS: tuple[Division, ...] = ("Bronze", "Silver", "Gold", "Master")
LEVELS = 4
MASTER = 3 * LEVELS

_LEVELS_GAINED = {
    "Bronze": {WIN: 2, DRAW: 1, LOSS: 1},
    "Silver": {WIN: 1, DRAW: 0, LOSS: 0},
    "Gold": {WIN: 1, DRAW: 0, LOSS: -1},
}


def division(progress: int) -> Division:
    return DIVISIONS[progress // LEVELS]


def advance(progress: int, outcome: int) -> int:
    """The progress of a player below Master after a match."""
    level = progress % LEVELS
    return progress - level + min(LEVELS, max(0, level + _LEVELS_GAINED[division(progress)][outcome]))


def wins_to_promotion(progress: int) -> int:
    return -((progress % LEVELS - LEVELS) // _LEVELS_GAINED[division(progress)][WIN])
