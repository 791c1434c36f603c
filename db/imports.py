"""Batches of matches from files."""

from db.connection import Session


async def stage(tx: Session, ladder_id: int, source: str, first_number: int, matches: int, now: int) -> int:
    import_id: int = await tx.value(
        "INSERT INTO imports (ladder_id, state, source, first_number, matches, created_at)"
        " VALUES (?, 'staged', ?, ?, ?, ?) RETURNING id",
        (ladder_id, source, first_number, matches, now),
    )
    return import_id


async def live(tx: Session, ladder_id: int) -> list[int]:
    rows = await tx.rows(
        "SELECT id FROM imports WHERE ladder_id = ? AND state = 'live' ORDER BY id", (ladder_id,)
    )
    return [import_id for (import_id,) in rows]


async def move(tx: Session, import_id: int, old: str, new: str) -> bool:
    return bool(
        await tx.run("UPDATE imports SET state = ? WHERE id = ? AND state = ?", (new, import_id, old))
    )


async def unwanted(tx: Session, crashed_before: int) -> list[int]:
    rows = await tx.rows(
        "SELECT id FROM imports WHERE state = 'dead' OR state = 'staged' AND created_at < ?",
        (crashed_before,),
    )
    return [import_id for (import_id,) in rows]


async def clear_some(tx: Session, import_id: int, limit: int, /) -> bool:
    """Delete part of an import that is not live. Returns whether more is left."""
    await move(tx, import_id, "staged", "dead")
    rows = await tx.rows(
        "SELECT ladder_id, first_number, matches FROM imports WHERE id = ? AND state = 'dead'", (import_id,)
    )
    if not rows:
        return False
    ladder_id, first, count = rows[0]
    kept = max(0, count - limit)
    await tx.run(
        "DELETE FROM matches WHERE ladder_id = ? AND number >= ? AND number < ?",
        (ladder_id, first + kept, first + count),
    )
    await tx.run("UPDATE imports SET matches = ? WHERE id = ?", (kept, import_id))
    if not kept:
        await tx.run("DELETE FROM imports WHERE id = ?", (import_id,))
    return bool(kept)
