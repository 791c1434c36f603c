"""Draws charts in a worker process, which starts on demand, and remembers the pictures."""

import asyncio
import hashlib
import io
import logging
import pickle
from collections import OrderedDict
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from bot import workers
from bot.charts import worker
from bot.charts.specs import Chart

log = logging.getLogger(__name__)


class Studio:
    def __init__(
        self,
        *,
        cache_bytes: int = 4 << 20,
        queue_limit: int = 64,
        # Generous, as matplotlib's first import on a machine indexes every installed font.
        timeout: float = 30,
        idle_rests: int = 10,
    ) -> None:
        self._cache_bytes = cache_bytes
        self._queue_limit = queue_limit
        self._timeout = timeout
        self._idle_rests = idle_rests
        self._cache: OrderedDict[bytes, bytes] = OrderedDict()
        self._drawing: dict[bytes, asyncio.Task[bytes | None]] = {}
        # One chart at a time: a timeout or a crash then costs that chart only, not those behind it.
        self._turn = asyncio.Lock()
        self._pool: ProcessPoolExecutor | None = None
        self._rests = 0
        self._closed = False

    async def draw(self, chart: Chart) -> bytes | None:
        """The chart as a PNG, or None if it cannot be had now and the reply should go without it."""
        pickled = _pickled(chart)
        key = hashlib.blake2b(pickled).digest()
        if key in self._cache:
            self._cache.move_to_end(key)
            return self._cache[key]
        if key not in self._drawing:
            if len(self._drawing) >= self._queue_limit:
                log.warning("Skipped a chart: %d are waiting already", len(self._drawing))
                return None
            self._drawing[key] = asyncio.create_task(self._draw(key, pickled))
        # Others may be waiting for the same picture when this caller is cancelled.
        return await asyncio.shield(self._drawing[key])

    def rest(self) -> None:
        """Call this at intervals: it frees the worker's memory once several pass with nothing drawn."""
        self._rests += 1
        if self._rests >= self._idle_rests and not self._drawing:
            self._end_worker()

    async def close(self) -> None:
        self._closed = True
        self._end_worker()
        await asyncio.gather(*self._drawing.values(), return_exceptions=True)

    async def _draw(self, key: bytes, pickled: bytes) -> bytes | None:
        try:
            async with self._turn:
                png = None if self._closed else await self._ask_worker(pickled)
        finally:
            del self._drawing[key]
            self._rests = 0
        if png is not None:
            self._cache[key] = png
            excess = sum(map(len, self._cache.values())) - self._cache_bytes
            while excess > 0:
                excess -= len(self._cache.popitem(last=False)[1])
        return png

    async def _ask_worker(self, pickled: bytes) -> bytes | None:
        try:
            if self._pool is None:
                self._pool = workers.new_worker()
            with workers.interrupts_held():
                job = asyncio.get_running_loop().run_in_executor(self._pool, worker.render_pickled, pickled)
            async with asyncio.timeout(self._timeout):
                return await job
        except (BrokenExecutor, TimeoutError, OSError) as error:
            if not self._closed:
                log.warning("Skipped a chart: the worker died, hung or could not start (%r)", error)
            self._end_worker()
        except Exception:
            log.exception("Could not draw a chart")
        return None

    def _end_worker(self) -> None:
        if self._pool is not None:
            workers.end_worker(self._pool)
            self._pool = None


def _pickled(chart: Chart) -> bytes:
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer)
    # Without the memo, equal charts give equal bytes, whichever objects they happen to share.
    pickler.fast = True
    pickler.dump(chart)
    return buffer.getvalue()
