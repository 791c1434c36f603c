"""Creates a database, or brings it up to date through the numbered migrations."""

import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

# "Tpsd" in the file's header, so that another program's database is never migrated.
_APPLICATION_ID = 0x54707364


class UnusableDatabase(Exception):
    """The file was left untouched."""


def migrations() -> list[str]:
    scripts = sorted((files("db") / "migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text("utf-8") for script in scripts if script.name.endswith(".sql")]


def migrate(path: Path) -> None:
    scripts = migrations()
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # SQLite gives its side files the same mode.
            path.touch(mode=0o600)
        with closing(sqlite3.connect(path, isolation_level=None, timeout=30)) as connection:
            version = _version(connection, path, len(scripts))
            connection.execute("PRAGMA journal_mode = WAL")
            for number, script in enumerate(scripts[version:], version + 1):
                _apply(connection, number, script)
    except (sqlite3.Error, OSError) as error:
        raise UnusableDatabase(f"Cannot use the database {path}: {error}.") from error


def _version(connection: sqlite3.Connection, path: Path, newest: int) -> int:
    version, application, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise UnusableDatabase(f"{path} is another program's database. Set [database] path to a new file.")
    if version > newest:
        raise UnusableDatabase(f"{path} was written by a newer Topseed. Upgrade Topseed to open it.")
    return int(version)


def _apply(connection: sqlite3.Connection, number: int, script: str) -> None:
    try:
        connection.executescript(
            f"BEGIN IMMEDIATE; {script}; PRAGMA application_id = {_APPLICATION_ID};"
            f"PRAGMA user_version = {number}; COMMIT;"
        )
    except sqlite3.OperationalError:
        connection.rollback()
        # Another process that started at the same moment may have got there first.
        if connection.execute("PRAGMA user_version").fetchone()[0] < number:
            raise
