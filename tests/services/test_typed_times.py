from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.ladder.calendar import Calendar
from bot.ladder.refusal import Refusal
from bot.services.typed_times import typed_time

BERLIN = ZoneInfo("Europe/Berlin")


def at(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=BERLIN).timestamp())


def read(text):
    # A Monday.
    return typed_time(text, Calendar(BERLIN, "off"), at("2026-01-05 09:30"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("today", "2026-01-05 09:30"),
        ("2026-01-05", "2026-01-05 09:30"),
        ("8:15", "2026-01-05 08:15"),
        ("Yesterday", "2026-01-04 12:00"),
        ("yesterday at 9pm", "2026-01-04 21:00"),
        ("fri", "2026-01-02 12:00"),
        ("last Monday", "2025-12-29 12:00"),
        ("3 days ago", "2026-01-02 12:00"),
        ("2026-01-02T18:30", "2026-01-02 18:30"),
        ("30 Dec", "2025-12-30 12:00"),
        ("January 2nd, 2026", "2026-01-02 12:00"),
        ("30.12.2025", "2025-12-30 12:00"),
        ("12/30", "2025-12-30 12:00"),
    ],
)
def test_a_typed_time(text, expected):
    assert read(text) == at(expected)


@pytest.mark.parametrize(
    "text", ["10:00", "2026-01-06", "1/2", "January", "5", "2026-02-30", "yesterday 25:00", "0001-01-01"]
)
def test_a_future_or_unclear_time_is_refused(text):
    with pytest.raises(Refusal):
        read(text)
