from datetime import UTC, date
from zoneinfo import ZoneInfo

import pytest

from bot.ladder.calendar import ALWAYS, Calendar, Span


def day(text):
    return date.fromisoformat(text).toordinal()


def span(first, last):
    return Span(day(first), day(last))


@pytest.mark.parametrize(
    ("rule", "on", "expected"),
    [
        ("quarterly", "2026-03-31", span("2026-01-01", "2026-03-31")),
        ("quarterly", "2026-04-01", span("2026-04-01", "2026-06-30")),
        ("quarterly", "1872-11-30", span("1872-10-01", "1872-12-31")),
        ("monthly", "2028-02-10", span("2028-02-01", "2028-02-29")),
        ("manual", "2026-02-10", ALWAYS),
        ("off", "2026-02-10", ALWAYS),
    ],
)
def test_a_season_follows_its_rule(rule, on, expected):
    assert Calendar(UTC, rule).season(day(on)) == expected


def test_days_follow_the_clock_change():
    calendar = Calendar(ZoneInfo("America/New_York"), "off")
    long_day = day("2026-11-01")
    assert calendar.instant(long_day + 1) - calendar.instant(long_day) == 25 * 3600
    assert calendar.day(calendar.instant(long_day + 1) - 1) == long_day


def test_a_new_rule_keeps_past_seasons_and_the_start_of_the_running_one():
    calendar = Calendar(UTC, "quarterly").under("monthly", day("2026-02-03"), day("2026-05-10"))
    assert calendar.season(day("2026-02-03")) == span("2026-01-01", "2026-03-31")
    assert calendar.season(day("2026-05-10")) == span("2026-04-01", "2026-05-31")
    assert calendar.season(day("2026-06-01")) == span("2026-06-01", "2026-06-30")


def test_a_manual_season_runs_on_from_the_last_finished_one():
    calendar = Calendar(UTC, "quarterly").under("manual", day("2026-02-03"), day("2026-05-10"))
    assert calendar.season(day("2031-01-01")) == Span(day("2026-04-01"), ALWAYS.last)
