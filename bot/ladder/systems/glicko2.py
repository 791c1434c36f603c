"""Glicko-2. The steps are those of Glickman's "Example of the Glicko-2 system"."""

from collections.abc import Callable, Iterable
from datetime import date
from itertools import combinations
from math import exp, log, pi, sin, sqrt, tanh
from typing import NamedTuple

from bot.ladder.matches import Match, Player, Side
from bot.ladder.systems.base import Part, Reading, Skill, System, share_won

CENTRE, SCALE = 1500.0, 173.7178
_WIDEST = 350 / SCALE

_TOLERANCE = 1e-6
# The paper reports at most 19 iterations in 10,000 simulations.
_MOST_ITERATIONS = 100
# The paper has no limits, but one upset in a large free-for-all counts as twenty: step 7 then overshoots, the
# volatility feeds on that, and ratings run to tens of thousands. The volatility is in times a newcomer's.
_MOST_VOLATILITY = 2.5
_MOST_CHANGE = 700 / SCALE
# A game whose result was certain tells nothing, and the paper divides by what it tells.
_LEAST_INFORMATION = 1e-9

# A side's share of the game, from its own score and the other's. None leaves it to the result.
Scoring = Callable[[float, float], float | None]


def _by_points(ours: float, theirs: float) -> float | None:
    if ours < 0 or theirs < 0:
        return None
    return (sin((ours / (ours + theirs) - 0.5) * pi) + 1) / 2 if ours + theirs else 0.5


SCORING: dict[str, Scoring] = {"result": lambda *_: None, "points": _by_points}


class _Period(NamedTuple):
    """A skill. All but the rating are on the Glicko-2 scale."""

    # As if the period closed now.
    rating: float
    deviation: float
    volatility: float
    # At the period's start, which all of its games are rated against.
    first_mean: float
    first_deviation: float
    first_volatility: float
    # The sums of steps 3 and 4 so far.
    information: float
    surprise: float
    period: float


def _weight(variance: float) -> float:
    return 1 / sqrt(1 + 3 * variance / pi**2)


def _expected(gap: float) -> float:
    return (1 + tanh(gap / 2)) / 2


def _volatility(
    deviation: float, volatility: float, variance: float, improvement: float, tau: float
) -> float:
    """Step 5, by the Illinois algorithm."""
    origin, known = log(volatility**2), deviation**2 + variance

    def slope(x: float) -> float:
        return (
            exp(x) * (improvement**2 - known - exp(x)) / (2 * (known + exp(x)) ** 2) - (x - origin) / tau**2
        )

    a = origin
    if improvement**2 > known:
        b = log(improvement**2 - known)
    else:
        b = next((x for k in range(1, _MOST_ITERATIONS) if slope(x := origin - k * tau) >= 0), origin)
    at_a, at_b = slope(a), slope(b)
    for _ in range(_MOST_ITERATIONS):
        if abs(b - a) <= _TOLERANCE or at_a == at_b:
            break
        c = a + (a - b) * at_a / (at_b - at_a)
        at_c = slope(c)
        a, at_a = (b, at_b) if at_c * at_b <= 0 else (a, at_a / 2)
        b, at_b = c, at_c
    return exp(a / 2)


class Glicko2(System):
    width = len(_Period._fields)
    start = CENTRE
    # How many matches the ladder has had, for when each is a period.
    shared: tuple[float, ...] = (0.0,)

    def rate(self, match: Match) -> None:
        self.shared = (self.shared[0] + 1,)
        period = self._period(match.at)
        teams = [
            [self._entering(player, period, match.at) for player in side.players] for side in match.sides
        ]
        means = [_mean(each.first_mean for each in team) for team in teams]
        weights = [_weight(_mean(each.first_deviation**2 for each in team)) for team in teams]
        for ours, side in enumerate(match.sides):
            information = surprise = 0.0
            for theirs, other in enumerate(match.sides):
                if theirs != ours:
                    expected = _expected(weights[theirs] * (means[ours] - means[theirs]))
                    information += weights[theirs] ** 2 * expected * (1 - expected)
                    surprise += weights[theirs] * (self._outcome(side, other) - expected)
            for player, each in zip(side.players, teams[ours], strict=True):
                self.skills[player] = self._closed(
                    each, each.information + information, each.surprise + surprise
                )

    def odds(self, match: Match) -> list[float]:
        sides = []
        for side in match.sides:
            team = [self.read(self.skill_of(player, match.at), match.at) for player in side.players]
            variance = _mean(((each.deviation or 0) / SCALE) ** 2 for each in team)
            sides.append((_mean(each.rating for each in team) / SCALE, variance))
        return [_expected(_weight(a[1] + b[1]) * (a[0] - b[0])) for a, b in combinations(sides, 2)]

    def explain(self, match: Match) -> dict[Player, list[Part]]:
        before = {player: _Period(*self.skill_of(player, match.at)) for player in match.players}
        self.rate(match)
        explained = {}
        for player, old in before.items():
            new = _Period(*self.skills[player])
            earlier = old.surprise if old.period == new.period else 0.0
            reweighed = SCALE * earlier * (new.deviation**2 - old.deviation**2)
            what = "score" if self.settings.scoring == "points" else "result"
            explained[player] = [
                Part(f"the {what} against the odds", new.rating - old.rating - reweighed),
                Part(f"earlier games this {self.settings.period}, weighed again beside this one", reweighed),
            ]
        return explained

    def seeded(self, rating: float, at: int) -> Skill:
        return self._opened(rating, _WIDEST, self.settings.volatility, self._period(at))

    def shifted(self, skill: Skill, points: float) -> Skill:
        old = _Period(*skill)
        return old._replace(rating=old.rating + points, first_mean=old.first_mean + points / SCALE)

    def read(self, skill: Skill, at: int) -> Reading:
        old = _Period(*skill)
        deviation = _widened(old, self._periods_between(old.period, self._period(at)))
        return Reading(old.rating, old.rating, deviation * SCALE, old.volatility)

    def _entering(self, player: Player, period: float, at: int) -> _Period:
        old = _Period(*self.skill_of(player, at))
        if old.period >= period:
            return old
        sat_out = self._periods_between(old.period, period) - 1
        return self._opened(old.rating, _widened(old, sat_out), old.volatility, period)

    def _opened(self, rating: float, deviation: float, volatility: float, period: float) -> _Period:
        return _Period(
            rating, deviation, volatility, (rating - CENTRE) / SCALE, deviation, volatility, 0, 0, period
        )

    def _closed(self, old: _Period, information: float, surprise: float) -> _Period:
        """Steps 3 to 8."""
        variance = 1 / max(information, _LEAST_INFORMATION)
        volatility = _volatility(
            old.first_deviation, old.first_volatility, variance, variance * surprise, self.settings.tau
        )
        volatility = min(volatility, _MOST_VOLATILITY * self.settings.volatility)
        deviation = 1 / sqrt(1 / (old.first_deviation**2 + volatility**2) + information)
        rating = CENTRE + SCALE * (
            old.first_mean + max(-_MOST_CHANGE, min(_MOST_CHANGE, deviation**2 * surprise))
        )
        return _Period(
            rating, min(deviation, _WIDEST), volatility, *old[3:6], information, surprise, old.period
        )

    def _outcome(self, side: Side, other: Side) -> float:
        if side.score is not None and other.score is not None:
            scores = (
                (side.score, other.score)
                if self.settings.score_order == "high"
                else (other.score, side.score)
            )
            if (share := SCORING[self.settings.scoring](*scores)) is not None:
                return share
        return share_won(side, other)

    def _period(self, at: int) -> float:
        """A number that is the same throughout a period, and rises by one with each but a season."""
        kind = self.settings.period
        if kind == "match":
            return self.shared[0]
        day = self.calendar.day(at)
        if kind == "month":
            return 12 * date.fromordinal(day).year + date.fromordinal(day).month
        # Day 1 was a Monday.
        return (
            (day - 1) // 7 if kind == "week" else self.calendar.season(day).first if kind == "season" else day
        )

    def _periods_between(self, earlier: float, later: float) -> float:
        if self.settings.period != "season":
            return max(0, later - earlier)
        count, day = 0, int(earlier)
        while (day := self.calendar.season(day).last + 1) <= later:
            count += 1
        return count


def _widened(skill: _Period, periods: float) -> float:
    """Step 6, for each period without a game."""
    return min(_WIDEST, sqrt(skill.deviation**2 + periods * skill.volatility**2))


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed)
