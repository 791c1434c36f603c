"""The rows of the right sheet of an xlsx workbook, as text."""

import io
from collections.abc import Iterator, Mapping
from datetime import datetime, time
from itertools import pairwise
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from bot.files.delimited import TOP_LINES
from bot.files.header import MAX_COLUMNS, find_layout, likeness
from bot.files.numbers import write_number
from bot.files.problems import UnknownColumns, listed, quoted
from bot.ladder.refusal import Refusal

MAX_UNPACKED = 100_000_000
MAX_SHEETS = 50
_LAST_ROW = 2**20
_UNREADABLE = "This is a workbook or an archive that I cannot read. Save the results as xlsx or CSV UTF-8."


def open_sheet(data: bytes, columns: Mapping[str, str]) -> tuple[int, Iterator[list[str]], tuple[str, ...]]:
    """The header's line, the rows from there on, and notes."""
    try:
        return _open_sheet(data, columns)
    except Refusal:
        raise
    # openpyxl has no error of its own for a damaged file, and raises nearly every built-in one.
    except Exception:
        raise Refusal(_UNREADABLE) from None


def _open_sheet(data: bytes, columns: Mapping[str, str]) -> tuple[int, Iterator[list[str]], tuple[str, ...]]:
    # zipfile never unpacks more than the size that a member declares.
    if sum(member.file_size for member in ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED:
        raise Refusal(
            f"The workbook unpacks to more than {MAX_UNPACKED // 10**6} MB. Save the results as CSV UTF-8."
        )
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if len(sheets) > MAX_SHEETS:
        raise Refusal(f"The workbook has more than {MAX_SHEETS} sheets. Save the results as CSV UTF-8.")
    found = []
    for sheet in sheets:
        top = list(_rows(sheet, 1, TOP_LINES, MAX_COLUMNS))
        if any(map(any, top)):
            header = max(top, key=lambda row: likeness(row, columns))
            found.append((_worth(header, columns), sheet, top.index(header) + 1, top))
    if not found:
        raise Refusal("The workbook is empty. It needs a header, then a row for each game.")
    worth, sheet, line, top = max(found, key=lambda each: (each[0], each[1] is book.active))
    notes = [f"The sheet {quoted(sheet.title)} was read."] if len(sheets) > 1 else []
    if others := [each[1].title for each in found if each[0] == worth and each[1] is not sheet]:
        notes.append(f"Results in {listed(others)} were not read. To read one, save with that sheet open.")
    # The last title may be merged over columns that only later rows fill.
    titled = [at for at, cell in enumerate(top[line - 1], 1) if cell]
    gap = max((after - at - 1 for at, after in pairwise(titled)), default=0)
    filled = max(at for row in top[line - 1 :] for at, cell in enumerate(row, 1) if cell)
    width = min(MAX_COLUMNS, max(filled, titled[-1] + gap))
    return line, _rows(sheet, line, _LAST_ROW, width), tuple(notes)


def _worth(header: list[str], columns: Mapping[str, str]) -> tuple[int, int]:
    """Games come before ratings, which beside them are usually the standings."""
    try:
        return 1 if find_layout(header, 1, columns).shape == "ratings" else 2, 0
    except UnknownColumns:
        return 0, likeness(header, columns)[0]


def _rows(sheet: Any, first: int, last: int, width: int) -> Iterator[list[str]]:  # noqa: ANN401
    # The bounds are ours, as the size that a sheet declares is often wrong.
    try:
        for row in sheet.iter_rows(min_row=first, max_row=last, max_col=width, values_only=True):
            yield [_text(value) for value in row]
    except Exception:
        raise Refusal(_UNREADABLE) from None


def _text(value: object) -> str:
    if isinstance(value, float):
        return write_number(value)
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    return "" if value is None else str(value)
