"""What holds for single players: starting ratings, leave, suspensions and warnings.

What was set for an account that has since been merged holds for the player it was merged into.
"""

from db.connection import Session

_PLAYER = "coalesce(merged_into, players.id)"
_ACCOUNTS = "SELECT ?2 UNION ALL SELECT id FROM players WHERE merged_into = ?2"


async def starts(tx: Session, ladder_id: int) -> list[tuple[int, float]]:
    """A player's own comes last."""
    return await tx.rows(
        f"SELECT {_PLAYER}, start_rating FROM players INDEXED BY players_with_starts"
        " WHERE ladder_id = ? AND start_rating IS NOT NULL ORDER BY merged_into IS NULL, id",
        (ladder_id,),
    )


async def set_start(tx: Session, player_id: int, rating: float | None) -> None:
    await tx.run("UPDATE players SET start_rating = ? WHERE id = ?", (rating, player_id))


async def suspensions(tx: Session, ladder_id: int) -> list[tuple[int, int]]:
    return await tx.rows(
        f"SELECT {_PLAYER}, max(suspended_until) FROM players INDEXED BY players_suspended"
        " WHERE ladder_id = ? AND suspended_until IS NOT NULL GROUP BY 1",
        (ladder_id,),
    )


async def suspend(tx: Session, ladder_id: int, player_id: int, until: int | None) -> None:
    await tx.run(
        f"UPDATE players SET suspended_until = ?3 WHERE +ladder_id = ?1 AND id IN ({_ACCOUNTS})",
        (ladder_id, player_id, until),
    )


async def leave(tx: Session, ladder_id: int) -> list[tuple[int, int, int]]:
    return await tx.rows(
        f"SELECT {_PLAYER}, first_day, last_day FROM leave JOIN players ON players.id = player_id"
        " WHERE leave.ladder_id = ? ORDER BY first_day",
        (ladder_id,),
    )


async def set_leave(tx: Session, ladder_id: int, player_id: int, today: int, last_day: int) -> None:
    """Replace a player's leave from today on. Days that are over stay as they were."""
    theirs = f"ladder_id = ?1 AND player_id IN ({_ACCOUNTS})"
    await tx.run(f"DELETE FROM leave WHERE {theirs} AND first_day >= ?3", (ladder_id, player_id, today))
    await tx.run(
        f"UPDATE leave SET last_day = ?3 - 1 WHERE {theirs} AND last_day >= ?3", (ladder_id, player_id, today)
    )
    if last_day >= today:
        await tx.run("INSERT INTO leave VALUES (?, ?, ?, ?)", (ladder_id, player_id, today, last_day))


async def set_warning(tx: Session, player_id: int, due_at: int | None) -> None:
    await tx.run("UPDATE players SET warning_due_at = ? WHERE id = ?", (due_at, player_id))


async def warnings_due(tx: Session, now: int, horizon: int, limit: int) -> list[tuple[int, int]]:
    """The ladder and player of each."""
    return await tx.rows(
        "SELECT ladder_id, id FROM players INDEXED BY players_warned WHERE warning_due_at IS NOT NULL"
        " AND (warning_due_at <= ? OR warning_due_at > ?)"
        " AND (SELECT guild_id FROM ladders WHERE id = ladder_id) LIMIT ?",
        (now, horizon, limit),
    )


async def holds(tx: Session, ladder_id: int) -> list[tuple[int, int, int]]:
    """The days on which each player had a match in progress."""
    return await tx.rows(
        f"SELECT {_PLAYER}, first_day, last_day FROM holds JOIN players ON players.id = player_id"
        " WHERE holds.ladder_id = ?",
        (ladder_id,),
    )


async def set_holds(
    tx: Session, ladder_id: int, game_id: int, spans: list[tuple[int, int, int]]
) -> list[tuple[int, int, int]]:
    """Returns those that the game had before."""
    before = await tx.rows(
        "DELETE FROM holds WHERE ladder_id = ? AND game_id = ? RETURNING player_id, first_day, last_day",
        (ladder_id, game_id),
    )
    await tx.run_many(
        "INSERT INTO holds VALUES (?, ?, ?, ?, ?)", [(ladder_id, game_id, *span) for span in spans]
    )
    return before
