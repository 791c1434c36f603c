"""What a player can earn a Discord role for, and who has earned each."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from bot.ladder.board import Standings
from bot.ladder.divisions import DIVISIONS, Division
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
    main: Standings,
    lifetime: Standings,
    champions: Iterable[Player],
    figures: Figures,
) -> dict[Reward, list[Player]]:
    """Divisions outlast seasons, so they are read from the lifetime board, where everyone stays listed."""
    earned = defaultdict(list, {Reward("champion"): list(champions)})
    for each in DIVISIONS:
        earned[Reward(each)] = [lifetime.players[position] for position in lifetime.positions(each)]
    if main:
        earned[Reward("first")] = main.players[: bisect_right(main.merits, main.merits[0])]
    masters = len(main.positions("Master"))
    for start, stop in ((0, masters), (masters, len(main))):
        for band in sorted((each for each in rewards if each.kind == "band"), reverse=True):
            # As shown, so that nobody who reads 1600 on the board misses the role for 1600.
            end = bisect_right(
                main, -figures.steps(band.floor), start, stop, key=lambda row: -figures.steps(row.points)
            )
            earned[band] += main.players[start:end]
            start = end
    return {reward: earned[reward] for reward in rewards}
