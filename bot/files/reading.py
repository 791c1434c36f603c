"""Reading a results file: all of it, or a refusal that says what to fix."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from types import MappingProxyType

from bot.files.dates import DateOrder, DateReader
from bot.files.delimited import decode, find_header, rows_from
from bot.files.fixtures import read_fixtures
from bot.files.header import find_layout, likeness, parse_columns
from bot.files.native import read_matches, read_times
from bot.files.ratings import read_ratings
from bot.files.results import MAX_MATCHES, Results
from bot.files.strays import status_column
from bot.files.table import Table
from bot.files.texts import folded
from bot.files.untitled import possible_teammates, with_untitled
from bot.ladder.calendar import NOON, Calendar
from bot.ladder.matches import ScoreOrder
from bot.ladder.refusal import Refusal

__all__ = ["MAX_BYTES", "parse_columns", "read_results"]

# Room for an export of a million matches of four players each.
MAX_BYTES = 400_000_000

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]')


def read_results(
    data: bytes,
    *,
    calendar: Calendar,
    score_order: ScoreOrder,
    today: int,
    dates: DateOrder | None = None,
    columns: Mapping[str, str] = MappingProxyType({}),
) -> Results:
    """The matches of a file. If it has no dates at all, they were played at noon of `today`.

    `columns` says what columns hold, by their titles, as `parse_columns` gives it.
    """
    if len(data) > MAX_BYTES:
        raise Refusal(f"The file is larger than {MAX_BYTES // 10**6} MB. Split it into several files.")
    rows: Iterator[list[str]]
    notes: tuple[str, ...] = ()
    if data.startswith(_WORKBOOKS):
        # Imported late, as openpyxl takes longer to load than most files take to read.
        from bot.files.workbook import open_sheet

        (line, rows, notes), delimiter = open_sheet(data, columns), ""
    else:
        text = decode(data)
        if _JSON.match(text):
            from bot.files.apps import read_json

            return read_json(
                text,
                score_order,
                lambda raw: DateReader([raw], calendar.zone, today, dates).read(raw),
                columns,
            )
        line, delimiter = find_header(text, partial(likeness, columns=columns))
        rows = rows_from(text, line, delimiter)
        del text

    header = next(rows)
    layout = find_layout(header, line, columns)
    status = status_column(header, columns) if layout.shape != "ratings" else {}
    positions = layout.positions | possible_teammates(header, layout) | status
    table = Table(header, line, positions, {"match_id": MAX_MATCHES} if layout.shape == "players" else {})
    table.load(rows, MAX_MATCHES if layout.shape != "players" else None)
    if table.drop_void(by_match=layout.shape == "players"):
        title = header[status["status"]].split()
        layout = layout._replace(ignored=tuple(each for each in layout.ignored if each.split() != title))
    layout = with_untitled(header, layout, table)
    if not table.lines:
        table.problems.refuse_if_any()
        return Results([], [])
    if layout.shape == "ratings":
        found = read_ratings(table, delimiter)
    else:
        stated = read_times(table, calendar, today, dates, set(map(folded, columns)))
        times = stated or [calendar.instant(today, NOON)] * len(table.lines)
        if layout.shape == "players":
            found = read_matches(table, times, score_order, delimiter)
        else:
            found = read_fixtures(table, layout, times, score_order, delimiter, calendar.instant(today, NOON))
        found = found._replace(is_dated=bool(stated))
    return found._replace(ignored=layout.ignored, notes=(*notes, *layout.notes, *table.notes, *found.notes))
