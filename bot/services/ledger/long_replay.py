"""Filling a new generation. For a long log, a worker reads the next part and stores the last while one is rated."""

import asyncio
import marshal
import secrets

from bot.ladder.replay import Replay
from bot.services.app import App, Progress
from bot.services.aside import Worker, is_long
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.ledger.replaying import Draft, derive, derived
from db import history
from db.history import HistoryRow, NewMark
from db.matches import END, START, Position

# The rows of history in one transaction, which then takes some hundredths of a second.
_ROWS = 6000
# Each transaction rewrites most of an index, however few its rows, so a part is several chunks.
_CHUNKS = 3
# This version of `marshal` looks for no repeated objects, and takes a third of the time of pickling.
_PLAIN = 2


async def fill(app: App, draft: Draft, generation: int, progress: Progress | None) -> None:
    ladder, stamp = draft.ladder, secrets.randbits(63)
    replay, since, rated = Replay(ladder.rules), START, list[bytes]()
    async with Worker(app, is_needed=await is_long(app, ladder.id)) as worker:
        storing = worker.run(_store, generation, stamp, [])
        # Here, since the worker has yet to start.
        part, until = await _read(app, ladder, since)
        while since != END:
            reading = worker.run(_read, ladder, until)
            stored, storing, rated = storing, worker.run(_store, generation, stamp, rated), []
            for chunk, following in part:
                entries = draft.amended(log.entries_of(marshal.loads(chunk)), since, following)
                made = derive(replay, entries) if app.db.is_alone else await derived(replay, entries)
                rated.append(marshal.dumps(made, _PLAIN))
                since = following
                if progress:
                    progress(len(entries))
            await stored
            part, until = await reading
        await asyncio.gather(storing, worker.run(_store, generation, stamp, rated))


async def _read(app: App, ladder: Ladder, since: Position) -> tuple[list[tuple[bytes, Position]], Position]:
    part: list[tuple[bytes, Position]] = []
    # A snapshot for each part: one for them all would keep the write-ahead log from being reused.
    async with app.db.read() as tx:
        while since != END and len(part) < _CHUNKS:
            found, since = await log.unbuilt(tx, ladder, since, END, log.CHUNK)
            part.append((marshal.dumps(found, _PLAIN), since))
    return part, since


async def _store(app: App, generation: int, stamp: int, rated: list[bytes]) -> None:
    marks, rows = list[NewMark](), list[HistoryRow]()
    for new_marks, new_rows in map(marshal.loads, rated):
        marks += new_marks
        rows += new_rows
    for first in range(0, len(rows), _ROWS):
        # None of it counts until the switch, whose commit takes all before it to the disk.
        async with app.db.write(is_durable=False) as tx:
            await history.append(tx, generation, stamp, [] if first else marks, rows[first : first + _ROWS])
