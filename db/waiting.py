"""Reports that wait to be confirmed."""

from db.connection import Session
from db.matches import Stored, select

_WAITING = "matches INDEXED BY matches_waiting WHERE status IN ('pending', 'disputed')"


async def of_ladder(tx: Session, ladder_id: int) -> list[Stored]:
    return await select(tx, ladder_id, f"{_WAITING} AND ladder_id = ? ORDER BY number", (ladder_id,))


async def count(tx: Session, ladder_id: int, reporter_id: int | None = None) -> int:
    sql = f"SELECT count(*) FROM {_WAITING} AND ladder_id = ? AND coalesce(reporter_id = ?, 1)"
    return int(await tx.value(sql, (ladder_id, reporter_id)))


async def ladders_overdue(tx: Session, now: int) -> list[int]:
    """Ladders with a report that is due its reminder, or its confirmation by time."""
    return await tx.column(
        f"SELECT DISTINCT ladder_id FROM {_WAITING} AND (SELECT status = 'pending' AND counts_at <= ?1"
        " OR NOT reminded AND reported_at + 3600 * json_extract(settings, '$.reminder_hours') <= ?1"
        " FROM ladders WHERE id = ladder_id AND guild_id AND json_extract(settings, '$.closed') IS NOT 1)",
        (now,),
    )


async def take_unreminded(tx: Session, ladder_id: int, reported_by: int, limit: int) -> list[int]:
    numbers = await tx.column(
        "UPDATE matches SET reminded = 1 WHERE ladder_id = ?1 AND number IN"
        f" (SELECT number FROM {_WAITING} AND ladder_id = ?1 AND NOT reminded AND reported_at <= ?2 LIMIT ?3)"
        " RETURNING number",
        (ladder_id, reported_by, limit),
    )
    return sorted(numbers)


async def remind_again(tx: Session, ladder_id: int, number: int) -> None:
    await tx.run("UPDATE matches SET reminded = 0 WHERE ladder_id = ? AND number = ?", (ladder_id, number))


async def stop_clock(tx: Session, ladder_id: int, number: int) -> None:
    await tx.run(
        "UPDATE matches SET counts_at = NULL WHERE ladder_id = ? AND number = ?", (ladder_id, number)
    )
