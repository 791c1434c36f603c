"""The systems that `bayes` is measured against, on their defaults, which ignore scores."""

from collections import defaultdict
from itertools import combinations
from math import exp, pi, sqrt
from statistics import NormalDist, fmean

import trueskill
from openskill.models import PlackettLuce


def _pairs(match):
    """Each ordered pair of sides, with the first one's result."""
    for a, b in combinations(match.sides, 2):
        result = (a.place < b.place) + (a.place == b.place) / 2
        yield a, b, result
        yield b, a, 1 - result


class Elo:
    """K 32. Sides use their mean rating, and a free-for-all the mean over its pairs."""

    def __init__(self):
        self.ratings = defaultdict(float)

    def _chance(self, a, b):
        ours, theirs = (fmean(self.ratings[p] for p in side.players) for side in (a, b))
        return 1 / (1 + 10 ** ((theirs - ours) / 400))

    def odds(self, match):
        return [self._chance(a, b) for a, b in combinations(match.sides, 2)]

    def rate(self, match):
        for side, miss in [(a, result - self._chance(a, b)) for a, b, result in _pairs(match)]:
            for player in side.players:
                self.ratings[player] += 32 * miss / (len(match.sides) - 1)


class Glicko:
    """Glicko-2 with one match a period and the volatility held at 0.06. Sides use their members' mean."""

    def __init__(self):
        self.ratings = defaultdict(lambda: (0.0, (350 / 173.7) ** 2))

    def _side(self, side):
        return [fmean(column) for column in zip(*(self.ratings[p] for p in side.players), strict=True)]

    def _chance(self, a, b, own_doubt):
        (ours, our_variance), (theirs, their_variance) = self._side(a), self._side(b)
        g = 1 / sqrt(1 + 3 * (own_doubt * our_variance + their_variance) / pi**2)
        return 1 / (1 + exp(g * (theirs - ours))), g

    def odds(self, match):
        return [self._chance(a, b, 1)[0] for a, b in combinations(match.sides, 2)]

    def rate(self, match):
        pulls, infos = defaultdict(float), defaultdict(float)
        for a, b, result in _pairs(match):
            chance, g = self._chance(a, b, 0)
            for player in a.players:
                pulls[player] += g * (result - chance)
                infos[player] += g * g * chance * (1 - chance)
        for player, pull in pulls.items():
            mean, variance = self.ratings[player]
            variance = 1 / (1 / (variance + 0.06**2) + infos[player])
            self.ratings[player] = mean + variance * pull, variance


class _Library:
    def __init__(self, model, newcomer):
        self.model = model
        self.ratings = defaultdict(newcomer)

    def _team(self, side):
        return [self.ratings[player] for player in side.players]

    def odds(self, match):
        return [self._chance(self._team(a), self._team(b)) for a, b in combinations(match.sides, 2)]

    def rate(self, match):
        # Plain loops, as the speed benchmark charges this to the library.
        ratings, teams, ranks = self.ratings, [], []
        for side in match.sides:
            teams.append([ratings[player] for player in side.players])
            ranks.append(side.place)
        for index, team in enumerate(self.model.rate(teams, ranks=ranks)):
            for seat, player in enumerate(match.sides[index].players):
                ratings[player] = team[seat]


class OpenSkill(_Library):
    def __init__(self):
        model = PlackettLuce()
        super().__init__(model, model.rating)

    def _chance(self, a, b):
        return self.model.predict_win([a, b])[0]


class TrueSkill(_Library):
    def __init__(self):
        model = trueskill.TrueSkill()
        super().__init__(model, model.create_rating)

    def _chance(self, a, b):
        spread = sqrt(sum(r.sigma**2 + self.model.beta**2 for r in a + b))
        return NormalDist(0, spread).cdf(sum(r.mu for r in a) - sum(r.mu for r in b))
