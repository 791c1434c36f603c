"""Replies that are ready, and a limit on those being made."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable

from cachetools import LRUCache

from bot.web.replies import Reply

CACHE_BYTES = 16 << 20
# Different replies that may wait to be made: in all, and for one ladder, whose crowd must leave room for others.
WAITING = 48
WAITING_FOR_A_LADDER = 16
# A key and the headers, so that empty replies fill the cache too.
_OVERHEAD = 1500

# A ladder's id, and whatever else tells its replies apart.
Key = tuple[int, Hashable]


class Busy(Exception):
    """The reply cannot be made now."""


class Cache:
    def __init__(self) -> None:
        self.ready: LRUCache[Key, Reply] = LRUCache(CACHE_BYTES, lambda reply: len(reply.body) + _OVERHEAD)
        self._making: dict[Key, asyncio.Task[Reply]] = {}

    async def fill(self, key: Key, make: Callable[[], Awaitable[Reply]]) -> Reply:
        """Everyone who asks for the same reply waits for the same work."""
        if key not in self._making:
            for_ladder = sum(other[0] == key[0] for other in self._making)
            if len(self._making) >= WAITING or for_ladder >= WAITING_FOR_A_LADDER:
                raise Busy
            self._making[key] = asyncio.create_task(self._make(key, make))
        return await asyncio.shield(self._making[key])

    async def close(self) -> None:
        for task in self._making.values():
            task.cancel()
        await asyncio.gather(*self._making.values(), return_exceptions=True)

    async def _make(self, key: Key, make: Callable[[], Awaitable[Reply]]) -> Reply:
        try:
            made = self.ready[key] = await make()
        finally:
            del self._making[key]
        return made
