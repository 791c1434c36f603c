"""Putting a backup in the database's place."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from db import schema
from db.backups import REPLACED, Backups, copy, written_whole
from db.inspection import UnusableDatabase, explained, side_file, verify, version_of
from db.lock import locked, take


def restore(file: Path, backups: Backups, now: float, prepare: Callable[[Path], None]) -> Path | None:
    """`prepare` changes the copy before it is put in place. Returns where the replaced database is kept."""
    path = backups.database.resolve()
    if not file.is_file():
        raise UnusableDatabase(f"There is no file {file}. Backups are in {backups.folder}.")
    if path.exists() and file.samefile(path):
        raise UnusableDatabase(f"{file} is the database itself. Backups are in {backups.folder}.")
    with locked(path, "Stop it before restoring."), explained(path):
        if not version_of(file, len(schema.migrations())):
            raise UnusableDatabase(f"{file} is empty. Choose another backup.")
        verify(file, "integrity_check")
        incoming = side_file(path, "incoming")
        _remove(incoming)
        try:
            copy(file, incoming)
            schema.catch_up(incoming)
            prepare(incoming)
            # Closing folds the log in too, but keeps silent if the disk is full.
            with closing(sqlite3.connect(incoming)) as connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            kept = _keep(path, backups, now) if path.exists() else None
            # SQLite would apply the old file's log to the new one.
            _remove_logs(path)
            incoming.replace(path)
        finally:
            _remove(incoming)
    return kept


def _remove(path: Path) -> None:
    _remove_logs(path)
    path.unlink(missing_ok=True)


def _remove_logs(path: Path) -> None:
    for suffix in ("wal", "shm", "journal"):
        side_file(path, suffix).unlink(missing_ok=True)


def _keep(path: Path, backups: Backups, now: float) -> Path:
    """Byte for byte, since a damaged file can be copied no other way."""
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path, timeout=1)) as connection:
        if not take(connection, "PRAGMA locking_mode = EXCLUSIVE"):
            raise UnusableDatabase(f"Another program has {path} open. Let it finish before restoring.")
    kept = backups.name(REPLACED, now)
    kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for source, target in ((path, kept), (side_file(path, "wal"), side_file(kept, "wal"))):
        if source.exists():
            with written_whole(target) as partial:
                shutil.copyfile(source, partial)
    return kept
