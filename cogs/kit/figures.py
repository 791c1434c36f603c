"""Ratings as a ladder shows them."""

from bot.ladder.settings import Settings


class Figures:
    def __init__(self, settings: Settings) -> None:
        self.decimals = 0

    def value(self, rating: float) -> float:
        return rating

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
        return self._written(self.steps(points) - self.steps(0), "")

    def movement(self, before: float, after: float) -> str:
        return f"{self.rating(before)} → **{self.rating(after)}** ({self.change(before, after)})"

    def _written(self, steps: int, sign: str) -> str:
        return f"{steps / 10**self.decimals:{sign}.{self.decimals}f}".replace("-", "−")
