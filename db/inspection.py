"""Telling whether a file is a sound database of ours, without changing it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

# "Tpsd" in the file's header, so that another program's database is never migrated.
APPLICATION_ID = 0x54707364
# The first with STRICT tables. An older one would call a sound file damaged.
_OLDEST_SQLITE = (3, 37)

# Both read every page. The second, which is slower, also compares each index with its table.
Check = Literal["quick_check", "integrity_check"]


class UnusableDatabase(Exception):
    """The file was left untouched."""


def side_file(path: Path, suffix: str) -> Path:
    """Beside the real file, where SQLite keeps its own, so that a symbolic link leads to the same one."""
    return Path(f"{path.resolve()}-{suffix}")


def _damaged(path: Path, why: str) -> UnusableDatabase:
    return UnusableDatabase(
        f"{path} is damaged ({why}), and was left as it is. Run `topseed restore` with a good backup."
    )


@contextmanager
def explained(path: Path, *only: type[Exception]) -> Iterator[None]:
    """Turns a failure of SQLite or of the disk into one line."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, only or (sqlite3.Error, OSError, UnicodeDecodeError)):
            raise
        # SQLite's complaint about a garbled schema quotes it, and Python cannot decode that.
        if isinstance(error, UnicodeDecodeError) or str(error) == "unsupported file format":
            raise _damaged(path, "its schema cannot be read") from error
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise _damaged(path, " ".join(str(error).split())) from error
        raise UnusableDatabase(f"Cannot use the database {path}: {error}.") from error


def looking_at(path: Path) -> closing[sqlite3.Connection]:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise UnusableDatabase(
            f"Topseed needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this Python has "
            f"{sqlite3.sqlite_version}. Use a newer Python, or the Docker image."
        )
    # A writer that closes would fold a crash's log into the file. Where there is none, a reader would leave one.
    mode = "ro" if side_file(path, "wal").exists() else "rw"
    uri = f"{path.resolve().as_uri()}?mode={mode}"
    return closing(sqlite3.connect(uri, uri=True, isolation_level=None, timeout=30))


def version_of(path: Path, newest: int) -> int:
    """How many migrations it has had."""
    with explained(path), looking_at(path) as connection:
        # Before the schema, which a newer version may have written in words that this SQLite cannot read.
        version, application = (
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("user_version", "application_id")
        )
        if version > newest:
            raise UnusableDatabase(
                f"{path} was written by a newer Topseed. Upgrade Topseed, or restore a backup from before."
            )
        if (
            application != APPLICATION_ID
            and connection.execute(
                "SELECT 1 FROM sqlite_schema, pragma_application_id WHERE application_id != ?",
                (APPLICATION_ID,),
            ).fetchall()
        ):
            raise UnusableDatabase(
                f"{path} is another program's database. Name one of Topseed's, or a new file."
            )
    return int(version)


def verify(path: Path, check: Check = "quick_check") -> None:
    with explained(path), looking_at(path) as connection:
        check_pages(connection, path, check)


def verify_references(path: Path) -> None:
    with explained(path), looking_at(path) as connection:
        if orphans := connection.execute("PRAGMA foreign_key_check").fetchall():
            raise _damaged(path, f"a row of {orphans[0][0]} refers to a missing row of {orphans[0][2]}")


def spare_memory(connection: sqlite3.Connection) -> None:
    """For one pass over the file, to which a cache adds nothing. What it took would stay with the process."""
    connection.execute("PRAGMA cache_size = -200")


def check_pages(connection: sqlite3.Connection, path: Path, check: Check) -> None:
    spare_memory(connection)
    verdict = connection.execute(f"PRAGMA {check}(1)").fetchall()[0][0]
    if verdict != "ok":
        raise _damaged(path, verdict.splitlines()[-1])
