"""Reading small files written out in a test."""

from datetime import UTC, date

import pytest

from bot.files.reading import parse_columns, read_results
from bot.ladder.calendar import Calendar
from bot.ladder.refusal import Refusal

HEADER = "match_id,played_at,player,team,place,score\n"
TODAY = date(2025, 6, 1).toordinal()


def read(text, *, zone=UTC, score_order="high", dates=None, columns=""):
    data = text if isinstance(text, bytes) else text.encode()
    calendar = Calendar(zone, "quarterly")
    return read_results(
        data,
        calendar=calendar,
        score_order=score_order,
        today=TODAY,
        dates=dates,
        columns=parse_columns(columns),
    )


def sides(text, **options):
    return read(text, **options).results[0].match.sides


def refusal(text, **options):
    with pytest.raises(Refusal) as caught:
        read(text, **options)
    return str(caught.value)
