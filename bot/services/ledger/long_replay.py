"""Filling a new generation. One thread rates the next stretch of the log while another stores the last."""

import asyncio
import secrets

from bot.ladder.replay import Replay
from bot.services.app import App, Progress
from bot.services.ledger.replaying import Draft, derive
from db import history
from db.history import HistoryRow, NewMark
from db.matches import END, START

# The most rows of history in one transaction.
_ROWS = 5000


async def fill(app: App, draft: Draft, generation: int, progress: Progress | None) -> None:
    stamp = secrets.randbits(63)

    async def store(marks: list[NewMark], rows: list[HistoryRow]) -> None:
        for first in range(0, len(rows), _ROWS):
            # None of it counts until the switch, whose commit takes all before it to the disk.
            async with app.db.write(is_durable=False) as tx:
                await history.append(
                    tx, generation, stamp, [] if first else marks, rows[first : first + _ROWS]
                )
        if progress:
            progress(len(marks))

    replay, since = Replay(draft.ladder.rules), START
    rated = derive(replay, [])
    while since != END:
        # Not beside the other two: reading gives the interpreter up at every row, and would wait to get it back.
        async with app.db.read() as tx:
            entries, since = await draft.entries(tx, since)
        rating = asyncio.get_running_loop().run_in_executor(None, derive, replay, entries)
        await store(*rated)
        rated = await rating
    await store(*rated)
