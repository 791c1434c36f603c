"""Ratings as a ladder shows them."""

from bot.ladder.settings import Settings
from bot.ladder.systems.glicko2 import CENTRE, SCALE


class Figures:
    def __init__(self, settings: Settings) -> None:
        is_rescaled = (settings.system, settings.scale) == ("glicko2", "glicko2")
        self._centre = CENTRE if is_rescaled else 0.0
        self.unit = SCALE if is_rescaled else 1.0
        self.decimals = 2 if is_rescaled else 0

    def value(self, rating: float) -> float:
        return (rating - self._centre) / self.unit

    def unscaled(self, value: float) -> float:
        return self._centre + value * self.unit

    def difference(self, points: float) -> str:
        return self.signed(self.steps(self._centre + points))

    def steps(self, rating: float) -> int:
        """A rating in units of its last shown digit."""
        return round(self.value(rating) * 10.0**self.decimals)

    def rating(self, rating: float) -> str:
        return self._written(self.steps(rating), "")

    def signed(self, steps: int) -> str:
        return self._written(steps, "+") if steps else "±0"

    def change(self, before: float, after: float) -> str:
        """The difference between the two as they are shown, so that the sum on the screen is right."""
        return self.signed(self.steps(after) - self.steps(before))

    def amount(self, points: float) -> str:
        return self._written(self.steps(self._centre + points), "")

    def movement(self, before: float, after: float) -> str:
        return f"{self.rating(before)} → **{self.rating(after)}** ({self.change(before, after)})"

    def shares(self, parts: list[float], before: float, after: float) -> list[int]:
        """The parts of a change in steps, rounded so that they add up to the change that is shown."""
        exact = [part / self.unit * 10.0**self.decimals for part in parts]
        shares = [round(part) for part in exact]
        while shares and (missing := self.steps(after) - self.steps(before) - sum(shares)):
            step = 1 if missing > 0 else -1
            # A part that was nothing stays nothing.
            index = max(range(len(shares)), key=lambda i: (exact[i] != 0, step * (exact[i] - shares[i])))
            shares[index] += step
        return shares

    def _written(self, steps: int, sign: str) -> str:
        return f"{steps / 10**self.decimals:{sign}.{self.decimals}f}".replace("-", "−")
