"""Copies of the database: making one safely, and the folder in which they age."""

import os
import re
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from db.inspection import UnusableDatabase, check_pages, looking_at, spare_memory

DEFAULT_FOLDER = Path("backups")
DAY = 86_400
# What a copy has to leave free, so that it is never a backup that stops the bot from writing.
HEADROOM = 100 * 10**6
# A database that a restore took out of use. It ages like the rest, but may well be damaged.
REPLACED = "replaced"

# After downtime or a jump of the clock all look old: the one just made stays, and the last from before.
_SPARED = 2
_ABANDONED_SECONDS = 600
_STEPS_BETWEEN_LOOKS = 1_000_000
_STAMP = "%Y-%m-%dT%H%M%S"


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """An empty file, readable by its owner only, that takes the target's name once it is safely on disk."""
    descriptor, name = tempfile.mkstemp(".partial", f"{target.name}.", target.parent)
    partial = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield partial
            os.fsync(file)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    # Windows and some network disks cannot sync a folder.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def copy(source: Path, target: Path, is_stopped: Callable[[], bool] = bool) -> None:
    """One snapshot, for which no writer waits. It has no free pages, and so nothing that was deleted."""
    if target.exists():
        raise UnusableDatabase(f"{target} already exists, and is never overwritten. Choose another name.")
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with looking_at(source) as connection, written_whole(target) as partial:
            _check_room(connection, target.parent)
            spare_memory(connection)
            connection.set_progress_handler(is_stopped, _STEPS_BETWEEN_LOOKS)
            connection.execute("VACUUM INTO ?", (str(partial.resolve()),))
            with looking_at(partial) as written:
                written.set_progress_handler(is_stopped, _STEPS_BETWEEN_LOOKS)
                check_pages(written, source, "integrity_check")
    except (sqlite3.Error, OSError) as error:
        why = getattr(error, "strerror", None) or error
        raise UnusableDatabase(f"Cannot copy {source} to {target}: {why}.") from error


def _check_room(connection: sqlite3.Connection, folder: Path) -> None:
    [(size,)] = connection.execute(
        "SELECT (page_count - freelist_count) * page_size"
        " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    if (free := shutil.disk_usage(folder).free) < size + HEADROOM:
        raise UnusableDatabase(
            f"A copy of the database needs {(size + HEADROOM) / 1e6:,.0f} MB free in {folder}, which has"
            f" {free / 1e6:,.0f} MB. Free some space, or set [backups] folder to another disk."
        )


class Backup(NamedTuple):
    at: float
    kind: str
    file: Path


@dataclass(frozen=True)
class Backups:
    """One database's backups. Their names hold their times, which copying a file cannot change."""

    database: Path
    folder: Path

    def name(self, kind: str, now: float) -> Path:
        """One that no file has yet."""
        file = self.folder / f"{self.database.stem}-{datetime.fromtimestamp(now, UTC):{_STAMP}}Z-{kind}.db"
        return self.name(kind, now + 1) if file.exists() else file

    def make(self, kind: str, now: float, is_stopped: Callable[[], bool] = bool) -> Path:
        copy(self.database, target := self.name(kind, now), is_stopped)
        return target

    def listed(self) -> list[Backup]:
        """The oldest first."""
        named = (self._parse(file, file.name) for file in self.folder.glob("*.db"))
        return sorted(filter(None, named))

    def prune(self, now: float, keep_days: int) -> list[Path]:
        """Deletes those past their age, and what a crash left half written. Other files are never touched."""
        # By distance, or one dated by a clock that ran years ahead would stay for years.
        nearest = sorted(self.listed(), key=lambda backup: abs(now - backup.at))
        spared = [backup for backup in nearest if backup.kind != REPLACED][:_SPARED]
        old = [each.file for each in nearest if abs(now - each.at) >= keep_days * DAY and each not in spared]
        old += [
            file
            for file in self.folder.glob("*.partial*")
            if self._parse(file, file.name.rsplit(".", 2)[0])
            and abs(time.time() - file.stat().st_mtime) > _ABANDONED_SECONDS
        ]
        for file in old:
            for suffix in ("-wal", "-shm", ""):
                Path(f"{file}{suffix}").unlink(missing_ok=True)
        return old

    def _parse(self, file: Path, name: str) -> Backup | None:
        kinds = rf"daily|manual|{REPLACED}|before-format-\d+"
        if found := re.fullmatch(rf"{re.escape(self.database.stem)}-([\dT-]{{17}}Z)-({kinds})\.db", name):
            with suppress(ValueError):
                return Backup(datetime.strptime(found[1], f"{_STAMP}%z").timestamp(), found[2], file)
        return None
