"""Replaying a whole ladder in a worker, which reads and rates the next stretch while this one is stored."""

import asyncio
import gc
import threading
from collections.abc import AsyncGenerator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from bot import workers
from bot.ladder.replay import Replay
from bot.services.app import App
from bot.services.ledger.log import Entry
from bot.services.ledger.replaying import Draft, derive
from db import ladders
from db.connection import Database
from db.history import HistoryRow, NewMark
from db.matches import END, START, Position

# A shorter log is replayed before a process would have started.
PROCESS_FROM = 10_000

# Each replay has a thread or a process to itself, where its state stays between stretches.
_job = threading.local()


async def stretches(app: App, draft: Draft) -> AsyncGenerator[tuple[list[NewMark], list[HistoryRow]], None]:
    """Close this with `aclosing`, which ends the worker."""
    async with app.db.read() as tx:
        is_long = await ladders.last_number(tx, draft.ladder.id) >= PROCESS_FROM
    loop = asyncio.get_running_loop()
    with ExitStack() as ending:
        worker: Executor
        if is_long:
            ending.callback(workers.end_worker, worker := workers.new_worker())
            with workers.interrupts_held():
                # A replay makes no cycles, and collecting would take a sixth of its time.
                await loop.run_in_executor(worker, gc.disable)
        else:
            ending.callback((worker := ThreadPoolExecutor(1)).shutdown, wait=False)
        await loop.run_in_executor(worker, _begin, app.db.path, draft)
        since = START
        ahead = loop.run_in_executor(worker, _stretch, since)
        while since != END:
            marks, rows, since = await ahead
            if since != END:
                ahead = loop.run_in_executor(worker, _stretch, since)
            try:
                yield marks, rows
            except BaseException:
                ahead.cancel()
                raise


def _begin(path: Path, draft: Draft) -> None:
    _job.database, _job.draft, _job.replay = Database(path), draft, Replay(draft.ladder.rules)


def _stretch(since: Position) -> tuple[list[NewMark], list[HistoryRow], Position]:
    async def read() -> tuple[list[Entry], Position]:
        draft: Draft = _job.draft
        async with _job.database.read_at_length() as tx:
            return await draft.entries(tx, since)

    entries, until = asyncio.run(read())
    return *derive(_job.replay, entries), until
