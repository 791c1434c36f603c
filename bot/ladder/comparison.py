"""Which rating system predicts a history best. Each match is predicted before it is learnt."""

from array import array
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from math import inf, log, sqrt
from operator import sub
from statistics import fmean
from typing import NamedTuple

from bot.ladder.matches import Match
from bot.ladder.refusal import Refusal
from bot.ladder.replay import Replay
from bot.ladder.rulebook import Rulebook
from bot.ladder.systems.table import SYSTEMS

COIN_LOSS = log(2)
# With fewer scored matches, the standard error is itself too uncertain to go by.
FEWEST_MATCHES = 30
# Luck alone gives a lead of this many standard errors about one time in forty.
_CLEAR = 2
# One miss by a system that was certain would otherwise cost infinitely much.
_LEAST_CHANCE = 1e-12
# The favourite's chance, from a half to one, is cut into this many bands.
_BANDS = 5
# A band with fewer matches would show mostly noise, so it joins its neighbour.
_THINNEST_BAND = 15


class Forecaster:
    """The odds of live play: from the lifetime rating, without decay."""

    def __init__(self, rules: Rulebook) -> None:
        self._replay = Replay(rules, ("lifetime",))

    def foresee(self, match: Match) -> list[float]:
        """The match's `System.odds` from earlier matches alone. Then it is learnt."""
        self._replay.turn_to(match.at)
        self._replay.admit(match.players, match.at)
        odds = self._replay.tables["lifetime"].system.odds(match)
        self._replay.play(match)
        return odds


class Band(NamedTuple):
    """Similar forecasts: the mean chance given to the favourite, and how often the favourite won."""

    predicted: float
    observed: float
    matches: float


class Lead(NamedTuple):
    """How much lower one log loss is than another on the same matches, and the standard error of that."""

    size: float
    error: float

    @property
    def is_clear(self) -> bool:
        return self.size > _CLEAR * self.error


class Score(NamedTuple):
    system: str
    accuracy: float
    log_loss: float
    over_coin: Lead
    # The best system's lead over this one.
    behind: Lead
    calibration: tuple[Band, ...]


class Comparison(NamedTuple):
    played: int
    # The matches of the later half in which not everyone tied.
    scored: int
    # The lowest log loss first.
    scores: list[Score]


class _Entrant:
    def __init__(self, rules: Rulebook, system: str) -> None:
        settings = replace(rules.settings, system=system)  # type: ignore[arg-type]
        self.forecaster = Forecaster(replace(rules, settings=settings))
        self.losses = array("d")
        # Summed over matches: the favourite's chance, the favourite's wins, and the weight.
        self.bands = [[0.0, 0.0, 0.0] for _ in range(_BANDS)]

    def score(self, chances: list[float]) -> None:
        """From the chance that was given to what happened, for each decided pair of one match."""
        self.losses.append(-fmean([log(max(chance, _LEAST_CHANCE)) for chance in chances]))
        weight = 1 / len(chances)
        for chance in chances:
            favourite = max(chance, 1 - chance)
            band = self.bands[min(int((2 * favourite - 1) * _BANDS), _BANDS - 1)]
            band[0] += weight * favourite
            band[1] += weight * (0.5 if chance == 0.5 else chance > 0.5)
            band[2] += weight

    def calibration(self) -> tuple[Band, ...]:
        groups: list[list[list[float]]] = [[]]
        left = float(len(self.losses))
        for band in self.bands:
            if min(left, sum(each[2] for each in groups[-1])) >= _THINNEST_BAND:
                groups.append([])
            groups[-1].append(band)
            left -= band[2]
        totals = (map(sum, zip(*group, strict=True)) for group in groups)
        return tuple(Band(chance / weight, wins / weight, weight) for chance, wins, weight in totals)


class Contest:
    """Every system on one history, under the ladder's other rules. The earlier half only teaches them."""

    def __init__(self, rules: Rulebook, length: int) -> None:
        """`length` is how many matches will be played. Abandoned ones are no part of it."""
        self._entrants = {system: _Entrant(rules, system) for system in SYSTEMS}
        self._unscored = length // 2
        self._played = 0

    def play(self, matches: Iterable[Match]) -> None:
        for match in matches:
            self._played += 1
            leads = [second.place - first.place for first, second in combinations(match.sides, 2)]
            is_scored = self._played > self._unscored and any(leads)
            for entrant in self._entrants.values():
                odds = entrant.forecaster.foresee(match)
                if is_scored:
                    pairs = zip(odds, leads, strict=True)
                    entrant.score([chance if lead > 0 else 1 - chance for chance, lead in pairs if lead])

    def result(self) -> Comparison:
        ranked = sorted(self._entrants.items(), key=lambda entry: sum(entry[1].losses))
        best = ranked[0][1].losses
        if not best:
            raise Refusal(
                "There is nothing to compare yet: that takes matches with a winner in the later half of the "
                f"history. Come back after {2 * FEWEST_MATCHES} matches or so."
            )
        scores = [
            Score(
                system,
                sum(band[1] for band in entrant.bands) / len(best),
                fmean(entrant.losses),
                _lead([COIN_LOSS - loss for loss in entrant.losses]),
                _lead(list(map(sub, entrant.losses, best))),
                entrant.calibration(),
            )
            for system, entrant in ranked
        ]
        return Comparison(self._played, len(best), scores)


def _lead(differences: list[float]) -> Lead:
    """Match by match, so that an upset which fooled both counts against neither."""
    count, mean = len(differences), fmean(differences)
    if count < 2:
        return Lead(mean, inf)
    return Lead(mean, sqrt(sum((each - mean) ** 2 for each in differences) / (count - 1) / count))
