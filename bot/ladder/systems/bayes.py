"""The default system: a normal belief about each player's skill. docs/bayes.md has the formulas."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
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

# A player as they enter a match: their `Strength`, then their rating and matches played.
_Entrant = tuple[float, float, float, float, float, float]
# A side as it enters a match: its strength, each member's share in that, and the members.
_Team = tuple[Strength, float, list[tuple[Player, _Entrant]]]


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
        sides, at = match.sides, float(match.at)
        if len(sides) != 2 or len(sides[0].players) != len(sides[1].players):
            self._rate_field(sides, at)
            return
        ahead, behind = sides
        lead = behind.place - ahead.place
        if lead < 0:
            ahead, behind = behind, ahead
        won, lost = (WIN, LOSS) if lead else (DRAW, DRAW)
        winners, losers = ahead.players, behind.players
        # Most matches are duels, which need no team built for them.
        if len(winners) == 1:
            winner, loser = winners[0], losers[0]
            ours, theirs = self._enter(self.skills.get(winner), at), self._enter(self.skills.get(loser), at)
            step, info = self._meet(ours, theirs, ahead.score, behind.score, not lead)
            self._update(winner, ours, step, info, ours[1], won, at)
            self._update(loser, theirs, -step, info, theirs[1], lost, at)
        else:
            first, second = self._team(winners, len(winners), at), self._team(losers, len(winners), at)
            step, info = self._meet(first[0], second[0], ahead.score, behind.score, not lead)
            self._update_team(first, step, info, won, at)
            self._update_team(second, -step, info, lost, at)

    def odds(self, match: Match) -> list[float]:
        teams = self._teams(match.sides, float(match.at))
        return [self._odds.forecast(first[0], second[0])[0] for first, second in combinations(teams, 2)]

    def explain(self, match: Match) -> dict[Player, list[Part]]:
        before = {
            player: self.skills.get(player) or self.seeded(self.start, match.at) for player in match.players
        }
        plain = self._rerun(match, before, practice_gain=0.0, margin_share=0.0)
        scored = self._rerun(match, before, practice_gain=0.0)
        self.rate(match)
        return {
            player: self._parts(before[player], plain[player], scored[player], self.skills[player], outcome)
            for side, outcome in zip(match.sides, outcomes(match.sides), strict=True)
            for player in side.players
        }

    def seeded(self, rating: float, at: int) -> Skill:
        return rating, (rating - self.start) / POINTS, self._widest, 0.0, 0.0, float(at)

    def shifted(self, skill: Skill, points: float) -> Skill:
        return skill[0] + points, skill[1] + points / POINTS, *skill[2:]

    def read(self, skill: Skill, at: int) -> Reading:
        mean, variance, _, _, rating, _ = self._enter(skill, at)
        return Reading(rating, CENTRE + POINTS * mean, POINTS * sqrt(variance))

    def _meet(
        self, ours: Strength, theirs: Strength, score: float | None, other: float | None, tied: bool
    ) -> tuple[float, float]:
        """The step and information of the side ahead: `_rate_field` for two sides, less its bookkeeping."""
        stretch = self._odds.stretch
        gap, variance = stretch * (ours[0] - theirs[0]), stretch * stretch * (ours[1] + theirs[1])
        pull, info = _result_evidence(0.5 if tied else 1.0, gap)
        if score is not None and other is not None and self._margins.agrees(score, other, tied):
            pull, info, square, expected = self._margins.evidence(score, other, gap, variance, pull, info)
            self._margins.learn(square, expected)
        if not tied:
            self._odds.learn(ours, theirs, 1.0)
        return stretch * pull / (1.0 + info * variance), stretch * stretch * info

    def _rate_field(self, sides: Sequence[Side], at: float) -> None:
        """Each side meets the average of the others, so the work grows with the sides and not the pairs."""
        c, stretch, count, others = self._c, self._odds.stretch, len(sides), len(sides) - 1
        sides = sorted(sides, key=lambda side: side.place)
        places = [side.place for side in sides]
        teams = self._teams(sides, at)
        strengths = [team[0] for team in teams]
        means = [stretch * strength[0] for strength in strengths]
        mean_sum, square_sum = sum(means), sum([mean * mean for mean in means])
        variances = [stretch * stretch * strength[1] for strength in strengths]
        variance_sum = sum(variances)
        scores = self._margins.usable(sides)
        score_sum = sum(scores)
        duels = others * (1 + c.field_duels) / (others + c.field_duels)
        bend = c.tail_discount * (1 - 2 / count)
        # How much of a coin's variance remains in the share beaten, among equals.
        scatter = 2 / 3 * (count - 2) / others
        squares = expectations = 0.0
        moves = []
        for index, outcome in enumerate(outcomes(sides)):
            place, mean, variance = places[index], means[index], variances[index]
            beaten = 1.0 - (bisect_left(places, place) + bisect_right(places, place) - 1) / (2 * others)
            rest, rest_variance = (mean_sum - mean) / others, (variance_sum - variance) / others
            spread = abs((square_sum - mean * mean) / others - rest * rest) if others > 1 else 0.0
            gap = mean - rest
            pull, info = _result_evidence(beaten, gap / sqrt(1.0 + pi / 8 * spread))
            pull -= bend * (beaten * (1.0 - beaten) - scatter * info)
            if scores:
                score = scores[index]
                # Rounding must not make a margin of a dead heat.
                other = score if places[0] == places[-1] else (score_sum - score) / others
                pull, info, square, expected = self._margins.evidence(
                    score, other, gap, variance + rest_variance, pull, info
                )
                squares += square
                expectations += expected
            gain = duels * stretch / (1.0 + info * (duels * variance + rest_variance))
            self._update_team(teams[index], gain * pull, duels * stretch * stretch * info, outcome, at)
            moves.append((gain * pull, gain * stretch * info))
        if scores:
            self._margins.learn(squares / count, expectations / count)
        self._learn_numbers([len(side.players) for side in sides], moves)
        self._odds.learn_field(strengths, places)

    def _enter(self, skill: Skill | None, at: float) -> _Entrant:
        c = self._c
        rating, mean, variance, form, played, last = skill or self.seeded(self.start, int(at))
        if at > last:
            years = (at - last) / _YEAR
            form *= c.form_years / (c.form_years + years)
            variance += c.drift_per_year * years
        if variance > self._widest:
            variance = self._widest
        return mean, variance, form, played / (played + c.settling_matches), rating, played

    def _teams(self, sides: Sequence[Side], at: float) -> list[_Team]:
        smallest = min([len(side.players) for side in sides])
        return [self._team(side.players, smallest, at) for side in sides]

    def _team(self, players: Sequence[Player], smallest: int, at: float) -> _Team:
        members = []
        mean = variance = form = settled = 0.0
        for player in players:
            entrant = self._enter(self.skills.get(player), at)
            members.append((player, entrant))
            mean += entrant[0]
            variance += entrant[1]
            form += entrant[2]
            settled += entrant[3]
        size = len(players)
        # All sides scale their members' average alike, so that it is no matter where zero skill lies.
        share = smallest**self._c.team_exponent / size
        mean *= share
        if size > smallest:
            mean += self._numbers[0] * log(size / smallest)
        return (mean, share * share * variance, share * form, share * settled), share, members

    def _update_team(self, team: _Team, step: float, info: float, outcome: int, at: float) -> None:
        strength, share, members = team
        step, info, side_variance = share * step, share * share * info, strength[1] / (share * share)
        for player, entrant in members:
            self._update(player, entrant, step, info, side_variance, outcome, at)

    def _update(
        self, player: Player, before: _Entrant, step: float, info: float, side: float, outcome: int, at: float
    ) -> None:
        """`side` is the summed variance of the player's side."""
        c = self._c
        mean, variance, form, _, rating, played = before
        practised = played + c.practice_matches
        mean += variance * step + c.practice_gain * c.practice_matches / (practised * (practised + 1.0))
        # Blind to the opponent's variance, or narrowing would refund more of a loss to a regular.
        variance += c.drift_per_match - variance * variance * info / (1.0 + c.narrowing_brake * info * side)
        target = self._target(mean, variance)
        if outcome != (LOSS if target > rating else WIN):
            rating = target
        self.skills[player] = rating, mean, variance, c.form_memory * form + step, played + 1.0, at

    def _target(self, mean: float, variance: float) -> float:
        return CENTRE + POINTS * (mean - self._c.discount * sqrt(variance))

    def _learn_numbers(self, sizes: list[int], moves: list[tuple[float, float]]) -> None:
        smallest = min(sizes)
        pull = info = 0.0
        for size, (step, damped_info) in zip(sizes, moves, strict=True):
            if size > smallest:
                surplus = log(size / smallest)
                pull += surplus * step
                info += surplus * surplus * damped_info
        worth, variance = self._numbers
        variance /= 1.0 + variance * info
        self._numbers = worth + variance * pull, variance

    def _rerun(self, match: Match, before: dict[Player, Skill], **without: float) -> dict[Player, Skill]:
        """The skills that the match would leave with parts of the model switched off."""
        other = Bayes(replace(self.settings, constants=replace(self._c, **without)), self.calendar)
        other.shared, other.skills = self.shared, dict(before)
        other.rate(match)
        return other.skills

    def _parts(self, before: Skill, plain: Skill, scored: Skill, after: Skill, outcome: int) -> list[Part]:
        certainty = self._target(0.0, after[2]) - self._target(0.0, before[2])
        owed = self._target(before[1], before[2]) - before[0]
        held = after[0] - self._target(after[1], after[2])
        parts = [
            Part("the result against the odds", POINTS * (plain[1] - before[1])),
            Part("the score margin", POINTS * (scored[1] - plain[1])),
            Part("players improve with practice", POINTS * (after[1] - scored[1])),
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
