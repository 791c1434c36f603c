"""Elo, with a value for each event."""

from itertools import combinations

from bot.ladder.matches import WIN, Match, Player, outcomes
from bot.ladder.systems.base import Part, share_won
from bot.ladder.systems.points import PointsSystem, expectation

_DECIMALS = 4


class Elo(PointsSystem):
    def rate(self, match: Match) -> None:
        for side, (change, bonus) in zip(match.sides, self._changes(match), strict=True):
            for player in side.players:
                self.skills[player] = (round(self.rating(player) + change + bonus, _DECIMALS),)

    def explain(self, match: Match) -> dict[Player, list[Part]]:
        reason = f"the result against the odds, in a game worth {self._value(match):g}"
        changes = self._changes(match)
        self.rate(match)
        return {
            player: [Part(reason, change), Part("the bonus for a win", bonus)]
            for side, (change, bonus) in zip(match.sides, changes, strict=True)
            for player in side.players
        }

    def _value(self, match: Match) -> float:
        return match.event_value or self.settings.event_value

    def _changes(self, match: Match) -> list[tuple[float, float]]:
        """Each side's change and bonus."""
        sides, ratings = match.sides, self.side_ratings(match)
        surprises = [0.0] * len(sides)
        for ours, theirs in combinations(range(len(sides)), 2):
            surprise = share_won(sides[ours], sides[theirs]) - expectation(ratings[ours] - ratings[theirs])
            surprises[ours] += surprise
            surprises[theirs] -= surprise
        worth = self._value(match) / (len(sides) - 1)
        return [
            (round(worth * surprise, _DECIMALS), self.settings.win_bonus if outcome == WIN else 0)
            for surprise, outcome in zip(surprises, outcomes(sides), strict=True)
        ]
