"""What is wrong with a file, gathered so that one attempt shows several things to fix."""

from collections.abc import Sequence

from bot.ladder.refusal import Refusal

SHOWN = 5
MAX_LISTED = 10_000


class BadValue(Exception):
    """A cell that cannot be read. The text follows the column's name and the value in a sentence."""


class UnknownColumns(Refusal):
    """The header is not understood. Callers add how to say what a column holds."""


class AmbiguousDates(Refusal):
    """The file does not settle whether the day or the month is first. Callers add how to say which."""


class BadRows(Refusal):
    """The text has the first few. `rows` has the number and cause of each, up to `MAX_LISTED`."""

    def __init__(self, text: str, rows: list[tuple[int, str]]) -> None:
        super().__init__(text)
        self.rows = rows

    def __reduce__(self) -> tuple[object, ...]:
        # So that it can come back from a worker process.
        return BadRows, (str(self), self.rows)


class Problems:
    def __init__(self, unit: str = "Line") -> None:
        self.unit = unit
        self._first: dict[int, str] = {}
        self._lines: set[int] = set()

    def __contains__(self, line: int) -> bool:
        return line in self._lines

    def add(self, line: int, text: str) -> None:
        if line in self._lines:
            return
        self._lines.add(line)
        self._first[line] = text
        if len(self._first) > 2 * MAX_LISTED:
            self._first = dict(self._listed())

    def refuse_if_any(self) -> None:
        if not self._lines:
            return
        rows = self._listed()
        report = [f"{self.unit} {line}: {text}" for line, text in rows[:SHOWN]]
        if more := len(self._lines) - len(report):
            report.append(f"And {more:,} more {'row' if more == 1 else 'rows'} with problems.")
        raise BadRows("\n".join(report), rows)

    def _listed(self) -> list[tuple[int, str]]:
        return sorted(self._first.items())[:MAX_LISTED]


def quoted(text: str) -> str:
    """A value as a message shows it: on one line, short, and with nothing that a terminal would obey."""
    shown = "".join(char if char.isprintable() else " " for char in text[:40]).strip()
    return f'"{shown}…"' if len(text) > 40 else f'"{shown}"'


def listed(texts: Sequence[str], most: int = SHOWN + 1) -> str:
    return ", ".join(map(quoted, texts[:most])) + (", …" if len(texts) > most else "")
