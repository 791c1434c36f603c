import asyncio
import sqlite3
from contextlib import closing

import pytest

from db import schema
from db.connection import Database


@pytest.fixture
async def database(tmp_path):
    database = Database(tmp_path / "new" / "test.db")
    await database.open()
    yield database
    await database.close()


async def test_it_is_durable_checked_and_private(database):
    async with database.write() as tx:
        assert [
            await tx.value(f"PRAGMA {name}") for name in ("journal_mode", "synchronous", "foreign_keys")
        ] == ["wal", 2, 1]
    assert {file.stat().st_mode & 0o777 for file in database.path.parent.iterdir()} == {0o600}


async def test_a_cancelled_transaction_leaves_nothing_for_the_next_to_commit(database):
    wrote = asyncio.Event()

    async def half():
        async with database.write() as tx:
            await tx.run("CREATE TABLE half (x)")
            wrote.set()
            await tx.run("CREATE TABLE other_half (x)")

    task = asyncio.create_task(half())
    await wrote.wait()
    task.cancel()
    async with database.write() as tx:
        assert await tx.rows("SELECT name FROM sqlite_schema WHERE name LIKE '%half'") == []


async def test_a_wait_for_another_process_can_be_cancelled_and_the_next_gets_the_lock(database):
    async def write(table):
        async with database.write() as tx:
            await tx.run(f"CREATE TABLE {table} (x)")

    with closing(sqlite3.connect(database.path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        dropped, kept = (asyncio.create_task(write(table)) for table in ("t_dropped", "t_kept"))
        await asyncio.sleep(0.01)
        dropped.cancel()
        await asyncio.wait([dropped], timeout=5)
        assert (dropped.cancelled(), kept.done()) == (True, False)
        other.execute("COMMIT")
        await kept
        assert other.execute("SELECT name FROM sqlite_schema WHERE name GLOB 't_*'").fetchall() == [
            ("t_kept",)
        ]


def test_a_failed_migration_leaves_the_last_good_version(tmp_path, monkeypatch):
    scripts, path = schema.migrations(), tmp_path / "test.db"
    monkeypatch.setattr(
        schema, "migrations", lambda: [*scripts, "CREATE TABLE half (x); SELECT nothing_at_all"]
    )
    with pytest.raises(schema.UnusableDatabase):
        schema.migrate(path)
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (len(scripts),)
        assert connection.execute("SELECT * FROM sqlite_schema WHERE name = 'half'").fetchall() == []


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("PRAGMA user_version = 999", "newer Topseed"),
        ("CREATE TABLE theirs (x)", "another program's"),
        (None, "not a database"),
    ],
)
def test_a_file_that_is_not_ours_to_open_is_left_untouched(tmp_path, script, reason):
    path = tmp_path / "test.db"
    if script:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
    else:
        path.write_text("This is a shopping list. " * 100)
    before = path.read_bytes()
    with pytest.raises(schema.UnusableDatabase, match=reason):
        schema.migrate(path)
    assert path.read_bytes() == before


COUNT_TO = (
    "SELECT (WITH RECURSIVE n (x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n LIMIT ?) SELECT max(x) FROM n)"
)


async def test_a_slow_query_leaves_the_event_loop_free_and_its_transaction_whole(database):
    async with database.write() as tx:
        await tx.run("CREATE TABLE kept (x)")
        await tx.run("INSERT INTO kept VALUES (1)")
        counting = asyncio.create_task(tx.value(COUNT_TO, (300_000,)))
        await asyncio.sleep(0)
        assert not counting.done()
        assert await counting == 300_000
    async with database.read() as tx:
        assert await tx.rows("SELECT x FROM kept") == [(1,)]
        async with database.write() as other:
            await other.run("INSERT INTO kept VALUES (2)")
        assert await tx.value(COUNT_TO, (300_000,)) == 300_000
        assert await tx.rows("SELECT x FROM kept") == [(1,)]


async def test_a_reader_cancelled_twice_is_lent_again_only_once_it_is_idle(database):
    async def count(until):
        async with database.read() as tx:
            return await tx.value(COUNT_TO, (until,))

    slow = asyncio.create_task(count(300_000))
    for _ in range(2):
        for _ in range(3):
            await asyncio.sleep(0)
        slow.cancel()
    assert await asyncio.gather(*map(count, range(1, 9))) == list(range(1, 9))
    assert slow.cancelled()


def test_an_sqlite_without_strict_tables_is_refused_in_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.36.0")
    with pytest.raises(schema.UnusableDatabase, match=r"^Topseed needs SQLite 3\.37 or later, .* 3\.36\.0\."):
        schema.migrate(tmp_path / "test.db")
