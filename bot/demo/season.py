"""An invented club and its best-of-five duels. Each day has its own seed, so every run is the same."""

from datetime import date, time
from random import Random
from typing import NamedTuple

from bot.files.results import Person, Result, Results
from bot.ladder.matches import Match, Side, places_from
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings

# The middle of a season, and late enough for the season, the year and the lifetime to differ.
TODAY = date(2026, 5, 19).toordinal()
_FIRST_DAY = date(2025, 12, 1).toordinal()
_CALENDAR = Rulebook(Settings()).calendar
_EVENING, _EVENING_SECONDS = time(18, 30), 5 * 3600
_ROUNDS_TO_WIN = 3


class _Regular(NamedTuple):
    name: str
    # A lead of 400 wins ten rounds for each one lost.
    strength: int
    # The chance of turning up on an evening.
    keenness: float
    # In days before TODAY. Someone who has left plays on the eve of leaving.
    joined: int = TODAY - _FIRST_DAY
    left: int | None = None


# The visitor plays the first two, so from TODAY on they have no games but the visitor's.
_CLUB = (
    _Regular("Kestrel", 150, 0.85, left=3),
    _Regular("Mochi", 70, 0.85, left=0),
    _Regular("Vanta", 260, 0.8, left=5),
    _Regular("Quasar", 190, 0.85),
    _Regular("ねこまた", 140, 0.8),
    _Regular("Tundra", 110, 0.85),
    _Regular("pixel_witch", 90, 0.9),
    _Regular("Señor Lag", 40, 0.85),
    _Regular("Halcyon", -20, 0.45),
    _Regular("Brick", 30, 0.9),
    _Regular("Nightjar", -20, 0.75),
    _Regular("Zugzwang", -50, 0.35),
    _Regular("Fennel", -10, 0.7),
    _Regular("Orbit", -30, 0.5),
    _Regular("Dr. Whiff", -60, 0.8),
    _Regular("Juniper", -80, 0.4, joined=80),
    _Regular("Saltmine", -100, 0.5, left=30),
    _Regular("Wombat", -120, 0.3, joined=60),
    _Regular("Comet", 190, 0.8, joined=16),
    _Regular("Tofu", -40, 0.5, joined=14),
    _Regular("Glitch", -150, 0.3, joined=35),
    _Regular("Marmot", 10, 0.5, joined=8),
    _Regular("Puddle", -180, 0.4, joined=10),
    _Regular("Sprout", -90, 0.6, joined=3),
)


def history() -> Results:
    """Everything up to yesterday."""
    results = [result for day in range(_FIRST_DAY, TODAY) for result in evening(day)]
    return Results([Person(regular.name) for regular in _CLUB], results)


def evening(day: int) -> list[Result]:
    random = Random(day)
    present = [index for index, regular in enumerate(_CLUB) if _turns_up(regular, TODAY - day, random)]
    pairs = []
    for player in present if len(present) > 1 else ():
        others = [other for other in present if other != player]
        # People mostly challenge someone of about their own level.
        appeal = [1 / (80 + abs(_CLUB[other].strength - _CLUB[player].strength)) for other in others]
        pairs.append((player, *random.choices(others, appeal)))
    random.shuffle(pairs)
    start = _CALENDAR.instant(day, _EVENING)
    times = sorted(random.sample(range(start, start + _EVENING_SECONDS, 60), len(pairs)))
    return [
        Result(str(at), ("1", "2"), Match(at, _duel(pair, random)))
        for at, pair in zip(times, pairs, strict=True)
    ]


def _turns_up(regular: _Regular, days_ago: int, random: Random) -> bool:
    is_keen = random.random() < regular.keenness
    if regular.left is not None and days_ago <= regular.left + 1:
        return days_ago > regular.left
    return is_keen and days_ago <= regular.joined


def _duel(pair: tuple[int, ...], random: Random) -> tuple[Side, ...]:
    lead = _CLUB[pair[0]].strength - _CLUB[pair[1]].strength
    rounds = [0, 0]
    while max(rounds) < _ROUNDS_TO_WIN:
        rounds[random.random() > 1 / (1 + 10 ** (-lead / 400))] += 1
    places = places_from(rounds, "high")
    return tuple(Side((pair[side],), places[side], rounds[side]) for side in (0, 1))
