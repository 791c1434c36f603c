"""Running a use case in a process of its own, when it would hold up the event loop and bloat the bot."""

import asyncio
import gc
import logging
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Concatenate, ParamSpec, TypeVar

from bot import workers
from bot.ladder.refusal import Refusal
from bot.services.app import App, opened
from db import ladders

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

# A shorter log is dealt with before a process would have started.
LONG_LOG = 5000


async def is_long(app: App, ladder_id: int) -> bool:
    async with app.db.read() as tx:
        return await ladders.last_number(tx, ladder_id) >= LONG_LOG


async def aside(
    app: App,
    is_heavy: bool,
    work: Callable[Concatenate[App, P], Awaitable[T]],
    *args: P.args,
    **kwargs: P.kwargs,
) -> T:
    """Heavy work gets an app of its own on the same database, so all that goes in or out has to pickle."""
    if app.db.is_alone or not is_heavy:
        return await work(app, *args, **kwargs)
    async with app.worker_places:
        worker = workers.new_worker()
        try:
            with workers.interrupts_held():
                job = asyncio.get_running_loop().run_in_executor(
                    worker, partial(_in_worker, app.db.path, app.now(), work, *args, **kwargs)
                )
            return await job
        except BrokenExecutor:
            log.error("A worker died during %s. The host may be out of memory", work.__qualname__)
            raise Refusal(
                "That was cut off, perhaps for lack of memory, and nothing is half done. "
                "Try again, and if it happens again, tell whoever hosts the bot."
            ) from None
        finally:
            workers.end_worker(worker)


def _in_worker(
    path: Path, now: int, work: Callable[Concatenate[App, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
) -> T:
    # The process is short and makes few cycles, and collecting would take a sixth of its time.
    gc.disable()
    # A thread that writes needs the interpreter for a moment between statements, while another rates.
    sys.setswitchinterval(0.0001)
    began = monotonic()

    async def run() -> T:
        async with opened(path, lambda: now + monotonic() - began, is_alone=True) as app:
            return await work(app, *args, **kwargs)

    return asyncio.run(run())
