"""A ladder's days, years and seasons. A day is an ordinal, as `date.toordinal` gives it."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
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
    # By a season's first day.
    names: Mapping[int, str] = field(default_factory=dict, compare=False)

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

    def title(self, scope: Scope, day: int) -> str:
        """What the scope that holds this day is called. It may be a manager's text, and is not escaped."""
        return self.title_of(scope, self.span(scope, day))

    def title_of(self, scope: Scope, span: Span) -> str:
        if scope != "season":
            return "Lifetime" if scope == "lifetime" else f"Year {date.fromordinal(span.last).year}"
        return self.names.get(span.first) or f"Season {dates(span)}".strip()

    def under(self, rule: SeasonRule, first_day: int, today: int) -> "Calendar":
        """This calendar under a new rule: past seasons keep their dates, and the running one its start."""
        if self.rule == "off":
            return replace(self, rule=rule)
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
        changed = replace(self, rule=rule, fixed=tuple(sorted(kept)))
        return changed if rule == "off" else changed._named_as(self, running, changed.season(today))

    def ending(self, today: int, last: int, next_last: int | None = None) -> "Calendar":
        """With a new last day for the running season, and perhaps for the next, which starts the day after.

        The next one otherwise keeps an end that was set for it, if that still lies ahead.
        """
        running = self.season(today)
        kept = [season for season in self.fixed if season.last < running.first]
        kept.append(Span(running.first, last))
        planned = next((season.last for season in self.fixed if season.first > running.last), last)
        if (next_last := next_last or planned) > last:
            kept.append(Span(last + 1, next_last))
        return replace(self, fixed=tuple(kept))._named_as(self, running, Span(running.first, last))

    def _named_as(self, old: "Calendar", was: Span, running: Span) -> "Calendar":
        """The running season and the next keep their names when their first days move."""
        names = {first: name for first, name in old.names.items() if first < was.first}
        for before, after in ((was.first, running.first), (was.last + 1, running.last + 1)):
            if before in old.names and after < ALWAYS.last:
                names[after] = old.names[before]
        return replace(self, names=names)


def written_day(day: int) -> str:
    when = date.fromordinal(day)
    return f"{when.day} {when:%b} {when.year}"


def dates(span: Span) -> str:
    """As short as tells it from any other season: whole months go without their days."""
    first, last = map(date.fromordinal, span)
    opening, closing = f"{first.day} {first:%b}", f"{last.day} {last:%b} {last.year}"
    if span.last == ALWAYS.last:
        return "" if span == ALWAYS else f"from {opening} {first.year}"
    if span.first == ALWAYS.first:
        return f"to {closing}"
    if first.day == date.fromordinal(span.last + 1).day == 1:
        opening, closing = f"{first:%b}", f"{last:%b} {last.year}"
    if first.year != last.year:
        return f"{opening} {first.year}–{closing}"
    return closing if closing.startswith(opening) else f"{opening}–{closing}"


@lru_cache(256)
def _months_around(day: int, months: int) -> Span:
    today = date.fromordinal(day)
    first = (today.month - 1) // months * months
    years, following = divmod(first + months, 12)
    return Span(
        date(today.year, first + 1, 1).toordinal(),
        date(today.year + years, following + 1, 1).toordinal() - 1,
    )
