"""What every use case is given: the database, the clock, and who is asking."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cachetools import LRUCache

from bot.ladder.refusal import Refusal
from db.connection import Database
from db.inspection import UnusableDatabase

Clock = Callable[[], float]
# Told how many more entries are done.
Progress = Callable[[int], None]

# At up to 1.5 kB for each player. A larger ladder counts as a third of this, so that three always fit.
_CACHED_PLAYERS = 15_000
# About 2 MB of rating lines.
_CACHED_POINTS = 8000
# Each takes a core and much memory. With several, one server's long job keeps no other's waiting.
_WORKERS = 4


class App:
    def __init__(self, path: Path, clock: Clock, *, is_alone: bool = False) -> None:
        """`is_alone` says that the process has one job, so that nobody waits on its event loop."""
        self.db = Database(path, is_alone=is_alone)
        self.worker_places = asyncio.Semaphore(_WORKERS)
        # A comparison can take minutes, so they leave places for what a result is waiting on.
        self.comparing = asyncio.Semaphore(_WORKERS // 2)
        self._clock = clock
        # Every key holds a version or stamp from the database, so another process's writes are seen.
        self.ladders: LRUCache[tuple[int, int], Any] = LRUCache(4096)
        self.boards: LRUCache[Hashable, Any] = LRUCache(
            _CACHED_PLAYERS, lambda kept: min(len(kept) + 10, _CACHED_PLAYERS // 3)
        )
        self.lines: LRUCache[Hashable, Any] = LRUCache(_CACHED_POINTS, lambda kept: len(kept.line.days) + 10)
        self.trails: LRUCache[Hashable, Any] = LRUCache(512)
        self.rebuilding: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        # Work of which a ladder has one at a time, by its name and the ladder's id.
        self.under_way: set[tuple[str, int]] = set()
        # Answers that have been begun, which a shutdown waits for.
        self.answering: set[asyncio.Task[None]] = set()
        # By ladder, the member and role of what has yet to come off those who were erased.
        self.erased_grants: defaultdict[int, set[tuple[int, int]]] = defaultdict(set)

    async def open(self) -> None:
        try:
            await self.db.open()
        except UnusableDatabase as error:
            raise Refusal(str(error)) from None

    def now(self) -> int:
        return int(self._clock())


@asynccontextmanager
async def opened(path: Path, clock: Clock, *, is_alone: bool = False) -> AsyncIterator[App]:
    app = App(path, clock, is_alone=is_alone)
    try:
        await app.open()
        yield app
    finally:
        await app.db.close()


@dataclass(frozen=True, slots=True)
class Actor:
    """The member behind a command or a button."""

    guild_id: int
    id: int
    name: str
    is_manager: bool = False
    roles: frozenset[int] = frozenset()
    # The channel, then its parent if it is a thread.
    channels: tuple[int, ...] = ()
