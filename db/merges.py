"""Moving one player's games to another."""

import json

from db.connection import Session


async def move_games(tx: Session, ladder_id: int, numbers: list[int], source: int, target: int) -> None:
    chosen = "ladder_id = ?3 AND number IN (SELECT value FROM json_each(?4))"
    parameters = source, target, ladder_id, json.dumps(numbers)
    for table, column in (("seats", "player_id"), ("responses", "player_id"), ("matches", "reporter_id")):
        await tx.run(
            f"UPDATE OR REPLACE {table} SET {column} = ?2 WHERE {column} = ?1 AND {chosen}", parameters
        )


async def aliases(tx: Session, ladder_id: int, player_id: int) -> list[int]:
    return await tx.column(
        "SELECT id FROM players WHERE +ladder_id = ? AND merged_into = ?",
        (ladder_id, player_id),
    )


async def point(tx: Session, players: list[int], target: int | None) -> None:
    await tx.run_many(
        "UPDATE players SET merged_into = ? WHERE id = ?", [(target, player) for player in players]
    )


async def latest_alias(tx: Session, ladder_id: int, player_id: int) -> int | None:
    alias: int | None = await tx.value(
        "SELECT subject_id FROM audit JOIN players ON players.id = subject_id"
        " WHERE audit.ladder_id = ? AND action = 'merge' AND merged_into = ? ORDER BY audit.id DESC LIMIT 1",
        (ladder_id, player_id),
    )
    return alias
