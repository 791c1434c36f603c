"""Filling a new generation. A worker stores each part of a long log while the next is read and rated."""

import asyncio
import marshal
import secrets
from collections import deque
from collections.abc import AsyncIterator

from bot.ladder.replay import Replay
from bot.services.app import App, Progress
from bot.services.aside import Worker, is_long
from bot.services.ledger.replaying import Draft, derive, derived
from db import history
from db.history import HistoryRow, NewMark
from db.matches import END, START

# The rows of history in one transaction, which then takes some hundredths of a second.
_ROWS = 6000
# Enough to cover the worker's start.
_PARTS_AHEAD = 3


async def fill(app: App, draft: Draft, generation: int, progress: Progress | None) -> None:
    stamp = secrets.randbits(63)
    with Worker(app, is_needed=await is_long(app, draft.ladder.id)) as worker:
        storing = deque[asyncio.Future[None]]()
        async for part in _parts(app, draft, progress):
            # A third of the time of pickling it, as version 2 looks for no repeated objects.
            storing.append(worker.run(_store, generation, stamp, marshal.dumps(part, 2)))
            if len(storing) > _PARTS_AHEAD:
                await storing.popleft()
        await asyncio.gather(*storing)


async def _parts(
    app: App, draft: Draft, progress: Progress | None
) -> AsyncIterator[tuple[list[NewMark], list[HistoryRow]]]:
    replay, since = Replay(draft.ladder.rules), START
    marks, rows = list[NewMark](), list[HistoryRow]()
    while since != END:
        # A snapshot for each stretch: one for them all would keep the write-ahead log from being reused.
        async with app.db.read() as tx:
            entries, since = await draft.entries(tx, since)
        new_marks, new_rows = derive(replay, entries) if app.db.is_alone else await derived(replay, entries)
        marks += new_marks
        rows += new_rows
        while len(rows) >= _ROWS or (rows and since == END):
            yield marks, rows[:_ROWS]
            marks, rows = [], rows[_ROWS:]
        if progress:
            progress(len(new_marks))


async def _store(app: App, generation: int, stamp: int, part: bytes) -> None:
    marks, rows = marshal.loads(part)
    # None of it counts until the switch, whose commit takes all before it to the disk.
    async with app.db.write(is_durable=False) as tx:
        await history.append(tx, generation, stamp, marks, rows)
