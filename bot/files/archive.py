"""A whole ladder as one JSON file. Whoever wrote the file is not trusted."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any, NamedTuple, TextIO
from zoneinfo import available_timezones

import msgspec

from bot.files.archive_tables import TABLES, Match, Name, Seat, Snowflake, Whole
from bot.files.faults import cause_and_path
from bot.files.problems import quoted
from bot.ladder.refusal import Refusal

FORMAT, VERSION = "topseed-archive", 1
# Rows checked in one call, so that a large table is never held twice.
_ROWS = 2000


class Archive(NamedTuple):
    name: str
    guild_id: int
    last_number: int
    settings: dict[str, Any]
    tables: dict[str, list[Any]]


class _Heading(msgspec.Struct):
    name: Name
    guild_id: Snowflake
    last_number: Whole
    settings: dict[str, Any]


def write_archive(out: TextIO, archive: Archive) -> None:
    """With a line for each row, so that it can be read and compared."""
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    head = {"format": FORMAT, "version": VERSION, **archive._asdict()}
    del head["tables"]
    out.write(f'{encode(head)[:-1]},"tables":{{')
    for index, (name, rows) in enumerate(archive.tables.items()):
        out.write(f'{"," if index else ""}\n"{name}":{{"columns":{encode(TABLES[name].row._fields)},"rows":[')
        out.writelines(f"{',' if at else ''}\n{encode(row)}" for at, row in enumerate(rows))
        out.write("]}")
    out.write("}}\n")


def is_archive(data: bytes) -> bool:
    return data[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and f'"{FORMAT}"'.encode() in data


def damaged(cause: str) -> Refusal:
    return Refusal(f"This archive is damaged: {cause}. Nothing was added; export it again.")


def checked(value: object, kind: object, where: str, columns: Sequence[str] = ()) -> Any:  # noqa: ANN401
    """The value as that type. With `columns`, it is a list of rows."""
    try:
        # JSON can spell half a character, which passes as `str` and cannot be stored.
        msgspec.json.encode(value)
        # Not strict, as JSON tools write ids as text, and 5 as 5.0.
        return msgspec.convert(value, kind, strict=False)
    except UnicodeEncodeError as error:
        raise damaged(f"{where} has {quoted(error.object)} (not valid Unicode)") from None
    except RecursionError:
        raise damaged(f"{where} is nested too deeply") from None
    except msgspec.ValidationError as error:
        cause, path = cause_and_path(error)
    found: Any = value
    for step in path:
        found = found[int(step) if step.isdecimal() else step]
    field = columns[int(path[1])] if columns and path[1:] else "".join(filter(str.isidentifier, path))
    # msgspec's own words for this repeat the value, however long it is.
    why = "not one of its choices" if cause.startswith("Invalid enum") else cause.lower().replace("`", "")
    raise damaged(f"{where} has {quoted(str(found))}{f' as {field}' if field else ''} ({why})")


def read_archive(data: bytes) -> Archive:
    try:
        # Not msgspec's parser, which would call a NaN malformed and not say what table it is in.
        raw = json.loads(data)
    except (ValueError, RecursionError):
        raise damaged("it is cut short, or is not JSON") from None
    if raw.get("format") != FORMAT or raw.get("version") != VERSION:
        raise Refusal(
            f"This Topseed reads archives of version {VERSION}, which this is not. Upgrade Topseed."
        )
    stated = raw.pop("tables", None)
    head = checked(raw, _Heading, "its heading")
    if not isinstance(stated, dict):
        raise damaged("it has no tables")
    if unknown := stated.keys() - TABLES.keys():
        raise Refusal(f"This Topseed knows no table {quoted(min(unknown))}. Upgrade it to read the archive.")
    tables = {name: _rows(name, stated[name]) if name in stated else [] for name in TABLES}
    _check_references(tables)
    _check_log(tables, head.last_number)
    return Archive(head.name, head.guild_id, head.last_number, head.settings, tables)


def _rows(name: str, table: object) -> list[Any]:
    row = TABLES[name].row
    match table:
        case {"columns": list(columns), "rows": list(rows)} if tuple(columns) == row._fields:
            kind = list[row]  # type: ignore[valid-type]
            for start in range(0, len(rows), _ROWS):
                rows[start : start + _ROWS] = checked(rows[start : start + _ROWS], kind, name, columns)
            return rows
    raise damaged(f"{name} should have rows of {', '.join(row._fields)}")


@cache
def references(name: str) -> dict[int, str]:
    """The columns of a table that hold ids, each with the table that these are of."""
    return {
        column: mark
        for column, kind in enumerate(TABLES[name].row.__annotations__.values())
        for mark in getattr(kind, "__metadata__", ())
        if isinstance(mark, str)
    }


def _check_references(tables: dict[str, list[Any]]) -> None:
    for name, rows in tables.items():
        for column, other in references(name).items():
            if {row[column] for row in rows} - {None, *(row.id for row in tables[other])}:
                raise damaged(f"{name} refers to {other} that are not in it")
    merged = {row.id for row in tables["players"] if row.merged_into is not None}
    if any(row.merged_into in merged for row in tables["players"]):
        raise damaged("a player is merged into another merged player")
    days = [day for season in tables["seasons"] for day in (season.first_day, season.last_day + 0.5)]
    if days != sorted(days) or any(row.last_day < row.first_day for row in tables["leave"]):
        raise damaged("the dates of seasons or leave are out of order")
    if {row.timezone for row in tables["imports"]} - {None, *available_timezones()}:
        raise damaged("an import has an unknown time zone")


def _check_log(tables: dict[str, list[Any]], last_number: int) -> None:
    matches: list[Match] = tables["matches"]
    if matches and matches[-1].number > last_number:
        raise damaged("a match's number is past the last one")
    spans = {row.id: range(row.first_number, row.first_number + row.matches) for row in tables["imports"]}
    counts = Counter(
        row.import_id for row in matches if row.import_id in spans and row.number in spans[row.import_id]
    )
    imported = sum(row.import_id is not None for row in matches)
    if counts.total() != imported or any(counts[key] != len(span) for key, span in spans.items()):
        raise damaged("an import does not fit its matches")
    seated = groupby(tables["seats"], attrgetter("number"))
    previous = 0
    for match in matches:
        number, seats = next(seated, (None, ()))
        if not previous < match.number == number or not _is_whole(match, list(seats)):
            raise damaged(f"match #{match.number} is out of order, or its players do not make up its sides")
        previous = match.number
    if next(seated, None):
        raise damaged("it has seats without a match")


def _is_whole(match: Match, seats: Sequence[Seat]) -> bool:
    if match.points is not None:
        return len(seats) == 1 and seats[0].side == 0
    return (
        seats[0].side == 0 < seats[-1].side
        and len({seat.player_id for seat in seats}) == len(seats)
        and all((seat.kills is None) == (seat.deaths is None) for seat in seats)
        and all(
            a.seat < b.seat
            and (b.side == a.side + 1 or (b.side == a.side and (a.kills is None) == (b.kills is None)))
            for a, b in pairwise(seats)
        )
    )
