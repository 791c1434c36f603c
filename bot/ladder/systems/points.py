"""What the systems that keep a single number for each player have in common."""

from itertools import combinations
from math import log, tanh

from bot.ladder.matches import Match, Player
from bot.ladder.systems.base import Reading, Skill, System


def expectation(lead: float) -> float:
    """Elo's curve, 1/(10^(-lead/400) + 1), in a form that cannot overflow."""
    return (1 + tanh(lead * log(10) / 800)) / 2


class PointsSystem(System):
    width = 1
    start = 1600.0

    def rating(self, player: Player) -> float:
        return self.skills.get(player, (self.start,))[0]

    def side_ratings(self, match: Match) -> list[float]:
        return [
            sum([self.rating(player) for player in side.players]) / len(side.players) for side in match.sides
        ]

    def odds(self, match: Match) -> list[float]:
        return [expectation(ours - theirs) for ours, theirs in combinations(self.side_ratings(match), 2)]

    def seeded(self, rating: float, at: int) -> Skill:
        return (rating,)

    def shifted(self, skill: Skill, points: float) -> Skill:
        return (skill[0] + points,)

    def read(self, skill: Skill, at: int) -> Reading:
        return Reading(skill[0])
