import asyncio
import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.daily_backups import DailyBackups
from db import backups, schema
from db.backups import DAY, Backups
from db.inspection import UnusableDatabase
from tests.db.damage import execute, query

NOON = 20_000 * DAY + DAY // 2


@pytest.fixture
def copies(tmp_path):
    execute(tmp_path / "topseed.db", "PRAGMA journal_mode = WAL; CREATE TABLE notes (note)")
    return Backups(tmp_path / "topseed.db", tmp_path / "backups")


def days(copies):
    return [int(backup.at // DAY - NOON // DAY) for backup in copies.listed()]


async def live_through(copies, *moments, keep_days=3):
    job = DailyBackups(copies, keep_days)
    for day in moments:
        await job(None, int(NOON + day * DAY))


def fill_disk(monkeypatch):
    usage = shutil.disk_usage("/")._replace(free=backups.HEADROOM)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)


async def test_there_is_one_a_day_across_restarts_and_old_ones_go(copies):
    await live_through(copies, 0, 0.1, 0.2, 1)
    await live_through(copies, 1.1, 2, 3, 4)
    assert days(copies) == [2, 3, 4]
    assert copies.folder.stat().st_mode & 0o777 == 0o700
    assert {file.stat().st_mode & 0o777 for file in copies.folder.iterdir()} == {0o600}


async def test_an_erased_name_ages_out_of_every_kind_and_other_files_stay(copies):
    execute(copies.database, "INSERT INTO notes VALUES ('Zebedee')")
    for kind in ("before-format-2", "manual", "replaced"):
        copies.make(kind, NOON)
    # Without secure deletion, so the name is still in the live file's free space.
    execute(copies.database, "PRAGMA secure_delete = OFF; DELETE FROM notes")
    others = ["mine.db", "other-2020-01-01T000000Z-daily.db", "mine.db.x.partial"]
    for name in (*others, f"{copies.name('daily', NOON).name}.x.partial"):
        (copies.folder / name).touch()
        os.utime(copies.folder / name, (0, 0))
    await live_through(copies, 1, 2)
    assert sum(b"Zebedee" in file.read_bytes() for file in copies.folder.iterdir()) == 3
    await live_through(copies, 3)
    assert not any(b"Zebedee" in file.read_bytes() for file in copies.folder.iterdir())
    assert {file.name for file in copies.folder.iterdir() if not file.stat().st_size} == set(others)


@pytest.mark.parametrize("jump", [3650, -3650])
async def test_a_jump_of_the_clock_spares_a_backup_from_before_and_backups_go_on(copies, jump):
    await live_through(copies, 0, 1, jump)
    assert len({0, 1} & set(days(copies))) == 1
    await live_through(copies, 2, 3, 4)
    assert days(copies) == [2, 3, 4]


async def test_failing_backups_leave_the_last_good_ones_and_try_hourly(copies, monkeypatch, caplog):
    await live_through(copies, 0, 1, 2)
    copies.make("replaced", NOON + 3 * DAY)
    fill_disk(monkeypatch)
    await live_through(copies, 50, 50.01, 50.05)
    assert days(copies) == [1, 2]
    assert len(list(copies.folder.iterdir())) == 2
    assert caplog.text.count("Free some space") == 2


def test_whatever_the_clock_does_two_good_backups_remain(copies):
    chance = random.Random(1)
    copies.folder.mkdir()
    for made in range(1, 100):
        now = NOON + chance.choice([1, 30, 3000]) * chance.randint(-3, 3) * DAY
        copies.name("daily", now).touch()
        copies.prune(now + chance.randint(-99, 99) * DAY, 14)
        assert len(copies.listed()) >= min(made, 2)


def test_a_writer_neither_waits_for_a_copy_nor_is_half_in_it(copies, monkeypatch):
    monkeypatch.setattr(backups, "_STEPS_BETWEEN_LOOKS", 100)
    with closing(sqlite3.connect(copies.database, timeout=0)) as writer:

        def write():
            with writer:
                writer.executemany("INSERT INTO notes VALUES (?)", [(1,), (-1,)] * 100)

        write()
        file = copies.make("daily", NOON, write)
    [(copied, total)] = query(file, "SELECT count(*), sum(note) FROM notes")
    assert (copied % 200, total) == (0, 0)
    assert 200 <= copied < query(copies.database, "SELECT count(*) FROM notes")[0][0]


def test_a_copy_that_is_stopped_leaves_no_file(copies, monkeypatch):
    monkeypatch.setattr(backups, "_STEPS_BETWEEN_LOOKS", 1)
    # SQLite 3.37 has other words for a stop this early.
    with pytest.raises(UnusableDatabase, match=r"interrupted|unable to open database"):
        copies.make("daily", NOON, lambda: True)
    assert list(copies.folder.iterdir()) == []


async def test_overlapping_ticks_make_one(copies):
    job = DailyBackups(copies, 3)
    await asyncio.gather(job(None, NOON), job(None, NOON + 7200))
    assert days(copies) == [0]


def test_a_crashed_newer_database_keeps_its_log_unapplied(tmp_path):
    schema.migrate(tmp_path / "live.db")
    with closing(sqlite3.connect(tmp_path / "live.db")) as connection:
        connection.execute("PRAGMA user_version = 999")
        files = [shutil.copy(tmp_path / f"live.db{end}", tmp_path / f"x.db{end}") for end in ("", "-wal")]
    before = [file.read_bytes() for file in files]
    with pytest.raises(UnusableDatabase, match="newer"):
        schema.migrate(files[0])
    assert [file.read_bytes() for file in files] == before
