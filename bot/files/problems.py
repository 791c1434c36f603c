"""What is wrong with a file, gathered so that one attempt shows several things to fix."""

from collections.abc import Sequence

from bot.ladder.refusal import Refusal

SHOWN = 5


class BadValue(Exception):
    """A cell that cannot be read. The text follows the column's name and the value in a sentence."""


class Problems:
    def __init__(self) -> None:
        self._first: dict[int, str] = {}
        self._lines: set[int] = set()

    def add(self, line: int, text: str) -> None:
        if line in self._lines:
            return
        self._lines.add(line)
        self._first[line] = text
        if len(self._first) > SHOWN:
            del self._first[max(self._first)]

    def refuse_if_any(self) -> None:
        if not self._lines:
            return
        report = [f"Line {line}: {text}" for line, text in sorted(self._first.items())]
        if more := len(self._lines) - len(report):
            report.append(f"And {more:,} more {'row' if more == 1 else 'rows'} with problems.")
        raise Refusal("\n".join(report))


def quoted(text: str) -> str:
    """A value as a message shows it: on one line, short, and with nothing that a terminal would obey."""
    shown = "".join(char if char.isprintable() else " " for char in text[:40]).strip()
    return f'"{shown}…"' if len(text) > 40 else f'"{shown}"'


def listed(texts: Sequence[str]) -> str:
    return ", ".join(map(quoted, texts[: SHOWN + 1])) + (", …" if len(texts) > SHOWN + 1 else "")
