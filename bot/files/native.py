"""Our own shape of file, one row for each player in a match, to matches."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress, count, pairwise
from operator import attrgetter, ne
from typing import Any, TypeVar

from bot.files.dates import DateOrder, DateReader, has_clock, looks_like_date
from bot.files.numbers import decimal_mark, read_number, read_whole
from bot.files.ordering import in_order_played
from bot.files.people import read_people
from bot.files.problems import UnknownColumns, quoted
from bot.files.results import Person, Result, Results
from bot.files.sides import UNPLACED, BadMatch, agreed, join_teams, settle_places
from bot.files.table import Table
from bot.files.texts import folded, read_name, read_text
from bot.files.words import is_nothing, read_flag, read_mode, read_outcome, read_place
from bot.ladder.calendar import Calendar
from bot.ladder.matches import MAX_PLAYERS, MAX_SCORE, Match, ScoreOrder, Side

_EVENT_VALUES = (8, 32)
# What a match's rows share besides its time, in the order of `Match`.
_DETAILS = ("abandoned", "event", "event_value", "mode", "target")

T = TypeVar("T")


def read_times(
    table: Table, calendar: Calendar, today: int, order: DateOrder | None, dismissed: set[str]
) -> Sequence[int | None]:
    """Nothing, if the file has no dates. `dismissed` has the folded titles that the user has spoken for."""
    column = "played_at"
    if not table.filled(column):
        for title, raw in table.ignored.items():
            if looks_like_date(raw) and folded(title) not in dismissed:
                raise UnknownColumns(
                    f"Line {table.lines[0]}: the column {quoted(title)} holds a date, {quoted(raw)}. "
                    "Name it played_at if that is when the match was played, or else ignore it."
                )
        if not any(map(looks_like_date, table.filled("time"))):
            return ()
        column = "time"
    elif _is_clock_column(table) and not any(map(has_clock, table.filled(column))):
        table.join(column, "time")
    return table.read(column, DateReader(table.filled(column), calendar.zone, today, order).read)


def read_matches(table: Table, times: Sequence[int | None], order: ScoreOrder, delimiter: str) -> Results:
    labels = table.read("match_id", read_text, required=True)
    people, players = read_people(table, times)
    stated_teams = table.read("team", _read_team)
    alone = _read_sides(table, players, delimiter)
    details = read_details(table, delimiter)
    table.problems.refuse_if_any()

    rows, starts = _group(labels)
    # Slicing a match out of whole columns is several times faster than gathering its rows.
    who, teams = _take(players, rows), _take(stated_teams, rows)
    solo, ats, ids = _take(alone, rows), _take(times, rows), _take(labels, rows)
    keys: dict[str | None, str] = {team: folded(team) for team in set(teams) if team}
    # A player without a team is a side alone.
    team_keys: list[str | int] = list(map(keys.get, teams, who))
    names: tuple[Any, ...] = teams
    if not all(teams):
        names = tuple([team or people[player].name for team, player in zip(teams, who, strict=True)])
    # Most files need no look at each match's places.
    unsettled = not all(map(attrgetter("place"), solo)) or any(map(attrgetter("forfeit"), solo))
    results = []
    for start, stop in pairwise(starts):
        label, at, size = ids[start] or "", ats[start], stop - start
        try:
            if not len(set(who[start:stop])) == size <= MAX_PLAYERS:
                raise _bad_players(table, people, who[start:stop], rows[start:stop])
            if at is None or ats[start:stop].count(at) < size:
                at = _shared_time(table, times, rows[start:stop])
            if len(set(team_keys[start:stop])) == size > 1:
                called, sides = names[start:stop], solo[start:stop]
            else:
                called, sides = join_teams(team_keys[start:stop], names[start:stop], solo[start:stop])
            shared = _shared_details(table, details, rows[start:stop]) if details else None
            if unsettled:
                sides = settle_places(sides, order, abandoned=bool(shared and shared.get("abandoned")))
            results.append(Result(label, called, Match(at, sides, **shared) if shared else Match(at, sides)))
        except BadMatch as cause:
            table.problems.add(table.lines[rows[start]], f"match {quoted(label)} {cause}")
    table.problems.refuse_if_any()
    return Results(people, results, notes=in_order_played(results, is_numbered=True))


def _group(labels: Sequence[str | None]) -> tuple[Sequence[int], list[int]]:
    """The rows with each match's together, and where in them each match starts and the last one ends."""
    rows: Sequence[int] = range(len(labels))
    starts = _changes(labels)
    if len(starts) > len(set(labels)):
        first = dict(zip(reversed(labels), reversed(rows), strict=True))
        rows = sorted(rows, key=lambda row: first[labels[row]])
        starts = _changes([labels[row] for row in rows])
    return rows, [*starts, len(rows)]


def _take(column: Sequence[T], rows: Sequence[int]) -> tuple[T, ...]:
    return tuple(column if isinstance(rows, range) else map(column.__getitem__, rows))


def _changes(labels: Sequence[str | None]) -> list[int]:
    return [0, *compress(count(1), map(ne, labels, labels[1:]))]


def _is_clock_column(table: Table) -> bool:
    """Whether `time` says when each match began, rather than how long each player took."""
    if not (clocks := table.filled("time")) or not all(map(has_clock, clocks)):
        return False
    if "player" not in table.cells:
        return True
    stated = {pair for pair in zip(table.cells["match_id"], table.cells["time"], strict=True) if pair[1]}
    return len(stated) == len(dict(stated))


def _read_sides(table: Table, players: list[int], delimiter: str) -> list[Side]:
    """For each row, a side of that player alone."""

    # Rows repeat a few players, places and scores, so sharing their sides saves most time and memory.
    @lru_cache(maxsize=2**17)
    def side(
        player: int,
        place: int | None,
        score: float | None,
        forfeit: bool | None,
        kills: int | None,
        deaths: int | None,
    ) -> Side:
        frags = () if kills is None and deaths is None else ((kills or 0, deaths or 0),)
        return Side((player,), place or UNPLACED, None if forfeit else score, bool(forfeit), frags)

    columns: list[Sequence[Any]] = [
        players,
        table.read("result", read_outcome) if "result" in table.cells else table.read("place", read_place),
        table.read("score", number_reader(table, "score", delimiter, -MAX_SCORE, MAX_SCORE)),
        table.read("forfeit", read_flag),
        table.read("kills", _read_count),
        table.read("deaths", _read_count),
    ]
    return list(map(side, *columns))


def read_details(table: Table, delimiter: str) -> dict[str, Sequence[object]]:
    readers: list[Callable[[str], object]] = [
        read_flag,
        read_name,
        number_reader(table, "event_value", delimiter, *_EVENT_VALUES),
        read_mode,
        _read_count,
    ]
    return {c: table.read(c, reader) for c, reader in zip(_DETAILS, readers, strict=True) if table.filled(c)}


def _read_team(raw: str) -> str | None:
    # Otherwise all who have a dash for a team would be teammates. NA is a region, and so a real team.
    return None if is_nothing(raw) and folded(raw) != "na" else read_name(raw)


def _read_count(raw: str) -> int | None:
    return None if is_nothing(raw) else read_whole(raw, MAX_SCORE)


def number_reader(
    table: Table, column: str, delimiter: str, lowest: float, highest: float
) -> Callable[[str], float | None]:
    mark = decimal_mark(table.filled(column), delimiter)
    return lambda raw: None if is_nothing(raw) else read_number(raw, mark, lowest, highest)


def _shared_time(table: Table, times: Sequence[int | None], rows: Sequence[int]) -> int:
    stated = agreed(times[row] for row in rows)
    if not stated:
        raise BadMatch("has no date, though others do. Fill in its played_at.")
    if len(stated) > 1:
        raise _disagreement(table, "played_at" if table.filled("played_at") else "time", times, rows)
    return stated[0]


def _shared_details(
    table: Table, details: dict[str, Sequence[object]], rows: Sequence[int]
) -> dict[str, Any]:
    shared = {}
    for column, values in details.items():
        stated = agreed([values[row] for row in rows])
        if len(stated) > 1:
            raise _disagreement(table, column, values, rows)
        if stated:
            shared[column] = stated[0]
    return shared


def _disagreement(table: Table, column: str, values: Sequence[object], rows: Sequence[int]) -> BadMatch:
    firsts = sorted({values[row]: row for row in reversed(rows) if values[row] is not None}.values())
    one, other = (f"{quoted(table.cells[column][row])} on line {table.lines[row]}" for row in firsts[:2])
    return BadMatch(f"has {column} {one} but {other}. Make them agree, or give each match its own match_id.")


def _bad_players(table: Table, people: list[Person], players: Sequence[int], rows: Sequence[int]) -> BadMatch:
    if len(rows) > MAX_PLAYERS:
        return BadMatch(
            f"has {len(rows):,} players, and the limit is {MAX_PLAYERS}. Give each match its own match_id."
        )
    again = next(i for i, player in enumerate(players) if player in players[:i])
    return BadMatch(
        f"has {quoted(people[players[again]].name)} twice, again on line {table.lines[rows[again]]}. "
        "Delete one row, or give each match its own match_id."
    )
