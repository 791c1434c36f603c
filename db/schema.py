"""Creates a database, or brings it up to date through the numbered migrations."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from db.backups import DEFAULT_FOLDER, Backups
from db.inspection import APPLICATION_ID, UnusableDatabase, explained, side_file, verify, version_of
from db.lock import locked


def migrations() -> list[str]:
    scripts = sorted((files("db") / "migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text("utf-8") for script in scripts if script.name.endswith(".sql")]


def migrate(path: Path, backups: Backups | None = None) -> Path | None:
    """Returns the backup that was made first, if there was anything to upgrade."""
    if 0 < _version(path) < len(migrations()):
        # An older bot would go on writing to tables that had changed under it.
        with claimed(backups or Backups(path, path.parent / DEFAULT_FOLDER), "Stop it to upgrade.") as backup:
            return backup
    catch_up(path)
    return None


@contextmanager
def claimed(backups: Backups, advice: str) -> Iterator[Path | None]:
    """Holds the lock on a database that is sound, private and up to date. Gives the upgrade's backup."""
    path, backup = backups.database, None
    with locked(path, advice):
        version = _version(path)
        verify(path)
        for file in (path, side_file(path, "wal"), side_file(path, "shm")):
            # A side file may be absent, and some disks have no modes.
            with suppress(OSError):
                file.chmod(0o600)
        if 0 < version < len(migrations()):
            backup = backups.make(f"before-format-{version + 1}", time.time())
        try:
            catch_up(path)
        except UnusableDatabase:
            # Nothing changed, and a supervisor that keeps restarting would pile up copies.
            if backup and _version(path) == version:
                backup.unlink()
            raise
        yield backup


def _version(path: Path) -> int:
    with explained(path):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # SQLite gives its side files the same mode.
            path.touch(mode=0o600)
    return version_of(path, len(migrations()))


def catch_up(path: Path) -> None:
    """With no lock and no backup."""
    version = _version(path)
    with explained(path), closing(sqlite3.connect(path, isolation_level=None, timeout=30)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
        # Or a table that a migration rebuilds would leave names behind for erasure to miss.
        connection.execute("PRAGMA secure_delete = ON")
        for number, script in enumerate(migrations()[version:], version + 1):
            _apply(connection, number, script)


def _apply(connection: sqlite3.Connection, number: int, script: str) -> None:
    try:
        connection.executescript(
            f"BEGIN IMMEDIATE; {script}\n; PRAGMA application_id = {APPLICATION_ID};"
            f"PRAGMA user_version = {number}; COMMIT;"
        )
    except sqlite3.OperationalError:
        connection.rollback()
        # Another process that started at the same moment may have got there first.
        if connection.execute("PRAGMA user_version").fetchone()[0] < number:
            raise
