"""The published odds: a logistic regression that learns how far this ladder's results follow skill."""

from collections.abc import Iterable, Sequence
from math import ceil, sqrt, tanh

from bot.ladder.systems.bayes_constants import Constants

# A side before a match: skill, variance, form, and how settled in it is. A plain tuple, for speed.
Strength = tuple[float, float, float, float]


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
        weights = self.state
        trust = 1.0 / sqrt(1.0 + self._c.caution * (first[1] + second[1]))
        skill = trust * (first[0] - second[0])
        form = trust * (first[2] - second[2])
        settled = trust * (first[3] - second[3])
        logit = weights[0] * skill + weights[1] * form + weights[2] * settled
        return 0.5 + self._reach * tanh(0.5 * logit), skill, form, settled

    def learn(self, pairs: Iterable[tuple[Strength, Strength]], share: float) -> None:
        """One Newton step for each weight, from a match's pairs of winner and loser."""
        skill_pull = form_pull = settled_pull = skill_info = form_info = settled_info = 0.0
        for winner, loser in pairs:
            chance, skill, form, settled = self.forecast(winner, loser)
            miss = share * (1.0 - chance)
            info = miss * chance
            skill_pull += miss * skill
            form_pull += miss * form
            settled_pull += miss * settled
            skill_info += info * skill * skill
            form_info += info * form * form
            settled_info += info * settled * settled
        skill, form, settled, skill_variance, form_variance, settled_variance = self.state
        skill_drift, form_drift, settled_drift = self._drifts
        skill_variance = 1.0 / (1.0 / (skill_variance + skill_drift) + skill_info)
        form_variance = 1.0 / (1.0 / (form_variance + form_drift) + form_info)
        settled_variance = 1.0 / (1.0 / (settled_variance + settled_drift) + settled_info)
        skill += skill_variance * skill_pull
        if skill < self._c.least_skill_weight:
            skill = self._c.least_skill_weight
        form += form_variance * form_pull
        settled += settled_variance * settled_pull
        self.restore((skill, form, settled, skill_variance, form_variance, settled_variance))

    def learn_field(self, strengths: Sequence[Strength], places: Sequence[int]) -> None:
        """Learn from two rounds of pairs, which teach as much as all of them. Strength picks the pairs."""
        order = sorted(zip(strengths, places, strict=True))
        count = len(order)
        pairs = [
            (first, second) if place < other else (second, first)
            for offset in range(count // 2, 0, -ceil(count / 4))
            for (first, place), (second, other) in zip(order, order[offset:] + order[:offset], strict=True)
            if place != other
        ]
        if pairs:
            # An order of n sides holds about as much as n − 1 results.
            self.learn(pairs, min(1.0, (count - 1) / len(pairs)))
