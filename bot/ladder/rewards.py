"""What a player can earn a Discord role for, and who has earned each."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from bot.ladder.board import Standing
from bot.ladder.divisions import Division
from bot.ladder.figures import Figures
from bot.ladder.matches import Player

Kind = Literal["first", "champion", "band"] | Division

_TITLES = {"first": "Number one", "champion": "Season champion"}
_ORDER = ("first", "champion", "Master", "Gold", "Silver", "Bronze", "band")


class Reward(NamedTuple):
    kind: Kind
    # Where a rating band begins. It ends where the next one does.
    floor: float = 0.0

    def title(self, figures: Figures) -> str:
        if self.kind == "band":
            return f"Rated {figures.rating(self.floor)}+"
        return _TITLES.get(self.kind, self.kind)

    @property
    def precedence(self) -> tuple[int, float]:
        return _ORDER.index(self.kind), -self.floor


def earners(
    rewards: Collection[Reward],
    main: Iterable[Standing],
    lifetime: Iterable[Standing],
    champions: Iterable[Player],
    figures: Figures,
) -> dict[Reward, list[Player]]:
    """Divisions outlast seasons, so they are read from the lifetime board, where everyone stays listed."""
    bands = sorted((each for each in rewards if each.kind == "band"), reverse=True)
    earned = defaultdict(list, {Reward("champion"): list(champions)})
    for row in lifetime:
        earned[Reward(row.division)].append(row.player)
    for row in main:
        if row.rank == 1:
            earned[Reward("first")].append(row.player)
        # As shown, so that nobody who reads 1600 on the board misses the role for 1600.
        shown = figures.steps(row.points)
        if band := next((each for each in bands if shown >= figures.steps(each.floor)), None):
            earned[band].append(row.player)
    return {reward: earned[reward] for reward in rewards}
