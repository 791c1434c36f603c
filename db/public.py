"""Whether a ladder is public, and whether it has changed: the one query that a cached page needs."""

import asyncio
import sqlite3
from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    ladder_id: int
    version: int
    revision: int | None


class Lookout:
    """A connection of its own, so that a crowd takes no reader from the commands.

    It runs on the event loop: two index look-ups cost less than a trip to a thread, and wait for no writer.
    """

    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(path, isolation_level=None, timeout=0.1)
        self._connection.execute("PRAGMA query_only = ON")
        self._this_turn: dict[tuple[int, str], Stamp | None] = {}

    def stamp(self, guild_id: int, name_key: str) -> Stamp | None:
        """Those who ask in the same turn of the event loop share one look."""
        key = guild_id, name_key
        if key not in self._this_turn:
            self._this_turn[key] = self._look(*key)
            asyncio.get_running_loop().call_soon(self._this_turn.pop, key)
        return self._this_turn[key]

    def _look(self, guild_id: int, name_key: str) -> Stamp | None:
        rows = self._connection.execute(
            "SELECT id, version, (SELECT max(revision) FROM players WHERE ladder_id = ladders.id) FROM ladders"
            " WHERE guild_id = ? AND name_key = ? AND json_extract(settings, '$.public')",
            (guild_id, name_key),
        ).fetchall()
        return Stamp(*rows[0]) if rows else None

    def close(self) -> None:
        self._connection.close()
