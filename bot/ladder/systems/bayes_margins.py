"""Reads a score margin as a lead in logits, by learning what a typical margin is on this ladder."""

from collections.abc import Sequence
from itertools import pairwise
from math import copysign, sqrt

from bot.ladder.matches import Side
from bot.ladder.systems.bayes_constants import Constants


class Margins:
    __slots__ = ("_c", "_sign", "state")

    def __init__(self, constants: Constants, *, low_wins: bool) -> None:
        self._c = constants
        self._sign = -1.0 if low_wins else 1.0
        # Fading sums over matches: of squared margins, of the squared leads expected, and of ones.
        self.state: tuple[float, ...] = (0.0, 0.0, 0.0)

    def agrees(self, ahead: float, behind: float, tied: bool) -> bool:
        """Whether two scores give the stated places. If not, the places win."""
        return ahead == behind if tied else self._sign * (ahead - behind) > 0.0

    def usable(self, sides: Sequence[Side]) -> list[float]:
        """The scores of sides in order of place; none if any is missing or out of order."""
        scores = [side.score for side in sides if side.score is not None]
        if len(scores) == len(sides) and all(
            self.agrees(ahead, behind, first.place == second.place)
            for (ahead, first), (behind, second) in pairwise(zip(scores, sides, strict=True))
        ):
            return scores
        return []

    def evidence(
        self, score: float, other: float, gap: float, variance: float, pull: float, info: float
    ) -> tuple[float, float, float, float]:
        """A result's pull and information with the margin blended in, then the two figures for `learn`."""
        c = self._c
        # Chance in a count grows with its root, so 3–0 says more than 21–18.
        margin = self._sign * (score - other) / sqrt(abs(score) + abs(other) + 1.0)
        observed, expected, count = self.state
        if observed > 0.0:
            size = sqrt(observed)
            cap = c.margin_cap * size / sqrt(count)
            if abs(margin) > cap:
                margin = copysign(cap, margin)
            lead = c.margin_scale * margin / size * sqrt(expected)
            pull += c.margin_share * ((lead - gap) / c.margin_noise - pull)
            info += c.margin_share * (1.0 / c.margin_noise - info)
        return pull, info, margin * margin, gap * gap + variance + c.margin_noise

    def learn(self, square: float, expectation: float) -> None:
        c = self._c
        observed, expected, count = self.state
        keep = c.margin_memory
        if count < c.margin_trial_matches and 0.0 < square * c.margin_trial_ratio**2 * count < observed:
            keep = 0.0
        self.state = keep * observed + square, keep * expected + expectation, keep * count + 1.0
