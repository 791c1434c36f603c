"""Ways in which a database file goes wrong."""

import sqlite3
from contextlib import closing

# With the advice that each should get.
DAMAGES = {
    "newer": "Upgrade Topseed",
    "header": "Run `topseed restore`",
    "schema": "Run `topseed restore`",
    "page": "Run `topseed restore`",
    "cut short": "Run `topseed restore`",
}


def execute(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def spoil(path, damage):
    if damage == "newer":
        execute(path, "PRAGMA user_version = 999")
        return
    if damage == "schema":
        path.write_bytes(path.read_bytes().replace(b"CREATE TABLE leave", b"CREATE \xa5ABLE leave"))
        return
    # A table that no start-up reads.
    [(page, size)] = query(
        path, "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'leave'"
    )
    with path.open("r+b") as file:
        if damage == "cut short":
            file.truncate(path.stat().st_size - 3 * size)
        else:
            file.seek(0 if damage == "header" else (page - 1) * size)
            file.write(b"\xa5" * 100)
