"""The published odds: a logistic regression that learns how far this ladder's results follow skill."""

from collections.abc import Sequence
from itertools import combinations
from math import sqrt, tanh

from bot.ladder.systems.bayes_constants import Constants

# A side before a match: skill, variance, form, and how settled in it is. Anything after those is ignored.
Strength = tuple[float, ...]

# In a larger field, two pairs for each side teach nearly as much as all of them, in linear time.
_ALL_PAIRS_UP_TO = 7


class Odds:
    __slots__ = ("_c", "_drifts", "_reach", "state", "stretch")

    def __init__(self, constants: Constants) -> None:
        c = self._c = constants
        variances = c.skill_weight_deviation**2, c.form_weight_deviation**2, c.settled_weight_deviation**2
        self._drifts = tuple(c.weight_drift * variance for variance in variances)
        self._reach = 0.5 - c.least_chance
        self.restore((c.skill_weight, 0.0, 0.0, *variances))

    def restore(self, state: tuple[float, ...]) -> None:
        # The weights of skill, form and being settled in, then the variance of each.
        self.state = state
        weight, most = state[0], self._c.most_stretch
        # How much wider than they are gaps in skill should be read when learning from a match.
        self.stretch = 1.0 if weight < 1.0 else sqrt(weight) if weight < most * most else most

    def forecast(self, first: Strength, second: Strength) -> tuple[float, float, float, float]:
        """The first side's chance, then the three leads that it rests on."""
        weights, stretch = self.state, self.stretch
        doubt = sqrt(1.0 + self._c.caution * stretch * stretch * (first[1] + second[1]))
        skill = (first[0] - second[0]) / doubt
        form = (first[2] - second[2]) / doubt
        settled = (first[3] - second[3]) / doubt
        logit = weights[0] * skill + weights[1] * form + weights[2] * settled
        return 0.5 + self._reach * tanh(0.5 * logit), skill, form, settled

    def learn(self, winner: Strength, loser: Strength, share: float) -> None:
        """One Newton step for each weight, from a pair that counts as this share of a duel."""
        chance, skill_lead, form_lead, settled_lead = self.forecast(winner, loser)
        miss = share * (1.0 - chance)
        info = miss * chance
        skill, form, settled, skill_variance, form_variance, settled_variance = self.state
        skill_drift, form_drift, settled_drift = self._drifts
        skill_variance += share * skill_drift
        skill_variance /= 1.0 + skill_variance * info * skill_lead * skill_lead
        form_variance += share * form_drift
        form_variance /= 1.0 + form_variance * info * form_lead * form_lead
        settled_variance += share * settled_drift
        settled_variance /= 1.0 + settled_variance * info * settled_lead * settled_lead
        skill += skill_variance * miss * skill_lead
        form += form_variance * miss * form_lead
        settled += settled_variance * miss * settled_lead
        if skill < self._c.least_skill_weight:
            skill = self._c.least_skill_weight
        self.restore((skill, form, settled, skill_variance, form_variance, settled_variance))

    def learn_field(self, strengths: Sequence[Strength], places: Sequence[int]) -> None:
        """Learn from a match's pairs. Strength sets their order and choice, so that the result cannot."""
        order = sorted(zip(strengths, places, strict=True))
        count = len(order)
        if count <= _ALL_PAIRS_UP_TO:
            pairs = list(combinations(order, 2))
        else:
            pairs = [(order[index], order[index - count // 3]) for index in range(count)]
        # An order of n sides holds about as much as n − 1 results.
        share = (count - 1) / len(pairs)
        for (first, place), (second, other) in pairs:
            if place < other:
                self.learn(first, second, share)
            elif other < place:
                self.learn(second, first, share)
