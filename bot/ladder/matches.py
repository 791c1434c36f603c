"""What a match is, and what it means for each side."""

from collections.abc import Hashable, Sequence
from typing import Literal, NamedTuple

Player = Hashable
ScoreOrder = Literal["high", "low"]

WIN, DRAW, LOSS = 1, 0, -1

# A battle royale has 100; rating visits every pair of sides, so there has to be a limit.
MAX_PLAYERS = 200
# Far above any game's scores, and low enough that squares of them stay exact.
MAX_SCORE = 1e12


class Side(NamedTuple):
    players: tuple[Player, ...]
    place: int
    score: float | None = None
    forfeit: bool = False
    # Kills and deaths of each player, in the order of `players`; empty where none were recorded.
    frags: tuple[tuple[int, int], ...] = ()


class Match(NamedTuple):
    # Seconds since 1970 UTC; negative before it.
    at: int
    sides: tuple[Side, ...]
    abandoned: bool = False
    event: str | None = None
    event_value: float | None = None
    mode: str | None = None
    target: int | None = None

    @property
    def players(self) -> list[Player]:
        return [player for side in self.sides for player in side.players]

    def side_of(self, player: Player) -> int | None:
        return next((i for i, side in enumerate(self.sides) if player in side.players), None)


def outcomes(sides: Sequence[Side]) -> Sequence[int]:
    """WIN for a side that is ahead of more sides than it is behind, LOSS for the reverse, else DRAW."""
    if len(sides) == 2:
        lead = sides[1].place - sides[0].place
        return (WIN, LOSS) if lead > 0 else (LOSS, WIN) if lead else (DRAW, DRAW)
    places = sorted(side.place for side in sides)
    leads = [len(places) - 2 * places.index(side.place) - places.count(side.place) for side in sides]
    return [(lead > 0) - (lead < 0) for lead in leads]


def places_from(scores: Sequence[float], order: ScoreOrder) -> list[int]:
    """Equal scores share a place, and the next place is skipped."""
    ranked = sorted(scores, reverse=order == "high")
    return [ranked.index(score) + 1 for score in scores]
