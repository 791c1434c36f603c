"""What every rating system offers."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from bot.ladder.calendar import Calendar
from bot.ladder.matches import Match, Player, Side
from bot.ladder.settings import Settings

# All that a system knows of one player, the shown rating first. Plain numbers, so that it is stored exactly.
Skill = tuple[float, ...]

# A deviation above this marks a rating as provisional; lichess uses the same figure.
PROVISIONAL_DEVIATION = 110
_95_PERCENT = 1.96


class Reading(NamedTuple):
    """A skill in rating points. What a system does not have is None."""

    rating: float
    mean: float | None = None
    deviation: float | None = None
    volatility: float | None = None

    @property
    def provisional(self) -> bool:
        return self.deviation is not None and self.deviation > PROVISIONAL_DEVIATION

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.mean is None or self.deviation is None:
            return None
        return self.mean - _95_PERCENT * self.deviation, self.mean + _95_PERCENT * self.deviation


class Part(NamedTuple):
    """One share of a player's change, with its reason in a player's words."""

    reason: str
    points: float


def share_won(side: Side, other: Side) -> float:
    return 1.0 if side.place < other.place else 0.0 if side.place > other.place else 0.5


class System(ABC):
    """The ratings of one scope. Matches arrive in the order played; abandoned ones never do.

    `skills` and `shared` are the whole state. A replay resumes by setting `shared` and the skills of only
    those who play next, so a system reads no skill but those of the match in hand.
    """

    # How many numbers a skill holds.
    width: ClassVar[int]
    # Everyone's shown rating before their first match.
    start: float
    # What the system knows of the ladder as a whole; always the same length.
    shared: tuple[float, ...] = ()

    def __init__(self, settings: Settings, calendar: Calendar) -> None:
        self.settings = settings
        self.calendar = calendar
        self.skills: dict[Player, Skill] = {}

    def skill_of(self, player: Player, at: int) -> Skill:
        return self.skills.get(player) or self.seeded(self.start, at)

    def typical(self, match: Match) -> Match:
        """A match that is yet to be played, with whatever else this system needs to say what it is worth."""
        return match

    def why_unmoved(self, *, won: bool) -> str:
        """Why a win or a loss left a rating exactly as it was."""
        return f"the rating was already as {'high' if won else 'low'} as the results support"

    @abstractmethod
    def rate(self, match: Match) -> None:
        """Learn from a match. A player without a skill is a newcomer."""

    @abstractmethod
    def odds(self, match: Match) -> list[float]:
        """For each pair of sides, in `combinations` order, the first one's chance if they do not tie.

        Reads neither places nor scores, and changes nothing.
        """

    @abstractmethod
    def explain(self, match: Match) -> dict[Player, list[Part]]:
        """Rate the match, and split each player's change into parts that add up to it."""

    @abstractmethod
    def seeded(self, rating: float, at: int) -> Skill:
        """The skill of a newcomer who starts from this rating, with a newcomer's uncertainty."""

    @abstractmethod
    def shifted(self, skill: Skill, points: float) -> Skill:
        """The skill after a moderator added points to it, for good."""

    @abstractmethod
    def read(self, skill: Skill, at: int) -> Reading:
        """The skill as it stands at a time that is not before its last match."""
