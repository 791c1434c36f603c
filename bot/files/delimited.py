"""Bytes of delimited text to rows of cells."""

import csv
import io
import math
from collections.abc import Callable, Iterator
from itertools import islice

from bot.ladder.refusal import Refusal

# In order of preference. Left to choose among all code pages, the library garbles short lists of names.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_DELIMITERS = ",;\t|"
# How far down a header may be, below titles and notes.
TOP_LINES = 50
_TOP_CHARACTERS = 100_000


def decode(data: bytes) -> str:
    # Here, so that a bot that imports no file never holds its 2 MB.
    from charset_normalizer import from_bytes

    # No threshold, as players' names can look like noise.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    if not readings:
        raise Refusal("This file is not text in an encoding that I know. Save it as CSV UTF-8.")
    return str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)))


def find_header(text: str, likeness: Callable[[list[str]], tuple[int, int]]) -> tuple[int, str]:
    """The line and the delimiter that give the row most like a header."""
    top = islice(io.StringIO(text[:_TOP_CHARACTERS], newline=""), TOP_LINES)
    candidates = [
        (likeness(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))), number, delimiter)
        for number, line in enumerate(top, 1)
        if line.strip()
        for delimiter in _DELIMITERS
    ]
    if not candidates:
        raise Refusal("The file is empty. It needs a header, then a row for each game.")
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def rows_from(text: str, first_line: int, delimiter: str) -> Iterator[list[str]]:
    """One row for each line, so that counting rows gives the line numbers that an editor shows."""
    # Not StringIO, which would hold a copy at four bytes a character.
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    return _rows(islice(stream, first_line - 1, None), first_line, delimiter)


def _rows(lines: Iterator[str], first_line: int, delimiter: str) -> Iterator[list[str]]:
    # Strict, or an unclosed quote would swallow the rows after it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    done = 0
    try:
        for row in reader:
            yield row
            done += 1
            while done < reader.line_num:
                yield []
                done += 1
    except csv.Error:
        raise Refusal(
            f"Line {first_line + done}: a cell is far too long, or its quotation marks do not enclose it. "
            'Put quotes around the whole cell and double those inside it, as in "Al ""Ace"" Lee".'
        ) from None
