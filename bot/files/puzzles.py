"""A pool of puzzles as a file: `prompt,answer,grade`, of which only the first is needed."""

import csv
import io
import re
from collections.abc import Iterable
from importlib.resources import files
from typing import NamedTuple

from bot.files.delimited import decode, find_header, rows_from
from bot.files.problems import BadValue, quoted
from bot.files.table import Table
from bot.files.texts import cell, folded, read_text
from bot.ladder.puzzles import EASIEST, HARDEST
from bot.ladder.refusal import Refusal

MAX_BYTES = 2_000_000
MAX_PUZZLES = 5000
MAX_PROMPT = 300
MAX_ANSWER = 100

_TITLES = {
    **dict.fromkeys(("prompt", "puzzle", "question", "clue", "map", "song", "scenario"), "prompt"),
    **dict.fromkeys(("answer", "solution"), "answer"),
    **dict.fromkeys(("grade", "difficulty"), "grade"),
}
_SHAPE = "The first row is the header prompt,answer,grade, of which answer and grade may be left out."


class Puzzle(NamedTuple):
    prompt: str
    answer: str | None
    grade: int | None


def answer_key(text: str) -> str:
    """Equal for two ways of typing one answer."""
    return folded(text).replace(" ", "")


def require_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(f"A file of puzzles can have at most {MAX_BYTES // 10**6} MB.")


def starter_pool() -> list[Puzzle]:
    return read_puzzles((files("bot.files") / "starter" / "anagrams.csv").read_bytes())


def read_puzzles(data: bytes) -> list[Puzzle]:
    """Either all have answers, or none has."""
    table = _table(data)
    has_answers = bool(table.filled("answer"))
    prompts = table.read("prompt", lambda raw: _text(raw, MAX_PROMPT), required=True)
    answers = table.read("answer", lambda raw: _text(raw, MAX_ANSWER), required=has_answers)
    found: dict[str, tuple[int, Puzzle]] = {}
    rows = zip(table.lines, prompts, answers, table.read("grade", _grade), strict=True)
    for line, prompt, answer, grade in rows:
        if prompt:
            puzzle = Puzzle(prompt, answer, grade)
            first, known = found.setdefault(folded(prompt), (line, puzzle))
            if known[1:] != puzzle[1:]:
                table.problems.add(
                    line, f"{quoted(prompt)} is on line {first} too, with another answer or grade. Keep one."
                )
    table.problems.refuse_if_any()
    if not found:
        raise Refusal("The file has a header, but no puzzles below it.")
    return [puzzle for _, puzzle in found.values()]


def write_puzzles(puzzles: Iterable[Puzzle]) -> bytes:
    out = io.StringIO()
    rows = [(cell(prompt), cell(answer or ""), grade) for prompt, answer, grade in puzzles]
    csv.writer(out).writerows([Puzzle._fields, *rows])
    return out.getvalue().encode("utf-8-sig")


def _column(title: str) -> str | None:
    return _TITLES.get(folded(title).strip(":*# ").removesuffix("s"))


def _table(data: bytes) -> Table:
    require_size(len(data))
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Refusal("This is a workbook or an archive. Save the puzzles as CSV UTF-8.")
    text = decode(data)
    if not text.strip():
        raise Refusal(f"The file is empty. {_SHAPE}")
    line, delimiter = find_header(text, lambda row: (len({*map(_column, row)} - {None}), 0))
    rows = rows_from(text, line, delimiter)
    header = next(rows)
    columns = list(map(_column, header))
    if "prompt" not in columns:
        raise Refusal(f"I can't find a column called prompt. {_SHAPE}")
    positions = {column: at for at, column in enumerate(columns) if column}
    for column in positions:
        if columns.count(column) > 1:
            raise Refusal(f"Line {line}: two columns could be the {column}. Rename or delete one.")
    # Passing over a misspelt title would quietly make this a pool without answers.
    unknown = [title for title in header if title.strip() and not _column(title)]
    if unknown and "answer" not in positions:
        raise Refusal(
            f"Line {line}: if the column {quoted(unknown[0])} holds the answers, call it answer. If not, delete it."
        )
    table = Table(header, line, positions, {})
    table.load(rows, MAX_PUZZLES)
    return table


def _text(raw: str, limit: int) -> str:
    text = read_text(raw)
    if not folded(text):
        raise BadValue("has nothing visible in it. Type it again.")
    if len(text) > limit:
        raise BadValue(f"is longer than {limit} characters. Shorten it.")
    return text


def _grade(raw: str) -> int:
    whole = re.fullmatch(r"\+?(\d\d?)(?:[.,]0{1,2})?", folded(raw))
    if not whole or not EASIEST <= int(whole[1]) <= HARDEST:
        raise BadValue(f"is not a whole number from {EASIEST} to {HARDEST}. Correct it, or leave it empty.")
    return int(whole[1])
