"""Reading a results file: all of it, or a refusal that says what to fix."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import MappingProxyType

from bot.files.dates import DateOrder
from bot.files.delimited import decode, find_header, rows_from
from bot.files.header import find_columns, likeness, parse_columns
from bot.files.native import read_matches, read_times
from bot.files.results import Results
from bot.files.table import Table
from bot.ladder.calendar import Calendar
from bot.ladder.matches import ScoreOrder
from bot.ladder.refusal import Refusal

__all__ = ["MAX_BYTES", "parse_columns", "read_results"]

# Room for an export of a million matches of four players each.
MAX_BYTES = 400_000_000
MAX_MATCHES = 2_000_000


def read_results(
    data: bytes,
    *,
    calendar: Calendar,
    score_order: ScoreOrder,
    today: int,
    dates: DateOrder | None = None,
    columns: Mapping[str, str] = MappingProxyType({}),
) -> Results:
    """The matches of a file. If it has no dates at all, they were played at noon of `today`."""
    if len(data) > MAX_BYTES:
        raise Refusal(f"The file is larger than {MAX_BYTES // 10**6} MB. Split it into several files.")
    with _collector_paused():
        table, delimiter = _read_table(data)
        if not table.lines:
            table.problems.refuse_if_any()
            return Results([], [])
        return read_matches(table, read_times(table, calendar, today, dates), score_order, delimiter)


def _read_table(data: bytes) -> tuple[Table, str]:
    text = decode(data)
    line, delimiter = find_header(text, likeness)
    rows = rows_from(text, line, delimiter)
    del text
    header = next(rows)
    table = Table(header, line, find_columns(header, line), {"match_id": MAX_MATCHES})
    table.load(rows)
    return table, delimiter


@contextmanager
def _collector_paused() -> Iterator[None]:
    # Reading makes millions of tuples and no cycles; searching them for cycles took a third of the time.
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
