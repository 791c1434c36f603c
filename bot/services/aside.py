"""Running a use case in a process of its own, when it would hold up the event loop and bloat the bot."""

import asyncio
import gc
import logging
import signal
from collections.abc import Callable, Coroutine
from concurrent import futures
from functools import cache, partial
from pathlib import Path
from time import monotonic
from typing import Any, Concatenate, ParamSpec, Self, TypeVar
from weakref import WeakSet

from bot import workers
from bot.ladder.refusal import Refusal
from bot.services.app import App
from db import history, ladders
from db.connection import Session
from db.matches import Position

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[Concatenate[App, P], Coroutine[Any, Any, T]]

# A shorter log is dealt with before a process would have started.
LONG_LOG = 5000
_TIDYING_SECONDS = 1
_CUT_OFF = (
    "That was cut off, perhaps for lack of memory. Either all of it counts or none does. "
    "Try again, and if it happens again, tell whoever hosts the bot."
)


async def is_long(app: App, ladder_id: int) -> bool:
    async with app.db.read() as tx:
        return await ladders.last_number(tx, ladder_id) >= LONG_LOG


async def is_long_stretch(tx: Session, generation: int, since: Position, until: Position) -> bool:
    return await history.has_more(tx, generation, since, until, LONG_LOG)


async def aside(app: App, is_heavy: bool, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Do the work, in a worker if it is heavy and anyone else would have to wait for it."""
    if app.db.is_alone or not is_heavy:
        return await work(app, *args, **kwargs)
    async with app.worker_places, Worker(app) as worker:
        return await worker.run(work, *args, **kwargs)


class Worker:
    """A process with an app of its own on the same database. All that goes in or comes out has to pickle."""

    def __init__(self, app: App, *, is_needed: bool = True) -> None:
        """One that is not needed starts no process, and runs its jobs as tasks."""
        self._app, self._pool = app, workers.new_worker() if is_needed else None
        self._began = app.now()
        self._jobs: WeakSet[asyncio.Future[Any]] = WeakSet()
        self._sent: WeakSet[futures.Future[Any]] = WeakSet()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        # Also keeps asyncio from logging the errors of those that failed after the first.
        for job in self._jobs:
            job.cancel()
        if not self._pool:
            return
        try:
            if running := [job for job in self._sent if not job.done()]:
                workers.interrupt_worker(self._pool)
                await asyncio.to_thread(futures.wait, running, _TIDYING_SECONDS)
        finally:
            # A worker is killed once it has answered, and would leave the locks of its own worker behind.
            workers.end_worker(self._pool, wait=self._app.db.is_alone)
        if isinstance(error, futures.BrokenExecutor):
            log.error("A worker died. The host may be out of memory")
            raise Refusal(_CUT_OFF) from None

    def run(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> asyncio.Future[T]:
        future: asyncio.Future[T]
        if self._pool:
            with workers.interrupts_held():
                sent = self._pool.submit(
                    partial(_in_worker, self._app.db.path, self._began, work, *args, **kwargs)
                )
            self._sent.add(sent)
            future = asyncio.wrap_future(sent)
        else:
            future = asyncio.create_task(work(self._app, *args, **kwargs))
        self._jobs.add(future)
        return future


def _in_worker(path: Path, began: int, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    loop, app = _own(path, began)
    task = loop.create_task(work(app, *args, **kwargs))
    # So that an import which is cut off takes back what it had staged.
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
    try:
        return loop.run_until_complete(task)
    except asyncio.CancelledError:
        raise Refusal(_CUT_OFF) from None


@cache
def _own(path: Path, began: int) -> tuple[asyncio.AbstractEventLoop, App]:
    """They last until the worker is killed, which SQLite takes as well as any crash."""
    # The process is short and makes few cycles, and collecting would take a sixth of its time.
    gc.disable()
    loop, shift = asyncio.new_event_loop(), began - monotonic()
    app = App(path, lambda: monotonic() + shift, is_alone=True)
    loop.run_until_complete(app.open())
    return loop, app
