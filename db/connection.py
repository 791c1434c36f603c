"""The database file: one writer, a few readers, and a transaction for each use."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from itertools import chain
from pathlib import Path
from time import perf_counter
from typing import Any

import aiosqlite

from db.schema import migrate

Parameters = Sequence[Any] | Mapping[str, Any]
Row = tuple[Any, ...]

_READERS = 3
# For each connection. The system caches the file too, and every commit empties the readers' own anyway.
_CACHE_KB = 400
# Holds the index that a long replay writes all over.
_BULK_CACHE_KB = 32_000
# Another process, such as an import, holds the write lock for a fraction of a second at a time.
_BUSY_SECONDS = 10
# How long a transaction keeps the event loop before it gives others a turn.
_LOOP_SECONDS = 0.002
_STEPS_BETWEEN_LOOKS = 200
_FEW_ROWS = 20
_GROUPS = (500, 20, 1)


def is_unavailable(error: BaseException) -> bool:
    """A locked file or a full or failing disk: the host's trouble, on which a traceback sheds no light."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class _Link(aiosqlite.Connection):
    """A connection that can also be used without its thread, by whoever has borrowed it."""

    def __init__(self, path: Path) -> None:
        super().__init__(lambda: self._open(path), 64)

    def _open(self, path: Path) -> sqlite3.Connection:
        self.direct = sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        return self.direct

    async def begin_writing(self) -> None:
        """Polls from the loop. SQLite's own wait cannot be cancelled, and sleeps through short gaps."""
        began, task = perf_counter(), asyncio.current_task()
        self.direct.execute("PRAGMA busy_timeout = 0")
        try:
            while not self.direct.in_transaction:
                try:
                    self.direct.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError as error:
                    is_busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
                    if not is_busy or (waited := perf_counter() - began) > _BUSY_SECONDS:
                        raise
                    # A cancelled task only tidies up, as the sweep does after a crash, and the exit waits for it.
                    if task and task.cancelling() and waited > 0.25:
                        raise asyncio.CancelledError from None
                    await asyncio.sleep(0.001)
        finally:
            self.direct.execute(f"PRAGMA busy_timeout = {1000 * _BUSY_SECONDS}")


class Session:
    """One open transaction.

    A trip to the connection's thread costs ten times as much as a statement that uses an index, and a command
    makes dozens, often while it holds the only writer. So short statements run on the event loop. The thread
    gets all that may wait for a lock or the disk, deletions, batches, and any SELECT that turns out slow.
    """

    def __init__(self, connection: _Link, *, is_patient: bool = False) -> None:
        """A patient one reads on the event loop however long that takes."""
        self._connection, self._is_patient = connection, is_patient
        self._spent = 0.0
        self.has_revised = False

    async def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        if self._is_patient:
            return self._connection.direct.execute(sql, parameters).fetchall()
        if self._is_short(sql):
            try:
                with self._on_the_loop(sql) as direct:
                    return direct.execute(sql, parameters).fetchall()
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
                    raise
        return await self._in_the_thread().execute_fetchall(sql, parameters)  # type: ignore[return-value]

    async def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        """The first column of every row."""
        return [row[0] for row in await self.rows(sql, parameters)]

    async def value(self, sql: str, parameters: Parameters = ()) -> Any:  # noqa: ANN401
        """The first column of the first row, or None."""
        rows = await self.rows(sql, parameters)
        return rows[0][0] if rows else None

    async def run(self, sql: str, parameters: Parameters = ()) -> int:
        """Returns how many rows changed."""
        if self._is_short(sql):
            with self._on_the_loop(sql) as direct:
                return direct.execute(sql, parameters).rowcount
        return (await self._in_the_thread().execute(sql, parameters)).rowcount

    async def run_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        if self._is_short(sql) and isinstance(rows, list) and len(rows) <= _FEW_ROWS:
            with self._on_the_loop(sql) as direct:
                direct.executemany(sql, rows)
        else:
            await self._in_the_thread().executemany(sql, rows)

    async def insert(self, into: str, common: Row, rows: Sequence[Row]) -> None:
        """Rows that all begin with the same values.

        Many go to a statement, since each statement has to get the interpreter back from a busy thread.
        """
        if not rows:
            return
        values = ", ".join([*(f"?{index + 1}" for index in range(len(common))), *"?" * len(rows[0])])
        done = 0
        for size in _GROUPS if len(rows) > _FEW_ROWS else (1,):
            starts = range(done, len(rows) - size + 1, size)
            if groups := [[*chain(common, *rows[start : start + size])] for start in starts]:
                # Any error ends the transaction, so SQLite need keep no journal to undo one statement.
                sql = f"INSERT OR FAIL INTO {into} VALUES {','.join([f'({values})'] * size)}"
                await self.run_many(sql, groups if size == 1 else iter(groups))
            done += size * len(groups)

    def _is_short(self, sql: str) -> bool:
        return self._spent < _LOOP_SECONDS and sql.startswith(("SELECT", "INSERT", "UPDATE"))

    @contextmanager
    def _on_the_loop(self, sql: str) -> Iterator[sqlite3.Connection]:
        direct, started = self._connection.direct, perf_counter()
        # Interrupting any other statement would roll the transaction back.
        if sql.startswith("SELECT"):
            direct.set_progress_handler(
                lambda: perf_counter() - started > _LOOP_SECONDS, _STEPS_BETWEEN_LOOKS
            )
        try:
            yield direct
        finally:
            direct.set_progress_handler(None, 0)
            self._spent += perf_counter() - started

    def _in_the_thread(self) -> aiosqlite.Connection:
        self._spent = 0
        return self._connection


class Database:
    def __init__(self, path: Path, *, is_alone: bool = False) -> None:
        self.path, self.is_alone = path, is_alone
        self._cache_kb = _BULK_CACHE_KB if is_alone else _CACHE_KB
        self._opened: list[_Link] = []
        # Tasks that shared a connection would share its transaction, so each borrows one for itself.
        self._writer: asyncio.Queue[_Link] = asyncio.Queue()
        self._readers: asyncio.Queue[_Link] = asyncio.LifoQueue()

    async def open(self) -> None:
        await asyncio.to_thread(migrate, self.path)
        for pool in (self._writer, *[self._readers] * _READERS):
            self._opened.append(connection := _Link(self.path))
            await connection
            await connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                f"PRAGMA query_only = {pool is self._readers}; PRAGMA cache_size = -{self._cache_kb};"
            )
            pool.put_nowait(connection)

    async def close(self) -> None:
        while self._opened:
            await self._opened.pop().close()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Session]:
        """A snapshot that no writer disturbs."""
        async with _borrowed(self._readers) as connection:
            # Its queries may never wait, and a run of such reads must still let other tasks in.
            await asyncio.sleep(0)
            connection.direct.execute("BEGIN")
            yield Session(connection, is_patient=self.is_alone)
            connection.direct.commit()

    @asynccontextmanager
    async def read_at_length(self) -> AsyncIterator[Session]:
        """A snapshot on a connection of its own, so that slow work keeps no command waiting."""
        async with (connection := _Link(self.path)):
            await connection.executescript(f"PRAGMA cache_size = -{self._cache_kb}; BEGIN")
            yield Session(connection, is_patient=self.is_alone)

    @asynccontextmanager
    async def write(self, *, is_durable: bool = True) -> AsyncIterator[Session]:
        """Commits at the end, unless an exception leaves the block.

        A durable commit survives a power cut, as a result that was shown as confirmed has to.
        """
        async with _borrowed(self._writer) as connection:
            connection.direct.execute(f"PRAGMA synchronous = {'FULL' if is_durable else 'NORMAL'}")
            await connection.begin_writing()
            yield Session(connection)
            await connection.commit()

    async def scrub(self) -> None:
        """Empty the write-ahead log, which still holds the pages as they were before a deletion."""
        # It stops writers while it waits for readers, so it gives up soon. The log is overwritten in time.
        async with aiosqlite.connect(self.path, timeout=1) as connection:
            await connection.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")


@asynccontextmanager
async def _borrowed(pool: asyncio.Queue[_Link]) -> AsyncIterator[_Link]:
    connection = await pool.get()
    try:
        yield connection
    except BaseException:
        # A cancelled statement still runs. The rollback queues behind it, and the next borrower behind that.
        rollback = asyncio.create_task(connection.rollback())
        rollback.add_done_callback(lambda _: pool.put_nowait(connection))
        await asyncio.shield(rollback)
        raise
    pool.put_nowait(connection)
