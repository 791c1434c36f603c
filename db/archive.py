"""Whole tables of one ladder, out and in. The names of tables and columns are ours, never a file's."""

from collections.abc import Iterable, Sequence

from db.connection import Row, Session

_LIVE = "SELECT id FROM imports WHERE ladder_id = ?1 AND state = 'live'"
_OF_LIVE_IMPORT = f"(import_id IS NULL OR import_id IN ({_LIVE}))"
_OF_PRESENT_MATCH = (
    f"EXISTS (SELECT 1 FROM matches WHERE ladder_id = ?1 AND number = t.number AND {_OF_LIVE_IMPORT})"
)
# An import that is under way or undone is no part of the ladder.
_PRESENT = {
    "imports": "state = 'live'",
    "imported_players": _OF_LIVE_IMPORT,
    "imported_starts": _OF_LIVE_IMPORT,
    "matches": _OF_LIVE_IMPORT,
    "seats": _OF_PRESENT_MATCH,
    "responses": _OF_PRESENT_MATCH,
}


async def rows(tx: Session, ladder_id: int, table: str, columns: Sequence[str], order: str) -> list[Row]:
    return await tx.rows(
        f"SELECT {', '.join(columns)} FROM {table} t WHERE ladder_id = ?1 AND {_PRESENT.get(table, 'true')}"
        f" ORDER BY {order}",
        (ladder_id,),
    )


async def insert(tx: Session, ladder_id: int, table: str, columns: Sequence[str], new: Iterable[Row]) -> None:
    await tx.run_many(
        f"INSERT INTO {table} (ladder_id, {', '.join(columns)}) VALUES ({ladder_id:d}{', ?' * len(columns)})",
        new,
    )


async def next_id(tx: Session, table: str) -> int:
    last: int = await tx.value(
        f"SELECT max(coalesce((SELECT max(id) FROM {table}), 0),"
        " coalesce((SELECT seq FROM sqlite_sequence WHERE name = ?), 0))",
        (table,),
    )
    return last + 1
