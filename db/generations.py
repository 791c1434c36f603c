"""Sets of derived figures: the live one of each ladder, those being built, and those to clear away."""

from db.connection import Session


async def start(tx: Session, ladder_id: int, now: int) -> int:
    generation: int = await tx.value(
        "INSERT INTO generations (ladder_id, state, started_at) VALUES (?, 'building', ?) RETURNING id",
        (ladder_id, now),
    )
    return generation


async def note_change(tx: Session, ladder_id: int, at: int) -> None:
    """Tell every build under way, in any process, that the log has changed from this time on."""
    await tx.run(
        "UPDATE generations SET stale_from = min(coalesce(stale_from, ?2), ?2)"
        " WHERE state = 'building' AND ladder_id = ?1",
        (ladder_id, at),
    )


async def stale_from(tx: Session, generation: int) -> tuple[bool, int | None]:
    """Whether the build is still wanted, and the time from which it has to catch up."""
    rows = await tx.rows(
        "SELECT stale_from FROM generations WHERE id = ? AND state = 'building'", (generation,)
    )
    return (True, rows[0][0]) if rows else (False, None)


async def switch(tx: Session, ladder_id: int, generation: int) -> None:
    await tx.run("UPDATE generations SET state = 'dead' WHERE state = 'live' AND ladder_id = ?", (ladder_id,))
    await tx.run("UPDATE generations SET state = 'live' WHERE id = ?", (generation,))
    await tx.run(
        "UPDATE ladders SET generation = ?, version = random() WHERE id = ?", (generation, ladder_id)
    )


async def abandon(tx: Session, generation: int) -> None:
    await tx.run("UPDATE generations SET state = 'dead' WHERE id = ? AND state = 'building'", (generation,))


async def unwanted(tx: Session, crashed_before: int) -> list[int]:
    return await tx.column(
        "SELECT id FROM generations WHERE state = 'dead' OR state = 'building' AND started_at < ?",
        (crashed_before,),
    )


async def clear_some(tx: Session, generation: int, limit: int, /) -> bool:
    """Delete part of a generation that is not live. Returns whether more is left."""
    await abandon(tx, generation)
    if not await tx.value("SELECT 1 FROM generations WHERE id = ? AND state = 'dead'", (generation,)):
        return False
    deleted = await tx.run(
        "DELETE FROM history WHERE rowid IN (SELECT rowid FROM history INDEXED BY history_in_order"
        " WHERE generation = ? LIMIT ?)",
        (generation, limit),
    ) or await tx.run(
        "DELETE FROM marks WHERE generation = ?1 AND (at, number) IN"
        " (SELECT at, number FROM marks WHERE generation = ?1 LIMIT ?2)",
        (generation, limit),
    )
    if not deleted:
        await tx.run("DELETE FROM generations WHERE id = ?", (generation,))
    return bool(deleted)
