"""The lock that keeps a database to one bot, upgrade or restore at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from db.inspection import UnusableDatabase, explained, side_file


@contextmanager
def locked(path: Path, advice: str) -> Iterator[None]:
    """An open transaction on an empty side file: it works on every system, and ends with its process."""
    with ExitStack() as held:
        with explained(path):
            file = side_file(path, "lock")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(mode=0o600)
            # The wait settles a tie between two that start together.
            connection = held.enter_context(closing(sqlite3.connect(file, isolation_level=None, timeout=0.2)))
            if not take(connection, "PRAGMA journal_mode = OFF"):
                raise UnusableDatabase(f"Another Topseed is running on {path}. {advice}")
        yield


def take(connection: sqlite3.Connection, pragma: str) -> bool:
    """Shut everyone else out of a file, unless someone is in it."""
    try:
        connection.executescript(f"{pragma}; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname != "SQLITE_BUSY":
            raise
        return False
    return True
