"""The database file: one writer, a few readers, and a transaction for each use."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import aiosqlite

from db.schema import migrate

Parameters = Sequence[Any] | Mapping[str, Any]
Row = tuple[Any, ...]

_READERS = 3
# Another process, such as an import, holds the write lock for a fraction of a second at a time.
_BUSY_SECONDS = 10


class Session:
    """One open transaction."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        return await self._connection.execute_fetchall(sql, parameters)  # type: ignore[return-value]

    async def value(self, sql: str, parameters: Parameters = ()) -> Any:  # noqa: ANN401
        """The first column of the first row, or None."""
        rows = await self.rows(sql, parameters)
        return rows[0][0] if rows else None

    async def run(self, sql: str, parameters: Parameters = ()) -> int:
        """Returns how many rows changed."""
        return (await self._connection.execute(sql, parameters)).rowcount

    async def run_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        await self._connection.executemany(sql, rows)


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._opened: list[aiosqlite.Connection] = []
        # Tasks that shared a connection would share its transaction, so each borrows one for itself.
        self._writer: asyncio.Queue[aiosqlite.Connection] = asyncio.Queue()
        self._readers: asyncio.Queue[aiosqlite.Connection] = asyncio.LifoQueue()

    async def open(self) -> None:
        await asyncio.to_thread(migrate, self.path)
        for pool in (self._writer, *[self._readers] * _READERS):
            self._opened.append(connection := await self._connect())
            # FULL, because a result that was shown as confirmed has to survive a power cut.
            await connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
                f"PRAGMA query_only = {pool is self._readers};"
            )
            pool.put_nowait(connection)

    async def close(self) -> None:
        while self._opened:
            await self._opened.pop().close()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Session]:
        """A snapshot that no writer disturbs."""
        async with _transaction(self._readers, "BEGIN") as session:
            yield session

    @asynccontextmanager
    async def read_at_length(self) -> AsyncIterator[Session]:
        """A snapshot on a connection of its own, so that slow work keeps no command waiting."""
        async with self._connect() as connection:
            await connection.execute("BEGIN")
            yield Session(connection)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Session]:
        """Commits at the end, unless an exception leaves the block."""
        async with _transaction(self._writer, "BEGIN IMMEDIATE") as session:
            yield session

    async def scrub(self) -> None:
        """Empty the write-ahead log, which still holds the pages as they were before a deletion."""
        # It stops writers while it waits for readers, so it gives up soon. The log is overwritten in time.
        async with aiosqlite.connect(self.path, timeout=1) as connection:
            await connection.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")

    def _connect(self) -> aiosqlite.Connection:
        return aiosqlite.connect(self.path, isolation_level=None, timeout=_BUSY_SECONDS)


@asynccontextmanager
async def _transaction(pool: asyncio.Queue[aiosqlite.Connection], begin: str) -> AsyncIterator[Session]:
    connection = await pool.get()
    try:
        await connection.execute(begin)
        yield Session(connection)
        await connection.commit()
    except BaseException:
        # A cancelled statement still runs. The rollback queues behind it, and runs even if cancelled too.
        await connection.rollback()
        raise
    finally:
        pool.put_nowait(connection)
