"""Where a player stands after an entry in the log."""

from collections.abc import Callable
from functools import cache
from struct import Struct
from typing import NamedTuple

from bot.ladder.calendar import Scope
from bot.ladder.systems.base import Skill

_HEAD = 4
# Wins, draws, losses, the streak (negative for losses) and the peak rating.
_TALLY = 5


class Form(NamedTuple):
    """A player's figures in one scope."""

    wins: int
    draws: int
    losses: int
    streak: int
    peak: float
    skill: Skill

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def rating(self) -> float:
        return self.skill[0]


class Career(NamedTuple):
    # The day of the entry. A form whose year or season ended before today is history.
    day: int
    last_played: int
    progress: int
    # Steps of decay that stood just after the last match. Later ones follow from the date.
    steps: int
    scopes: tuple[Scope, ...]
    # A tally and a skill for each scope, end to end.
    figures: tuple[float, ...]

    def form(self, scope: Scope) -> Form:
        width = len(self.figures) // len(self.scopes)
        start = self.scopes.index(scope) * width
        wins, draws, losses, streak, peak = self.figures[start : start + _TALLY]
        skill = self.figures[start + _TALLY : start + width]
        return Form(int(wins), int(draws), int(losses), int(streak), peak, skill)

    @property
    def packed(self) -> bytes:
        return packer(_HEAD + len(self.figures))(*self[:_HEAD], *self.figures)

    @classmethod
    def of(cls, numbers: tuple[float, ...], scopes: tuple[Scope, ...]) -> "Career":
        day, last_played, progress, steps = numbers[:_HEAD]
        return cls(int(day), int(last_played), int(progress), int(steps), scopes, numbers[_HEAD:])


@cache
def _layout(count: int) -> Struct:
    return Struct(f"<{count}d")


def length(scopes: tuple[Scope, ...], skill_width: int) -> int:
    """How many numbers a career has."""
    return _HEAD + len(scopes) * (_TALLY + skill_width)


def packer(count: int) -> Callable[..., bytes]:
    """Raw doubles come back bit for bit, so a replay that resumes equals one that never stopped."""
    return _layout(count).pack


def unpack(stored: bytes) -> tuple[float, ...]:
    return _layout(len(stored) // 8).unpack(stored)


@cache
def glance(scope: int, skill_width: int) -> Callable[[bytes], tuple[float, ...]]:
    """Reads only a packed career's day, last day played, progress, steps, and rating in the scope of this index."""
    return Struct(f"<{_HEAD}d{8 * (scope * (_TALLY + skill_width) + _TALLY)}xd").unpack_from
