"""Turns a log into careers, one entry at a time. Live play, rewinds and files all come through here."""

from collections.abc import Iterable
from math import inf

from bot.ladder.calendar import Scope, Span
from bot.ladder.career import Career, Tally
from bot.ladder.decay import Decay
from bot.ladder.divisions import MASTER, advance
from bot.ladder.matches import LOSS, WIN, Match, Player, outcomes
from bot.ladder.rulebook import Rulebook

_UNPLAYED: Tally = (0, 0, 0, 0, -inf)
_NO_DAYS = Span(0, 0)


class _Table:
    """One scope's state in the running year or season."""

    def __init__(self, rules: Rulebook, span: Span) -> None:
        self.span = span
        self.system = rules.system()
        self.tallies: dict[Player, Tally] = {}


class Replay:
    def __init__(self, rules: Rulebook, scopes: tuple[Scope, ...] | None = None) -> None:
        """Leave `scopes` out for all of the ladder's."""
        self.rules = rules
        self.scopes = scopes or rules.settings.scopes
        self.tables = {scope: _Table(rules, _NO_DAYS) for scope in self.scopes}
        self.decay = Decay(rules, [])
        self.day = self._last_played = 0
        self._calendar = rules.calendar
        self._day_ends: float = -inf
        self._season = _NO_DAYS
        # Last day played, progress and steps of decay.
        self._climbs: dict[Player, tuple[int, int, int]] = {}
        self._newcomer = (0, 0 if rules.settings.divisions else MASTER, 0)
        self._decays = rules.settings.decay and rules.settings.main_scope in self.scopes
        # A day in the player's last season, and the rating they ended it with.
        self._past_seasons: dict[Player, tuple[int, float]] = {}

    def resume(self, at: int, shared: tuple[float, ...], played_days: list[int]) -> None:
        """Start just after the entry at this time, from the ladder's state then."""
        self.turn_to(at)
        self.decay.played_days = played_days
        self._last_played = played_days[-1] if played_days else 0
        width = len(shared) // len(self.tables)
        for index, table in enumerate(self.tables.values()):
            table.system.shared = shared[index * width : (index + 1) * width]

    def recall(self, player: Player, career: Career) -> None:
        """After `resume`, bring back a player who is about to play."""
        self._climbs[player] = career.last_played, career.progress, career.steps
        for scope, table in self.tables.items():
            form = career.form(scope)
            if career.day >= table.span.first:
                table.tallies[player], table.system.skills[player] = form[:5], form.skill
            elif scope == "season":
                self._past_seasons[player] = career.day, form.rating

    def turn_to(self, at: int) -> None:
        """Move on to this time, past any resets. Days on which nothing happened cost nothing."""
        if at < self._day_ends:
            return
        day = self.day = self._calendar.day(at)
        self._day_ends = self._calendar.instant(day + 1)
        if day > self._season.last:
            self._season = self._calendar.season(day)
        for scope, table in self.tables.items():
            if day > table.span.last:
                if scope == "season" and self.rules.settings.carry_over:
                    for player, skill in table.system.skills.items():
                        self._past_seasons[player] = table.span.last, skill[0]
                self.tables[scope] = _Table(self.rules, self._calendar.span(scope, day))

    def admit(self, players: Iterable[Player], at: int) -> None:
        """Give those who are new to a scope the rating that they bring to it, if any."""
        for player in players:
            if player not in self._climbs and player in self.rules.starts:
                for table in self.tables.values():
                    table.system.skills[player] = table.system.seeded(self.rules.starts[player], at)
            elif self.rules.settings.carry_over and player in self._past_seasons:
                earned_on, rating = self._past_seasons.pop(player)
                system = self.tables["season"].system
                rating = self.rules.carried(rating, system.start, earned_on, self.day)
                system.skills[player] = system.seeded(rating, at)

    def play(self, match: Match) -> None:
        """Apply a match that was not abandoned. All of a replay's time goes here, hence the plain style."""
        if match.at >= self._day_ends:
            self.turn_to(match.at)
        if self._past_seasons or self.rules.starts:
            self.admit(match.players, match.at)
        day, climbs, tables = self.day, self._climbs, self.tables.values()
        if day != self._last_played:
            self._last_played = day
            self.decay.played_days.append(day)
        for table in tables:
            table.system.rate(match)
        results = iter(outcomes(match.sides))
        for side in match.sides:
            outcome = next(results)
            for player in side.players:
                last_played, progress, steps = climbs.get(player, self._newcomer)
                if progress < MASTER:
                    progress = advance(progress, outcome)
                elif self._decays:
                    if day > last_played:
                        steps = self.decay.grown(player, steps, last_played, day - 1, self._season)
                    if steps and outcome == WIN:
                        steps -= 1
                climbs[player] = day, progress, steps
                for table in tables:
                    wins, draws, losses, streak, peak = table.tallies.get(player, _UNPLAYED)
                    if (rating := table.system.skills[player][0]) > peak:
                        peak = rating
                    if outcome == WIN:
                        table.tallies[player] = wins + 1, draws, losses, streak + 1 if streak > 0 else 1, peak
                    elif outcome == LOSS:
                        table.tallies[player] = (
                            wins,
                            draws,
                            losses + 1,
                            streak - 1 if streak < 0 else -1,
                            peak,
                        )
                    else:
                        table.tallies[player] = wins, draws + 1, losses, 0, peak

    def numbers(self, player: Player) -> tuple[float, ...]:
        """The career of a player in the entry just applied, as `Career.of` reads it."""
        numbers: tuple[float, ...] = (self.day, *self._climbs[player])
        for table in self.tables.values():
            numbers += table.tallies[player] + table.system.skills[player]
        return numbers

    def career(self, player: Player) -> Career:
        return Career.of(self.numbers(player), self.scopes)

    def shared(self) -> tuple[float, ...]:
        """The state of the ladder as a whole, as `resume` reads it."""
        shared: tuple[float, ...] = ()
        for table in self.tables.values():
            shared += table.system.shared
        return shared
