"""The boards that are kept in memory. Each is made from its nearest neighbour, and catches up with the log."""

import asyncio
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from bot.ladder.board import Standings, Table
from bot.ladder.calendar import Scope
from bot.ladder.matches import Player
from bot.ladder.merit import Judge, Record, Vantage
from bot.ladder.replay import Replay
from bot.services.app import App
from bot.services.ladders import Ladder
from bot.services.ledger.replaying import replay_after
from db import history, players
from db.connection import Session
from db.history import Mark
from db.matches import Position

K = TypeVar("K")
T = TypeVar("T")
Rows = TypeVar("Rows", bound=Standings, covariant=True)

# Ranking this many takes about a hundredth of a second, which is not worth a thread and its memory.
_FEW_CAREERS = 10_000
# Today, yesterday and the day before, and an earlier one with its own day before.
_DAYS_KEPT = 5
# Reading the players of more entries than this, for each player, costs more than reading everyone.
_FARTHEST = 2


class _Moment(NamedTuple):
    """A day's last mark and a replay that stands after it, as of a version and a revision."""

    version: int
    revision: int
    mark: Mark | None
    replay: Replay


@dataclass(slots=True)
class _Day:
    """Everyone's last career before the end of one day, as of a revision."""

    revision: int
    records: Mapping[Player, Record]
    # By scope and whether the day is over: a table, and whose records have changed since it was made.
    tables: dict[tuple[Scope, bool], tuple[Table, frozenset[Player]]]
    moment: _Moment | None = None


class Ranking(NamedTuple, Generic[Rows]):
    vantage: Vantage
    rows: Rows
    # Changes whenever anything up to that day does.
    key: Hashable


class Shelf:
    """What is kept of one ladder. Its days share their records, so they are kept and dropped together."""

    def __init__(self, basis: Hashable) -> None:
        self.basis = basis
        # By their ends, the one last used coming last.
        self.days: dict[Position, _Day] = {}
        # For the main board's rank chart: all that they depend on, and by day a mark and everyone's merits.
        self.terms: Hashable = None
        self.fields: dict[int, tuple[Hashable, Sequence[int]]] = {}

    def __len__(self) -> int:
        return max((len(day.records) for day in self.days.values()), default=0)


def end_of(ladder: Ladder, day: int) -> Position:
    return ladder.calendar.instant(day + 1), 0


def shelf_of(app: App, ladder: Ladder) -> Shelf:
    # While these stay, whatever changes a player's record raises their revision.
    basis = ladder.generation, ladder.imports
    shelf: Shelf | None = app.boards.get(ladder.id)
    if shelf is not None and shelf.basis == basis:
        return shelf
    # Now, so that the new one can have its memory.
    app.boards.pop(ladder.id, None)
    return Shelf(basis)


def keep(kept: dict[K, T], key: K, value: T, most: int) -> None:
    kept.pop(key, None)
    kept[key] = value
    if len(kept) > most:
        del kept[next(iter(kept))]


async def worked_out(careers: int, work: Callable[[], T]) -> T:
    return work() if careers <= _FEW_CAREERS else await asyncio.to_thread(work)


async def ranking(
    app: App, tx: Session, ladder: Ladder, scope: Scope, day: int, now: int | None = None
) -> Ranking[Table]:
    """A scope at the close of a day, or during it. Whoever is suspended now is on no board."""
    shelf, end, revision = shelf_of(app, ladder), end_of(ladder, day), await players.revision(tx, ladder.id)
    known = shelf.days.get(end)
    # A snapshot that is older than the shelf can neither use it nor add to it.
    usable = {each: kept for each, kept in shelf.days.items() if kept.revision <= revision}
    if end in usable:
        found = await _caught_up(tx, ladder, end, usable[end], revision)
    else:
        found = _Day(revision, await _records(tx, ladder, end, usable, revision), {})
    mark, replay = await _moment(tx, ladder, end, found)
    vantage = Vantage(replay, scope, day, now, ladder.suspended(app.now()))
    table = await _table(found, vantage)
    # Revisions that may yet be rolled back would be given out again, as would those of a ladder left empty.
    if found.records and not tx.has_revised and (known is None or end in usable):
        keep(shelf.days, end, found, _DAYS_KEPT)
        if found is not known:
            app.boards[ladder.id] = shelf
    return Ranking(
        vantage,
        table,
        (ladder.id, ladder.version, scope, day, now is None, vantage.hidden, mark and mark[:3]),
    )


async def _moment(tx: Session, ladder: Ladder, end: Position, day: _Day) -> tuple[Mark | None, Replay]:
    old = day.moment
    if not old or (old.version, old.revision) != (ladder.version, day.revision):
        mark = await history.mark_before(tx, ladder.generation, end)
        is_same = old and (old.version, old.mark) == (ladder.version, mark)
        replay = old.replay if old and is_same else await replay_after(tx, ladder, mark)
        old = day.moment = _Moment(ladder.version, day.revision, mark, replay)
    return old.mark, old.replay


async def _table(day: _Day, vantage: Vantage) -> Table:
    key, judge = (vantage.scope, vantage.now is None), Judge(vantage)
    if key in day.tables:
        old, changed = day.tables[key]
        moving = len(old.unsettled(judge, changed))
        made = await worked_out(moving, lambda: old.updated(judge, day.records, changed))
    else:
        made = await worked_out(len(day.records), lambda: Table(judge, day.records))
    day.tables[key] = made, frozenset()
    return made


async def _caught_up(tx: Session, ladder: Ladder, end: Position, day: _Day, revision: int) -> _Day:
    if day.revision == revision:
        return day
    revised = await history.revised_before(tx, ladder.id, ladder.generation, end, day.revision)
    fresh = ((player, Record(name, career) if career else None) for player, name, career in revised)
    changes = {player: record for player, record in fresh if record != day.records.get(player)}
    tables = {key: (each, changed.union(changes)) for key, (each, changed) in day.tables.items()}
    return _Day(revision, with_changes(day.records, changes), tables, day.moment)


async def _records(
    tx: Session, ladder: Ladder, end: Position, others: Mapping[Position, _Day], revision: int
) -> Mapping[Player, Record]:
    if others:
        near = min(others, key=lambda each: abs(each[0] - end[0]))
        records = (await _caught_up(tx, ladder, near, others[near], revision)).records
        if not await history.has_more(
            tx, ladder.generation, min(near, end), max(near, end), _FARTHEST * len(records)
        ):
            careers = dict(await history.careers_across(tx, ladder.generation, near, end))
            return with_changes(records, await named(tx, records, careers))
    everyone = await history.revised_before(tx, ladder.id, ladder.generation, end, -1)
    return {player: Record(name, career) for player, name, career in everyone if career}


async def named(
    tx: Session, known: Mapping[Player, Record], careers: Mapping[Player, bytes | None]
) -> dict[Player, Record | None]:
    names = {player: known[player].name for player in careers if player in known}
    names |= {row.id: row.name for row in (await players.by_ids(tx, careers.keys() - names)).values()}
    return {player: Record(names[player], career) if career else None for player, career in careers.items()}


def with_changes(
    records: Mapping[Player, Record], changes: Mapping[Player, Record | None]
) -> Mapping[Player, Record]:
    if not changes:
        return records
    changed = {**records}
    for player, record in changes.items():
        if record:
            changed[player] = record
        else:
            changed.pop(player, None)
    return changed
