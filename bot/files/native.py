"""Our own shape of file, one row for each player in a match, to matches."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from bot.files.dates import DateOrder, DateReader, has_clock, looks_like_date
from bot.files.numbers import decimal_mark, read_number, read_whole
from bot.files.people import read_people
from bot.files.problems import quoted
from bot.files.results import Person, Result, Results
from bot.files.sides import UNPLACED, BadMatch, Entry, agreed, join_teams, settle_places
from bot.files.table import Table
from bot.files.texts import folded, read_name, read_text
from bot.files.words import is_nothing, read_flag, read_mode, read_place
from bot.ladder.calendar import NOON, Calendar
from bot.ladder.matches import MAX_PLAYERS, MAX_SCORE, Match, ScoreOrder, Side
from bot.ladder.refusal import Refusal

_EVENT_VALUES = (8, 32)
# What a match's rows share besides its time, in the order of `Match`.
_DETAILS = ("abandoned", "event", "event_value", "mode", "target")


def read_times(table: Table, calendar: Calendar, today: int, order: DateOrder | None) -> Sequence[int | None]:
    clocks = table.filled("time")
    column = "played_at"
    if not table.filled(column):
        for title, raw in table.ignored.items():
            if looks_like_date(raw):
                raise Refusal(
                    f"Line {table.lines[0]}: the column {quoted(title)} holds a date, {quoted(raw)}. "
                    "Name it played_at if that is when the match was played, or else delete it."
                )
        if not any(map(looks_like_date, clocks)):
            return [calendar.instant(today, NOON)] * len(table.lines)
        column = "time"
    elif clocks and all(map(has_clock, clocks)) and not any(map(has_clock, table.filled(column))):
        table.join(column, "time")
    return table.read(column, DateReader(table.filled(column), calendar.zone, today, order).read)


def read_matches(table: Table, times: Sequence[int | None], order: ScoreOrder, delimiter: str) -> Results:
    labels = table.read("match_id", read_text, required=True)
    people, players = read_people(table, times)
    entries = _read_entries(table, people, players, delimiter)
    details = _read_details(table, delimiter)
    table.problems.refuse_if_any()

    matches: dict[str | None, list[int]] = {}
    for row, label in enumerate(labels):
        matches.setdefault(label, []).append(row)
    # Most files need no look at each match's places.
    unsettled = any(side.place == UNPLACED or side.forfeit for _, _, _, side in entries)
    results = []
    for label, rows in matches.items():
        try:
            at = times[rows[0]]
            for row in rows:
                if at is None or times[row] != at:
                    at = _shared_time(table, times, rows)
                    break
            assert at is not None
            own = [entries[row] for row in rows]
            who, teams, names, sides = zip(*own, strict=True)
            if not len(set(who)) == len(rows) <= MAX_PLAYERS:
                raise _bad_players(table, people, who, rows)
            if not len(set(teams)) == len(rows) > 1:
                names, sides = join_teams(own)
            match = Match(at, sides)
            if details:
                match = match._replace(**_shared_details(table, details, rows))
            if unsettled:
                match = Match(at, settle_places(sides, order, abandoned=match.abandoned), *match[2:])
            results.append(Result(label or "", names, match))
        except BadMatch as cause:
            table.problems.add(table.lines[rows[0]], f"match {quoted(label or '')} {cause}")
    table.problems.refuse_if_any()
    results.sort(key=lambda result: result.match.at)
    return Results(people, results)


def _read_entries(table: Table, people: list[Person], players: list[int], delimiter: str) -> list[Entry]:
    fold = cache(folded)

    # Rows repeat a few players, places and scores, so sharing their entries saves most time and memory.
    @cache
    def entry(
        player: int,
        team: str | None,
        place: int | None,
        score: float | None,
        forfeit: bool | None,
        kills: int | None,
        deaths: int | None,
    ) -> Entry:
        frags = () if kills is None and deaths is None else ((kills or 0, deaths or 0),)
        side = Side((player,), place or UNPLACED, None if forfeit else score, bool(forfeit), frags)
        if team:
            return Entry(player, fold(team), team, side)
        return Entry(player, player, people[player].name if player >= 0 else "", side)

    columns: list[Sequence[Any]] = [
        players,
        table.read("team", _read_team),
        table.read("place", read_place),
        table.read("score", _number_reader(table, "score", delimiter, -MAX_SCORE, MAX_SCORE)),
        table.read("forfeit", read_flag),
        table.read("kills", _read_count),
        table.read("deaths", _read_count),
    ]
    return list(map(entry, *columns))


def _read_details(table: Table, delimiter: str) -> dict[str, Sequence[object]]:
    readers: list[Callable[[str], object]] = [
        read_flag,
        read_name,
        _number_reader(table, "event_value", delimiter, *_EVENT_VALUES),
        read_mode,
        _read_count,
    ]
    return {c: table.read(c, reader) for c, reader in zip(_DETAILS, readers, strict=True) if table.filled(c)}


def _read_team(raw: str) -> str | None:
    # Otherwise all who have a dash for a team would be teammates.
    return None if is_nothing(raw) else read_name(raw)


def _read_count(raw: str) -> int | None:
    return None if is_nothing(raw) else read_whole(raw, MAX_SCORE)


def _number_reader(
    table: Table, column: str, delimiter: str, lowest: float, highest: float
) -> Callable[[str], float | None]:
    mark = decimal_mark(table.filled(column), delimiter)
    return lambda raw: None if is_nothing(raw) else read_number(raw, mark, lowest, highest)


def _shared_time(table: Table, times: Sequence[int | None], rows: list[int]) -> int:
    stated = agreed(times[row] for row in rows)
    if not stated:
        raise BadMatch("has no date, though others do. Fill in its played_at.")
    if len(stated) > 1:
        raise _disagreement(table, "played_at" if table.filled("played_at") else "time", times, rows)
    return stated[0]


def _shared_details(table: Table, details: dict[str, Sequence[object]], rows: list[int]) -> dict[str, Any]:
    shared = {}
    for column, values in details.items():
        stated = agreed([values[row] for row in rows])
        if len(stated) > 1:
            raise _disagreement(table, column, values, rows)
        if stated:
            shared[column] = stated[0]
    return shared


def _disagreement(table: Table, column: str, values: Sequence[object], rows: list[int]) -> BadMatch:
    firsts = sorted({values[row]: row for row in reversed(rows) if values[row] is not None}.values())
    one, other = (f"{quoted(table.cells[column][row])} on line {table.lines[row]}" for row in firsts[:2])
    return BadMatch(f"has {column} {one} but {other}. Make them agree, or give each match its own match_id.")


def _bad_players(table: Table, people: list[Person], players: Sequence[int], rows: list[int]) -> BadMatch:
    if len(rows) > MAX_PLAYERS:
        return BadMatch(
            f"has {len(rows):,} players, and the limit is {MAX_PLAYERS}. Give each match its own match_id."
        )
    again = next(i for i, player in enumerate(players) if player in players[:i])
    return BadMatch(
        f"has {quoted(people[players[again]].name)} twice, again on line {table.lines[rows[again]]}. "
        "Delete one row, or give each match its own match_id."
    )
