"""The boards that are kept in memory. Each is made from its nearest neighbour, and catches up with the log."""

import asyncio
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from bot.ladder.board import Table
from bot.ladder.calendar import Scope
from bot.ladder.matches import Player
from bot.ladder.merit import Judge, Record, Vantage
from bot.services.app import App
from bot.services.ladders import Ladder
from db import history, players
from db.connection import Session
from db.matches import Position

K = TypeVar("K")
T = TypeVar("T")

# Up to this many careers, a thread costs more than it saves the event loop.
_FEW_CAREERS = 2000
# Today, yesterday and the day before, and an earlier one with its own day before.
_DAYS_KEPT = 5
# Reading the players of more entries than this, for each player, costs more than reading everyone.
_FARTHEST = 2


class _Day(NamedTuple):
    """Everyone's last career before the end of one day, as of a revision."""

    revision: int
    records: Mapping[Player, Record]
    # By scope and whether the day is over: a table, and whose records have changed since it was made.
    tables: dict[tuple[Scope, bool], tuple[Table, frozenset[Player]]]


class Shelf:
    """What is kept of one ladder. Its days share their records, so they are kept and dropped together."""

    def __init__(self, basis: Hashable) -> None:
        self.basis = basis
        # By their ends, the one last used coming last.
        self.days: dict[Position, _Day] = {}
        # For the rank chart.
        self.fields: dict[Hashable, dict[int, tuple[Hashable, Sequence[int]]]] = {}

    def __len__(self) -> int:
        return max((len(day.records) for day in self.days.values()), default=0)


def end_of(ladder: Ladder, day: int) -> Position:
    return ladder.calendar.instant(day + 1), 0


def shelf_of(app: App, ladder: Ladder) -> Shelf:
    # While these stay, whatever changes a player's record raises their revision.
    basis = ladder.generation, ladder.imports
    shelf: Shelf | None = app.boards.get(ladder.id)
    return shelf if shelf is not None and shelf.basis == basis else Shelf(basis)


def keep(kept: dict[K, T], key: K, value: T, most: int) -> None:
    kept.pop(key, None)
    kept[key] = value
    if len(kept) > most:
        del kept[next(iter(kept))]


async def worked_out(careers: int, work: Callable[[], T]) -> T:
    return work() if careers <= _FEW_CAREERS else await asyncio.to_thread(work)


async def table(app: App, tx: Session, ladder: Ladder, vantage: Vantage) -> Table:
    shelf, end, judge = shelf_of(app, ladder), end_of(ladder, vantage.day), Judge(vantage)
    revision, known = await players.revision(tx, ladder.id), shelf.days.get(end)
    # A snapshot that is older than the shelf can neither use it nor add to it.
    usable = {each: day for each, day in shelf.days.items() if day.revision <= revision}
    if end in usable:
        day = await _caught_up(tx, ladder, end, usable[end], revision)
    else:
        day = _Day(revision, await _records(tx, ladder, end, usable, revision), {})

    key = vantage.scope, vantage.now is None
    if key not in day.tables:
        made = await worked_out(len(day.records), lambda: Table(judge, day.records))
    else:
        old, changed = day.tables[key]
        moving = len(old.unsettled(judge, changed))
        made = await worked_out(moving, lambda: old.updated(judge, day.records, changed))
    # Revisions that may yet be rolled back would be given out again, as would those of a ladder left empty.
    if day.records and not tx.has_revised and (known is None or end in usable):
        day.tables[key] = made, frozenset()
        is_new = end not in shelf.days
        keep(shelf.days, end, day, _DAYS_KEPT)
        if is_new or day is not known:
            app.boards[ladder.id] = shelf
    return made


async def _caught_up(tx: Session, ladder: Ladder, end: Position, day: _Day, revision: int) -> _Day:
    if day.revision == revision:
        return day
    revised = await history.revised_before(tx, ladder.id, ladder.generation, end, day.revision)
    changes = _changes(day.records, revised)
    tables = {key: (each, changed.union(changes)) for key, (each, changed) in day.tables.items()}
    return _Day(revision, with_changes(day.records, changes), tables)


async def _records(
    tx: Session, ladder: Ladder, end: Position, others: Mapping[Position, _Day], revision: int
) -> Mapping[Player, Record]:
    if others:
        near = min(others, key=lambda each: abs(each[0] - end[0]))
        records = (await _caught_up(tx, ladder, near, others[near], revision)).records
        if not await history.has_more(
            tx, ladder.generation, min(near, end), max(near, end), _FARTHEST * len(records)
        ):
            between = await history.named_between(tx, ladder.generation, near, end)
            return with_changes(records, _changes(records, between))
    everyone = await history.revised_before(tx, ladder.id, ladder.generation, end, -1)
    return {player: Record(name, career) for player, name, career in everyone if career}


def _changes(
    records: Mapping[Player, Record], found: list[tuple[Player, str, bytes | None]]
) -> dict[Player, Record | None]:
    fresh = ((player, Record(name, career) if career else None) for player, name, career in found)
    return {player: record for player, record in fresh if record != records.get(player)}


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
