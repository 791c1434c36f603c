"""Dates as people type them into a command."""

import re
from contextlib import suppress
from datetime import date, time

from bot.ladder.calendar import NOON, Calendar
from bot.ladder.refusal import Refusal

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CLOCK = re.compile(r"(?:^|t|\s+|\s+at\s+)(\d\d?(?::\d\d){1,2}\s*(?:[ap]m)?|\d\d?\s*[ap]m)$")
_AGO = re.compile(r"(\d{1,4})\s*(?:d|days?)(?: ago)?")
_NUMERIC = re.compile(r"(\d\d?)[-./](\d\d?)(?:[-./](\d{4}|\d\d))?\.?")
_YEAR_FIRST = re.compile(r"(\d{4})[-./](\d\d?)[-./](\d\d?)")
_EARLIEST = date(1000, 1, 1)


def typed_day(text: str, today: int, latest: int | None = None) -> int:
    """A day up to the latest, which is today unless given. A day without a year is in the past."""
    words = " ".join(text.lower().split()).removeprefix("last ")
    if words in ("", "today", "now", "yesterday"):
        return today - (words == "yesterday")
    if ago := _AGO.fullmatch(words):
        return today - int(ago[1])
    for weekday, name in enumerate(_WEEKDAYS):
        if len(words) >= 3 and name.startswith(words):
            back = (date.fromordinal(today).weekday() - weekday) % 7
            return today - (back or 7 * text.lower().strip().startswith("last"))
    readings = {day for day in _readings(words, date.fromordinal(today)) if day >= _EARLIEST}
    if not readings:
        raise Refusal(f"I can't read “{text}” as a date. Try yesterday, Friday, 3 days ago or 2026-03-31.")
    if len(readings) > 1:
        raise Refusal(f"“{text}” could be {' or '.join(map(str, sorted(readings)))}. Type the one you mean.")
    day = readings.pop()
    if day.toordinal() > (latest or today):
        raise Refusal(f"{day} is in the future.")
    return day.toordinal()


def typed_time(text: str, calendar: Calendar, now: int) -> int:
    """A moment that is not after now. An earlier day without a time means noon."""
    from dateutil.parser import parse

    words, today = text.lower().strip(), calendar.day(now)
    clock: time | None = None
    if found := _CLOCK.search(words):
        with suppress(ValueError, OverflowError):
            clock, words = parse(found[1]).time(), words[: found.start()]
    day = typed_day(words, today)
    if clock is None:
        return now if day == today else calendar.instant(day, NOON)
    if (at := calendar.instant(day, clock)) > now:
        raise Refusal(f"“{text}” is in the future, by this ladder's clock ({calendar.zone}).")
    return at


def _readings(words: str, today: date) -> list[date]:
    from dateutil.parser import parse

    candidates: list[tuple[int | None, int, int]] = []
    if found := _YEAR_FIRST.fullmatch(words):
        candidates = [(int(found[1]), int(found[2]), int(found[3]))]
    elif found := _NUMERIC.fullmatch(words):
        year = None if found[3] is None else int(found[3]) + 2000 * (len(found[3]) == 2)
        candidates = [(year, int(found[1]), int(found[2])), (year, int(found[2]), int(found[1]))]
    elif re.search("[a-z]{3}", words):
        # dateutil fills in what is missing from its default, which two different defaults give away.
        with suppress(ValueError, OverflowError):
            one, other = (parse(words, default=date(4 * n, n, n), ignoretz=True) for n in (1, 3))  # type: ignore[call-overload]
            if (one.month, one.day) == (other.month, other.day):
                candidates = [(one.year if one.year == other.year else None, one.month, one.day)]
    readings = []
    for year, month, day in candidates:
        with suppress(ValueError):
            readings.append(date(year or today.year - ((month, day) > (today.month, today.day)), month, day))
    return readings
