"""Rows turned into columns, so that each distinct value is kept once and read once."""

from array import array
from collections.abc import Callable, Iterator
from itertools import compress, islice
from operator import itemgetter
from typing import TypeVar

from bot.files.problems import BadValue, Problems, listed, quoted
from bot.files.strays import is_heading, is_total, is_void, may_be_stray
from bot.ladder.refusal import Refusal

MAX_ROWS = 10_000_000
# Few enough rows to stay in the processor's cache while they are turned into columns.
_BATCH = 250

T = TypeVar("T")


class Table:
    def __init__(
        self, header: list[str], header_line: int, positions: dict[str, int], limits: dict[str, int]
    ) -> None:
        """`limits` gives the most distinct values that a column may hold."""
        self.problems = Problems()
        self.lines = array("L")
        self.cells: dict[str, list[str]] = {column: [] for column in positions}
        self.distinct: dict[str, dict[str, str]] = {column: {} for column in positions}
        # The first row's cells in the columns that are not read, by title.
        self.ignored: dict[str, str] = {}
        # The positions of columns that have data and no title.
        self.untitled: set[int] = set()
        self.notes: list[str] = []
        self._header = header
        self._blank = {at for at, title in enumerate(header) if not title.strip()}
        self._totals = 0
        self._next_line = header_line + 1
        self._positions = positions
        self._limits = limits

    def load(self, rows: Iterator[list[str]], most: int | None = None) -> None:
        while batch := list(islice(rows, _BATCH)):
            if batch := self._keep_data(batch):
                self._append(batch)
            if self._next_line > MAX_ROWS:
                raise Refusal(f"The file has more than {MAX_ROWS:,} lines. Split it into several files.")
            if most and len(self.lines) > most:
                raise Refusal(f"The file has more than {most:,} rows. Split it into several files.")
            for column, limit in self._limits.items():
                if len(self.distinct[column]) > limit:
                    raise Refusal(
                        f"Line {self.lines[-1]}: by here the file has more than {limit:,} values of "
                        f"{column}, which is the limit. Split it into several files."
                    )

    def drop_void(self, *, by_match: bool) -> bool:
        """Whether any row's status ruled it out. `by_match` takes the other rows of its match too."""
        void = set(filter(is_void, self.filled("status")))
        if not void:
            return False
        keys = self.cells["match_id" if by_match else "status"]
        gone = {key for key, status in zip(keys, self.cells["status"], strict=True) if status in void}
        kept = [key not in gone for key in keys]
        self.lines = array("L", compress(self.lines, kept))
        for column, cells in self.cells.items():
            self.cells[column] = list(compress(cells, kept))
            self.distinct[column] = {cell: cell for cell in self.cells[column]}
        self.notes.append(f"Rows left out for a status of {listed(sorted(void))}: {kept.count(False):,}.")
        return True

    def filled(self, column: str) -> list[str]:
        """The distinct cells of a column that hold something."""
        return [raw for raw in self.distinct.get(column, ()) if raw.strip()]

    def read(self, column: str, parse: Callable[[str], T], *, required: bool = False) -> list[T | None]:
        """A value for each row: None where the cell is empty, or is bad and has been noted as a problem."""
        if column not in self.cells:
            return [None] * len(self.lines)
        values: dict[str, T] = {}
        bad: dict[str, str] = {}
        for raw in self.distinct[column]:
            try:
                if raw.strip():
                    values[raw] = parse(raw)
                elif required:
                    bad[raw] = f"{column} is empty. Fill it in on every row, or delete the row."
            except BadValue as cause:
                bad[raw] = f"{column} {quoted(raw)} {cause}"
        if bad:
            for line, raw in zip(self.lines, self.cells[column], strict=True):
                if raw in bad:
                    self.problems.add(line, bad[raw])
        return list(map(values.get, self.cells[column]))

    def join(self, column: str, other: str) -> None:
        """Appends another column's cells to this one's."""
        cells = list(map(" ".join, zip(self.cells[column], self.cells[other], strict=True)))
        distinct = self.distinct[column] = {}
        self.cells[column] = list(map(distinct.setdefault, cells, cells))

    def _keep_data(self, batch: list[list[str]]) -> list[list[str]]:
        lines = range(self._next_line, self._next_line + len(batch))
        self._next_line = lines.stop
        width = len(self._header)
        firsts = list(map(str.strip, map(itemgetter(0), batch))) if set(map(len, batch)) == {width} else [""]
        if all(firsts) and self._header not in batch and not may_be_stray(firsts):
            self.lines.extend(lines)
            return batch
        kept = []
        for line, row in zip(lines, batch, strict=True):
            # A header comes again where files were pasted together.
            if not "".join(row).strip() or row == self._header:
                continue
            if extra := " ".join(row[width:]).strip():
                self.problems.add(
                    line,
                    f"the row has more cells than the header: {quoted(extra)} is left over. "
                    "Put quotes around a name or number that holds the separator.",
                )
                continue
            if self._is_result(line, row):
                self.lines.append(line)
                kept.append(row[:width] + [""] * (width - len(row)))
        return kept

    def _is_result(self, line: int, row: list[str]) -> bool:
        filled = {at: text for at, cell in enumerate(row) if (text := cell.strip())}
        cells = list(filled.values())
        if self._blank.issuperset(filled) and filled.keys().isdisjoint(self._positions.values()):
            self.untitled.update(filled)
        elif is_heading(cells):
            self.problems.add(line, "another table begins here. Delete it, or move it to a file of its own.")
        # With a row for each player, a match's id and numbers are all that a player called Total has.
        elif is_total(cells) and not self._limits:
            if not self._totals:
                self.notes.append(f"Rows of totals, such as line {line}, were left out.")
            self._totals += 1
        else:
            return True
        return False

    def _append(self, batch: list[list[str]]) -> None:
        if len(self.lines) == len(batch):
            read = set(self._positions.values())
            self.ignored = {title: batch[0][at] for at, title in enumerate(self._header) if at not in read}
        columns = list(zip(*batch, strict=True))
        self.untitled.update(at for at in self._blank - self.untitled if "".join(columns[at]).strip())
        for column, at in self._positions.items():
            cells, distinct = columns[at], self.distinct[column]
            if any(cells):
                self.cells[column].extend(map(distinct.setdefault, cells, cells))
            else:
                distinct[""] = ""
                self.cells[column].extend(cells)
