"""A ladder's days, years and seasons. A day is an ordinal, as `date.toordinal` gives it."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Literal, NamedTuple

Scope = Literal["lifetime", "year", "season"]
SeasonRule = Literal["quarterly", "monthly", "manual", "off"]

SCOPES: tuple[Scope, ...] = ("lifetime", "year", "season")
NOON = time(12)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SECOND = timedelta(seconds=1)
_MONTHS = {"quarterly": 3, "monthly": 1}


class Span(NamedTuple):
    """A run of days, both ends included."""

    first: int
    last: int


# A few days inside the range of `date`, so that either end converts to any time zone.
ALWAYS = Span(date.min.toordinal() + 3, date.max.toordinal() - 3)


def moment(at: float, zone: tzinfo = UTC) -> datetime:
    # Not `fromtimestamp`, which refuses times before 1970 on Windows.
    return (_EPOCH + _SECOND * at).astimezone(zone)


@dataclass(frozen=True, slots=True)
class Calendar:
    zone: tzinfo
    rule: SeasonRule
    # Seasons whose dates are settled, in order. The rule fills the time around them.
    fixed: tuple[Span, ...] = ()

    def day(self, at: float) -> int:
        return moment(at, self.zone).toordinal()

    def instant(self, day: int, clock: time = time.min) -> int:
        return int(datetime.combine(date.fromordinal(day), clock, self.zone).timestamp())

    def span(self, scope: Scope, day: int) -> Span:
        """The lifetime, year or season that holds this day."""
        if scope == "lifetime":
            return ALWAYS
        return _months_around(day, 12) if scope == "year" else self.season(day)

    def season(self, day: int) -> Span:
        if self.rule == "off":
            return ALWAYS
        first, last = _months_around(day, _MONTHS[self.rule]) if self.rule in _MONTHS else ALWAYS
        index = bisect_left(self.fixed, day, key=lambda season: season.last)
        if index < len(self.fixed):
            if self.fixed[index].first <= day:
                return self.fixed[index]
            last = min(last, self.fixed[index].first - 1)
        if index:
            first = max(first, self.fixed[index - 1].last + 1)
        return Span(first, last)

    def under(self, rule: SeasonRule, first_day: int, today: int) -> "Calendar":
        """This calendar under a new rule: past seasons keep their dates, and the running one its start."""
        if self.rule == "off":
            return Calendar(self.zone, rule, self.fixed)
        running = self.season(today)
        kept = {season for season in self.fixed if season.last < running.first}
        while first_day < running.first:
            kept.add(season := self.season(first_day))
            first_day = season.last + 1
        if rule in _MONTHS:
            start = (
                max(running.first, min(first_day, today)) if running.first == ALWAYS.first else running.first
            )
            kept.add(Span(start, _months_around(today, _MONTHS[rule]).last))
        return Calendar(self.zone, rule, tuple(sorted(kept)))


def _months_around(day: int, months: int) -> Span:
    today = date.fromordinal(day)
    first = (today.month - 1) // months * months
    years, following = divmod(first + months, 12)
    return Span(
        date(today.year, first + 1, 1).toordinal(),
        date(today.year + years, following + 1, 1).toordinal() - 1,
    )
