"""Dates and times as people write them, with day-first or month-first decided once for a file."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from functools import cache
from typing import Literal

from bot.files.problems import AmbiguousDates, BadValue, quoted
from bot.ladder.calendar import NOON

DateOrder = Literal["day-first", "month-first"]

_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+][\d:]+)?)?")
_CLOCK = re.compile(
    r"(?:(?<=\d)T|\bat |(?<![\d:]))(\d\d?(?:(?::\d\d){1,2}(?:[.,]\d+)?(?: ?[ap]\.?m\b\.?)?| ?[ap]\.?m\b\.?))"
    r"(?: ?(?:UTC|GMT)?( ?[-+]\d\d?(?::?\d\d)?|Z\b|UTC|GMT))?(?: \(.*\))?",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"\(?\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.)]?", re.IGNORECASE)
_MONTH = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_YEAR_LAST = re.compile(r"(\d\d?)[-./ ] ?(\d\d?)[-./ ] ?(\d{4}|\d\d)\.?")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-./年] ?(\d\d?)[-./月] ?(\d\d?)[.日]?|(\d\d)(\d\d))")
_SHORT_YEAR = re.compile(r"(\D*\d\d?\D+)(\d\d)")
_SPREADSHEET_DAYS = re.compile(r"\d{5}([.,]\d+)?")
_UNIX_TIME = re.compile(r"(\d{10})(?:\d{3}|\.\d+)?")
# An earlier year is a typing slip, and the season of a later one has no end.
_YEARS = range(1000, 9999)
_FIX = "Write it like 2024-03-31 or 2024-03-31 18:30, with an offset such as +02:00 for another time zone."


def looks_like_date(raw: str) -> bool:
    day = _split(raw)[0]
    named_month = re.fullmatch(r"(\d\d?\W+[a-zA-Z]{3,9}|[a-zA-Z]{3,9}\W+\d\d?)\W+\d{4}", day)
    return bool(
        named_month or _YEAR_LAST.fullmatch(day) or (_YEAR_FIRST.fullmatch(day) and not day.isdigit())
    )


def has_clock(raw: str) -> bool:
    return bool(_CLOCK.search(raw))


class DateReader:
    def __init__(self, cells: Iterable[str], zone: tzinfo, today: int, order: DateOrder | None) -> None:
        self._zone = zone
        self._latest_year = date.fromordinal(today).year + 1
        # Timestamps are nearly all distinct and dateutil is slow, but their days and clocks repeat.
        self._day = cache(self._read_day)
        self._clock = cache(_read_clock)
        self._order = order
        self._why = f"is not a {order} date. Correct it, or choose the other order."
        # Looked through only once a date needs it, which in most files none does.
        self._undecided = cells if order is None else None

    def read(self, raw: str) -> int:
        try:
            when = self._read(raw)
        except (ValueError, OverflowError):
            raise BadValue(f"is not a whole, valid date. {_FIX}") from None
        if when.year not in _YEARS:
            raise BadValue(f"is in the year {when.year}. {_FIX}")
        return int(when.replace(microsecond=0).timestamp() if when.microsecond else when.timestamp())

    def _read(self, raw: str) -> datetime:
        if iso := _ISO.fullmatch(raw):
            if not iso[1]:
                return datetime.combine(date.fromisoformat(raw), NOON, self._zone)
            when = datetime.fromisoformat(raw)
            return when if when.tzinfo else when.replace(tzinfo=self._zone)
        if unix := _UNIX_TIME.fullmatch(raw.strip()):
            return datetime.fromtimestamp(int(unix[1]), self._zone)
        day, clock_text = _split(raw)
        clock = self._clock(clock_text) if clock_text else NOON
        return datetime.combine(self._day(day), clock, clock.tzinfo or self._zone)

    def _settle_order(self, days: Iterable[str]) -> None:
        fields = {day: [*map(int, found.groups())] for day in days if (found := _YEAR_LAST.fullmatch(day))}
        day_first = next((day for day, (a, b, _) in fields.items() if b <= 12 < a <= 31), None)
        month_first = next((day for day, (a, b, _) in fields.items() if a <= 12 < b <= 31), None)
        if day_first and month_first:
            self._why = (
                f"cannot be settled, as {quoted(day_first)} has the day first and {quoted(month_first)} "
                "the month. Write all dates one way, such as 2024-03-31."
            )
        elif _may_be_year_first(list(fields.values())):
            raise AmbiguousDates(
                f"Dates such as {quoted(next(iter(fields)))} could begin with the day, the month or the year. "
                "If it is the year, write them like 2024-03-31."
            )
        elif day_first or month_first:
            self._order = "day-first" if day_first else "month-first"
            self._why = f"is not a valid date. {_FIX}"
        elif all(a == b for a, b, _ in fields.values()):
            self._order, self._why = "day-first", f"is not a valid date. {_FIX}"
        else:
            unclear = next(day for day, (a, b, _) in fields.items() if a != b)
            raise AmbiguousDates(f"Dates such as {quoted(unclear)} could have the day or the month first.")

    def _read_day(self, text: str) -> date:
        if found := _YEAR_FIRST.fullmatch(text):
            return date(*map(int, filter(None, found.groups())))
        if found := _YEAR_LAST.fullmatch(text):
            if cells := self._undecided:
                self._undecided = None
                self._settle_order(dict.fromkeys(_split(raw)[0] for raw in cells if not _ISO.fullmatch(raw)))
            day, month = (found[1], found[2]) if self._order == "day-first" else (found[2], found[1])
            if self._order:
                with suppress(ValueError):
                    return date(self._year(found[3]), int(month), int(day))
            raise BadValue(self._why)
        if _SPREADSHEET_DAYS.fullmatch(text):
            raise BadValue("is a spreadsheet's count of days. Format the column as dates and save again.")
        if short := _SHORT_YEAR.fullmatch(text.replace("'", "")):
            text = f"{short[1]}{self._year(short[2])}"
        return _read_named_month(text)

    def _year(self, digits: str) -> int:
        year = int(digits)
        return year if len(digits) == 4 else self._latest_year - (self._latest_year - year) % 100


def _split(raw: str) -> tuple[str, str]:
    """The day and the clock."""
    text, clock = " ".join(raw.split()).removeprefix("'"), ""
    if found := _CLOCK.search(text):
        # As digits alone, since dateutil reads UTC+2 as two hours behind and GMT as London's summer time.
        offset = (found[2] or "").strip()
        clock = f"{found[1]} {'+00:00' if offset.isalpha() else offset}"
        text = f"{text[: found.start()]} {text[found.end() :]}"
    return _WEEKDAY.sub("", text).strip(" ,"), clock


def _may_be_year_first(fields: list[list[int]]) -> bool:
    """Whether dates such as 24-03-15 all work that way too, and vary no more in front than behind."""
    valid = all(month <= 12 and 1 <= last <= 31 for _, month, last in fields)
    return bool(fields) and valid and len({f[0] for f in fields}) <= len({f[2] for f in fields})


def _read_clock(text: str) -> time:
    from dateutil.parser import parse

    return parse(text).timetz()


def _read_named_month(text: str) -> date:
    from dateutil.parser import parse

    # Without a month's name dateutil would guess the order, and it skips a zone that it does not know.
    if not _MONTH.search(text) or re.search(r"\d,? +[A-Z]{1,5}$", text):
        raise ValueError(text)
    # It also fills in whatever is missing from its default, which two different defaults give away.
    one, other = (parse(text, default=datetime.combine(date(n, n, n), time.min)) for n in (1, 3))
    if one != other or one.time() != time.min or one.tzinfo:
        raise ValueError(text)
    return one.date()
