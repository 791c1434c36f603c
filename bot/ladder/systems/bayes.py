"""The default system: a normal belief about each player's skill, in logits."""

from itertools import combinations
from math import pi, sqrt, tanh

from bot.ladder.matches import Match, Player, outcomes
from bot.ladder.systems.base import Part, Reading, Skill, System

CENTRE, POINTS = 1500.0, 173.7
YEAR = 365.25 * 86400


class Bayes(System):
    width = 5
    start = 1160.0
    shared = (0.0,)

    def _before(self, player: Player, at: int) -> Skill:
        rating, mean, variance, count, last = self.skills.get(player) or self.seeded(self.start, at)
        return rating, mean, variance + self.settings.constants.drift_per_year * (at - last) / YEAR, count, at

    def _sides(self, match: Match) -> list[tuple[float, float, float]]:
        sides = []
        for side in match.sides:
            k = len(side.players) ** -self.settings.constants.team_exponent
            skills = [self._before(player, match.at) for player in side.players]
            sides.append((k, k * sum(s[1] for s in skills), k * k * sum(s[2] for s in skills)))
        return sides

    def odds(self, match: Match) -> list[float]:
        return [
            0.5 + 0.5 * tanh(0.5 * (a[1] - b[1]) / sqrt(1 + pi * (a[2] + b[2]) / 8))
            for a, b in combinations(self._sides(match), 2)
        ]

    def rate(self, match: Match) -> None:
        c, sides = self.settings.constants, self._sides(match)
        pull, weight = [0.0] * len(sides), [0.0] * len(sides)
        w = 3 / (len(sides) + 1)
        for (i, j), p in zip(combinations(range(len(sides)), 2), self.odds(match), strict=True):
            a, b = match.sides[i].place, match.sides[j].place
            g = 1 / sqrt(1 + pi * (sides[i][2] + sides[j][2]) / 8)
            r, h = g * ((a < b) + (a == b) / 2 - p), g * g * p * (1 - p)
            for index, sign in (i, w), (j, -w):
                pull[index] += sign * r / (1 - sides[index][2] * h)
                weight[index] += w * h / (1 - sides[index][2] * h)
        for i, outcome in enumerate(outcomes(match.sides)):
            k, _, total = sides[i]
            for player in match.sides[i].players:
                rating, mean, v, count, at = self._before(player, match.at)
                mean += v * k * pull[i] / (1 + total * weight[i])
                v += c.drift_per_match - v * v * k * k * weight[i] / (1 + total * weight[i])
                target = CENTRE + POINTS * (mean - c.discount * sqrt(v))
                shown = target if (target - rating) * outcome >= 0 else rating
                self.skills[player] = (shown, mean, v, count + 1, at)
        self.shared = (self.shared[0] + 1,)

    def explain(self, match: Match) -> dict[Player, list[Part]]:
        before = {player: self._before(player, match.at)[0] for player in match.players}
        self.rate(match)
        changes = {player: self.skills[player][0] - rating for player, rating in before.items()}
        return {p: [Part("the result against the odds", d)] if d else [] for p, d in changes.items()}

    def seeded(self, rating: float, at: int) -> Skill:
        deviation = self.settings.constants.newcomer_deviation
        return rating, (rating - self.start) / POINTS, deviation**2, 0.0, float(at)

    def shifted(self, skill: Skill, points: float) -> Skill:
        return skill[0] + points, skill[1] + points / POINTS, *skill[2:]

    def read(self, skill: Skill, at: int) -> Reading:
        rating, mean, variance, _, last = skill
        variance += self.settings.constants.drift_per_year * (at - last) / YEAR
        return Reading(rating, CENTRE + POINTS * mean, POINTS * sqrt(variance))
