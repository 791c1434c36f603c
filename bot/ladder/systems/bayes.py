"""The default system: a normal belief about each player's skill. docs/bayes.md has the formulas."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import combinations
from math import log, pi, sqrt, tanh

from bot.ladder.calendar import Calendar
from bot.ladder.matches import DRAW, LOSS, WIN, Match, Player, Side, outcomes
from bot.ladder.settings import Settings
from bot.ladder.systems.base import Part, Reading, Skill, System
from bot.ladder.systems.bayes_margins import Margins
from bot.ladder.systems.bayes_odds import Odds, Strength

# Glicko's scale: the rating of a skill of zero, and the points in a logit.
CENTRE, POINTS = 1500.0, 173.7
_YEAR = 365.25 * 86400

# A side as it enters a match: its strength, each member's share in that, and each member
# with their skill as idle time has left it.
_Team = tuple[Strength, float, list[tuple[Player, float, float, float, float, float]]]


class Bayes(System):
    """A skill is: shown rating, mean, variance, form, matches played, time of the last one.

    A replay spends most of its time here, hence plain tuples, and comparisons in place of `min` and `max`.
    """

    width = 6

    def __init__(self, settings: Settings, calendar: Calendar) -> None:
        super().__init__(settings, calendar)
        c = self._c = settings.constants
        self.start = CENTRE - c.discount * c.newcomer_deviation
        self._widest = (c.newcomer_deviation / POINTS) ** 2
        self._odds = Odds(c)
        self._margins = Margins(c, low_wins=settings.score_order == "low")
        # The worth of outnumbering a side, and its variance.
        self._numbers: tuple[float, ...] = (c.numbers_start, c.numbers_deviation**2)

    @property
    def shared(self) -> tuple[float, ...]:
        return self._odds.state + self._margins.state + self._numbers

    @shared.setter
    def shared(self, state: tuple[float, ...]) -> None:
        self._odds.restore(state[:6])
        self._margins.state, self._numbers = state[6:9], state[9:]

    def rate(self, match: Match) -> None:
        sides = match.sides
        if len(sides) == 2 and len(sides[0].players) == len(sides[1].players):
            self._rate_two(sides, float(match.at))
        else:
            self._rate_field(sides, float(match.at))

    def odds(self, match: Match) -> list[float]:
        teams = self._teams(match.sides, match.at)
        return [self._odds.forecast(first[0], second[0])[0] for first, second in combinations(teams, 2)]

    def explain(self, match: Match) -> dict[Player, list[Part]]:
        before = {
            player: self.skills.get(player) or self.seeded(self.start, match.at) for player in match.players
        }
        shared = self.shared
        self.rate(match._replace(sides=tuple(side._replace(score=None) for side in match.sides)))
        unscored = {player: self.skills[player] for player in before}
        self.skills.update(before)
        self.shared = shared
        self.rate(match)
        return {
            player: self._parts(before[player], unscored[player], self.skills[player], outcome)
            for side, outcome in zip(match.sides, outcomes(match.sides), strict=True)
            for player in side.players
        }

    def seeded(self, rating: float, at: int) -> Skill:
        return rating, (rating - self.start) / POINTS, self._widest, 0.0, 0.0, float(at)

    def shifted(self, skill: Skill, points: float) -> Skill:
        return skill[0] + points, skill[1] + points / POINTS, *skill[2:]

    def read(self, skill: Skill, at: int) -> Reading:
        # As they would enter a match now.
        _, _, [(_, rating, mean, variance, _, _)] = self._team((0,), 1, at, {0: skill})
        return Reading(rating, CENTRE + POINTS * mean, POINTS * sqrt(variance))

    def _rate_two(self, sides: Sequence[Side], at: float) -> None:
        """What `_rate_field` comes to for two sides of one size, without its bookkeeping."""
        ahead, behind = sides
        if behind.place < ahead.place:
            ahead, behind = behind, ahead
        size, tied, stretch = len(ahead.players), ahead.place == behind.place, self._odds.stretch
        first = self._team(ahead.players, size, at, self.skills)
        second = self._team(behind.players, size, at, self.skills)
        ours, theirs = first[0], second[0]
        gap, variance = stretch * (ours[0] - theirs[0]), ours[1] + theirs[1]
        pull, info = _result_evidence(0.5 if tied else 1.0, gap)
        score, other = ahead.score, behind.score
        if score is not None and other is not None and self._margins.agrees(score, other, tied):
            pull, info, square, expected = self._margins.evidence(score, other, gap, variance, pull, info)
            self._margins.learn(square, expected)
        step = stretch * pull / (1.0 + info * variance)
        self._update(first, step, info, DRAW if tied else WIN, at)
        self._update(second, -step, info, DRAW if tied else LOSS, at)
        if not tied:
            self._odds.learn(((ours, theirs),), 1.0)

    def _rate_field(self, sides: Sequence[Side], at: float) -> None:
        """Each side meets the average of the others, so the work grows with the sides and not the pairs."""
        c, stretch, count, others = self._c, self._odds.stretch, len(sides), len(sides) - 1
        sides = sorted(sides, key=lambda side: side.place)
        places = [side.place for side in sides]
        teams = self._teams(sides, at)
        strengths = [team[0] for team in teams]
        means = [stretch * strength[0] for strength in strengths]
        mean_sum, square_sum = sum(means), sum([mean * mean for mean in means])
        variance_sum = sum([strength[1] for strength in strengths])
        scores = self._margins.usable(sides)
        score_sum = sum(scores)
        duels = others * (1 + c.field_duels) / (others + c.field_duels)
        bend = c.tail_discount * (1 - 2 / count)
        # How much of a coin's variance remains in the share beaten, among equals.
        scatter = 2 / 3 * (count - 2) / others
        squares = expectations = 0.0
        moves = []
        for index, outcome in enumerate(outcomes(sides)):
            place, mean, variance = places[index], means[index], strengths[index][1]
            beaten = 1.0 - (bisect_left(places, place) + bisect_right(places, place) - 1) / (2 * others)
            rest, rest_variance = (mean_sum - mean) / others, (variance_sum - variance) / others
            spread = abs((square_sum - mean * mean) / others - rest * rest) if others > 1 else 0.0
            gap = mean - rest
            pull, info = _result_evidence(beaten, gap / sqrt(1.0 + pi / 8 * spread))
            pull -= bend * (beaten * (1.0 - beaten) - scatter * info)
            if scores:
                score = scores[index]
                pull, info, square, expected = self._margins.evidence(
                    score, (score_sum - score) / others, gap, variance + rest_variance, pull, info
                )
                squares += square
                expectations += expected
            gain = duels * stretch / (1.0 + info * (duels * variance + rest_variance))
            self._update(teams[index], gain * pull, duels * info, outcome, at)
            moves.append((gain * pull, gain * stretch * info))
        if scores:
            self._margins.learn(squares / count, expectations / count)
        self._learn_numbers([len(side.players) for side in sides], moves)
        self._odds.learn_field(strengths, places)

    def _teams(self, sides: Sequence[Side], at: float) -> list[_Team]:
        smallest = min([len(side.players) for side in sides])
        return [self._team(side.players, smallest, at, self.skills) for side in sides]

    def _team(
        self, players: Sequence[Player], smallest: int, at: float, skills: dict[Player, Skill]
    ) -> _Team:
        c = self._c
        members = []
        mean = variance = form = settled = 0.0
        for player in players:
            skill = skills.get(player) or self.seeded(self.start, int(at))
            rating, own_mean, own_variance, own_form, played, last = skill
            if at > last:
                years = (at - last) / _YEAR
                own_form *= c.form_years / (c.form_years + years)
                own_variance += c.drift_per_year * years
                if own_variance > self._widest:
                    own_variance = self._widest
            members.append((player, rating, own_mean, own_variance, own_form, played))
            mean += own_mean
            variance += own_variance
            form += own_form
            settled += played / (played + c.settling_matches)
        size, stretch = len(players), self._odds.stretch
        variance *= stretch * stretch
        if size == 1:
            return (mean, variance, form, settled), 1.0, members
        # All sides scale their members' average alike, so that it is no matter where zero skill lies.
        share = smallest**c.team_exponent / size
        mean *= share
        if size > smallest:
            mean += self._numbers[0] * log(size / smallest)
        return (mean, share * share * variance, share * form, share * settled), share, members

    def _update(self, team: _Team, step: float, info: float, outcome: int, at: float) -> None:
        """Move each member by their variance times the side's step, and narrow them by its information."""
        c = self._c
        strength, share, members = team
        step *= share
        share *= self._odds.stretch
        # Blind to the opponent's variance, or narrowing would refund more of a loss to a regular.
        shrink = share * share * info / (1.0 + c.narrowing_brake * info * strength[1])
        for player, rating, mean, variance, form, played in members:
            mean += variance * step + self._practice(played)
            variance += c.drift_per_match - variance * variance * shrink
            if variance > self._widest:
                variance = self._widest
            target = self._target(mean, variance)
            if outcome != (LOSS if target > rating else WIN):
                rating = target
            self.skills[player] = rating, mean, variance, c.form_memory * form + step, played + 1.0, at

    def _practice(self, played: float) -> float:
        half = self._c.practice_matches
        return self._c.practice_gain * half / ((played + half) * (played + half + 1.0))

    def _target(self, mean: float, variance: float) -> float:
        return CENTRE + POINTS * (mean - self._c.discount * sqrt(variance))

    def _learn_numbers(self, sizes: list[int], moves: list[tuple[float, float]]) -> None:
        smallest = min(sizes)
        pull = info = 0.0
        for size, (step, shrink) in zip(sizes, moves, strict=True):
            if size > smallest:
                surplus = log(size / smallest)
                pull += surplus * step
                info += surplus * surplus * shrink
        worth, variance = self._numbers
        variance /= 1.0 + variance * info
        self._numbers = worth + variance * pull, variance

    def _parts(self, before: Skill, unscored: Skill, after: Skill, outcome: int) -> list[Part]:
        practice = POINTS * self._practice(before[4])
        certainty = self._target(0.0, after[2]) - self._target(0.0, before[2])
        owed = self._target(before[1], before[2]) - before[0]
        held = after[0] - self._target(after[1], after[2])
        parts = [
            Part("the result against the odds", POINTS * (unscored[1] - before[1]) - practice),
            Part("the score margin", POINTS * (after[1] - unscored[1])),
            Part("players improve with practice", practice),
            Part("being better measured" if certainty > 0 else "skill may have changed with time", certainty),
            Part("catching up on points held back" if owed > 0 else "catching up on points spared", owed),
            Part("a win never costs points" if outcome == WIN else "a loss never earns points", held),
        ]
        return _adding_up(parts, after[0] - before[0])


def _result_evidence(result: float, gap: float) -> tuple[float, float]:
    """The slope and curvature of a result's log likelihood.

    Variance plays no part in them and only damps the step, so that losing to a newcomer costs less.
    """
    # The logistic function, in a form that cannot overflow.
    chance = 0.5 + 0.5 * tanh(0.5 * gap)
    return result - chance, chance * (1.0 - chance)


def _adding_up(parts: list[Part], change: float) -> list[Part]:
    """The parts that are not zero, with rounding error moved so that their sum is exactly the change."""
    # Multiples of a power of two add without rounding.
    grain = 2.0**-20
    parts = [Part(reason, grains * grain) for reason, points in parts if (grains := round(points / grain))]
    if parts:
        parts[0] = Part(parts[0].reason, change - sum(part.points for part in parts[1:]))
    return parts
