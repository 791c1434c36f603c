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


def games(text, **options):
    """Each match as text such as "Ann+Bob 1 (3), Cy 2 (1)": names, place and score."""
    found = read(text, **options)
    return [
        ", ".join(
            "+".join(found.people[player].name for player in side.players)
            + f" {side.place}"
            + ("" if side.score is None else f" ({side.score:g})")
            + " forfeit" * side.forfeit
            for side in result.match.sides
        )
        for result in found.results
    ]
