"""Turns a log into careers, one entry at a time. Live play, rewinds and files all come through here."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from math import inf

from bot.ladder.calendar import Scope, Span
from bot.ladder.career import Career
from bot.ladder.decay import Decay
from bot.ladder.divisions import MASTER, advance
from bot.ladder.matches import LOSS, WIN, Match, Player, outcomes
from bot.ladder.rulebook import Rulebook

_NO_DAYS = Span(0, 0)
# Where each figure stands in a tally, which is laid out as a `Form` is.
_WINS, _DRAWS, _LOSSES, _STREAK, _PEAK = range(5)
# It has 36 possible cases, and most of a large ladder's players never leave them.
_advance = cache(advance)


@dataclass(slots=True)
class _Climb:
    progress: int
    last_played: int = 0
    # Steps of decay that stood after that match.
    steps: int = 0


class _Table:
    """A scope's state in the running year or season. Scopes that began together share one until they part."""

    __slots__ = ("skills", "system", "tallies")

    def __init__(self, rules: Rulebook) -> None:
        self.system = rules.system()
        self.skills = self.system.skills
        self.tallies: dict[Player, list[float]] = defaultdict([0, 0, 0, 0, -inf].copy)


class Replay:
    def __init__(self, rules: Rulebook, scopes: tuple[Scope, ...] | None = None) -> None:
        """Leave `scopes` out for all of the ladder's."""
        self.rules = rules
        self.scopes = scopes or rules.settings.scopes
        self.tables = {scope: _Table(rules) for scope in self.scopes}
        self.skill_width = self.tables[self.scopes[0]].system.width
        self._spans = dict.fromkeys(self.scopes, _NO_DAYS)
        self._distinct = list(self.tables.values())
        self.decay = Decay(rules, [])
        self.day = self._last_played = self.resumed_at = 0
        self.calendar = rules.calendar
        self._day_ends: float = -inf
        self._season = _NO_DAYS
        newcomer = partial(_Climb, 0 if rules.settings.divisions else MASTER)
        self._climbs: dict[Player, _Climb] = defaultdict(newcomer)
        self._decays = rules.settings.decay and rules.settings.main_scope in self.scopes
        # A day in the player's last season, and the rating they ended it with.
        self._past_seasons: dict[Player, tuple[int, float]] = {}
        self._repeat_limit = rules.settings.repeat_limit
        # Today's games between each set of sides.
        self._meetings: Counter[frozenset[frozenset[Player]]] = Counter()

    def resume(self, at: int, shared: tuple[float, ...], played_days: list[int]) -> None:
        """Start just after the entry at this time, from the ladder's state then."""
        # Each scope keeps a table of its own, as nothing tells whether they began together.
        day = self.calendar.day(at)
        self._spans = {scope: self.calendar.span(scope, day) for scope in self.scopes}
        self.resumed_at = at
        self.turn_to(at)
        self.decay.played_days = played_days
        self._last_played = played_days[-1] if played_days else 0
        stored = self.rules.settings.scopes
        width = len(shared) // len(stored)
        for scope, table in self.tables.items():
            first = width * stored.index(scope)
            table.system.shared = shared[first : first + width]

    def recall(self, player: Player, career: Career) -> None:
        """After `resume`, bring back a player who is about to play."""
        self._climbs[player] = _Climb(career.progress, career.last_played, career.steps)
        for scope, table in self.tables.items():
            form = career.form(scope)
            if career.day >= self._spans[scope].first:
                table.tallies[player], table.skills[player] = [*form[:5]], form.skill
            elif scope == "season":
                self._past_seasons[player] = career.day, form.rating

    def turn_to(self, at: int) -> None:
        """Move on to this time, past any resets. Days on which nothing happened cost nothing."""
        if at < self._day_ends:
            return
        day = self.day = self.calendar.day(at)
        self._day_ends = self.calendar.instant(day + 1)
        self._meetings.clear()
        if day > self._season.last:
            self._season = self.calendar.season(day)
        fresh = None
        for scope, span in self._spans.items():
            if day > span.last:
                if scope == "season" and self.rules.settings.carry_over:
                    for player, skill in self.tables[scope].skills.items():
                        self._past_seasons[player] = span.last, skill[0]
                    fresh = None
                fresh = self.tables[scope] = fresh or _Table(self.rules)
                self._spans[scope] = self.calendar.span(scope, day)
        if fresh:
            self._distinct = list(dict.fromkeys(self.tables.values()))

    def admit(self, players: Iterable[Player], at: int) -> None:
        """Give those who are new to a scope the rating that they bring to it, if any."""
        for player in players:
            if player not in self._climbs and player in self.rules.starts:
                for table in self._distinct:
                    table.skills[player] = table.system.seeded(self.rules.starts[player], at)
            elif self.rules.settings.carry_over and player in self._past_seasons:
                earned_on, rating = self._past_seasons.pop(player)
                system = self.tables["season"].system
                rating = self.rules.carried(rating, system.start, earned_on, self.day)
                system.skills[player] = system.seeded(rating, at)

    def meet(self, match: Match) -> int:
        """Count a game of today, and return how many its sides have had."""
        sides = frozenset([frozenset(side.players) for side in match.sides])
        self._meetings[sides] += 1
        return self._meetings[sides]

    def adjust(self, at: int, player: Player, points: float) -> None:
        """Add points to each of a player's running ratings. It is no game, and ends no idleness."""
        self.turn_to(at)
        self.admit([player], at)
        for table in self._distinct:
            skill = table.skills[player] = table.system.shifted(table.system.skill_of(player, at), points)
            table.tallies[player][_PEAK] = max(table.tallies[player][_PEAK], skill[0])

    def play(self, match: Match) -> bool:
        """Apply a match that was not abandoned. False if it is past the repeat limit, and changes nothing.

        All of a replay's time goes here, hence the plain style.
        """
        if match.at >= self._day_ends:
            self.turn_to(match.at)
        if self._repeat_limit and self.meet(match) > self._repeat_limit:
            return False
        if self._past_seasons or self.rules.starts:
            self.admit(match.players, match.at)
        day, sides, tables = self.day, match.sides, self._distinct
        if day != self._last_played:
            self._last_played = day
            self.decay.played_days.append(day)
        for table in tables:
            table.system.rate(match)
        results = iter(outcomes(sides))
        for side in sides:
            outcome = next(results)
            for player in side.players:
                climb = self._climbs[player]
                if climb.progress < MASTER:
                    climb.progress = _advance(climb.progress, outcome)
                elif self._decays:
                    if day > climb.last_played:
                        climb.steps = self.decay.grown(
                            player, climb.steps, climb.last_played, day - 1, self._season
                        )
                    if climb.steps and outcome == WIN:
                        climb.steps -= 1
                climb.last_played = day
                for table in tables:
                    tally = table.tallies[player]
                    if (rating := table.skills[player][0]) > tally[_PEAK]:
                        tally[_PEAK] = rating
                    streak = tally[_STREAK]
                    if outcome == WIN:
                        tally[_WINS] += 1
                        tally[_STREAK] = streak + 1 if streak > 0 else 1
                    elif outcome == LOSS:
                        tally[_LOSSES] += 1
                        tally[_STREAK] = streak - 1 if streak < 0 else -1
                    else:
                        tally[_DRAWS] += 1
                        tally[_STREAK] = 0
        return True

    def numbers(self, player: Player) -> list[float]:
        """The career of a player in the entry just applied, as `Career.of` reads it."""
        climb = self._climbs[player]
        numbers: list[float] = [self.day, climb.last_played, climb.progress, climb.steps]
        for table in self.tables.values():
            numbers += table.tallies[player]
            numbers += table.skills[player]
        return numbers

    def career(self, player: Player) -> Career:
        return Career.of(tuple(self.numbers(player)), self.scopes)

    def shared(self) -> list[float]:
        """The state of the ladder as a whole, as `resume` reads it."""
        shared: list[float] = []
        for table in self.tables.values():
            shared += table.system.shared
        return shared
