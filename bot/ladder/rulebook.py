"""Everything that a ladder's figures depend on, apart from the entries of its log."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from bot.ladder.calendar import Calendar, Scope, Span
from bot.ladder.career import Career
from bot.ladder.matches import Player
from bot.ladder.settings import Settings
from bot.ladder.systems.base import System
from bot.ladder.systems.table import SYSTEMS

# Less than this is left of a carried rating, and counting further seasons would change nothing that shows.
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True, slots=True)
class Rulebook:
    settings: Settings
    fixed_seasons: tuple[Span, ...] = ()
    # Days that do not count as idle for a player; no two of one player's spans overlap.
    leave: Mapping[Player, tuple[Span, ...]] = field(default_factory=dict)
    # Ratings that players bring to their first match.
    starts: Mapping[Player, float] = field(default_factory=dict)

    @property
    def calendar(self) -> Calendar:
        return Calendar(ZoneInfo(self.settings.timezone), self.settings.seasons, self.fixed_seasons)

    def system(self) -> System:
        """The ladder's rating system, knowing nobody."""
        return SYSTEMS[self.settings.system](self.settings, self.calendar)

    def carried(self, rating: float, start: float, earned_on: int, day: int) -> float:
        """What is left on `day` of a season rating, each reset since having taken its share."""
        calendar, lead = self.calendar, rating - start
        while abs(lead) > _NEGLIGIBLE and (earned_on := calendar.season(earned_on).last + 1) <= day:
            lead *= self.settings.carry_over
        return start + lead

    def opening(self, player: Player, career: Career | None, scope: Scope, day: int) -> float:
        """The rating that a player brings to a match on this day."""
        if career and career.day >= self.calendar.span(scope, day).first:
            return career.form(scope).rating
        start = self.system().start
        if career is None:
            return self.starts.get(player, start)
        return self.carried(career.form(scope).rating, start, career.day, day) if scope == "season" else start
