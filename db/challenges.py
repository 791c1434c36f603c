"""Challenges. One that names an account that has since been merged is the player's it was merged into."""

from typing import Literal, NamedTuple

from db.connection import Parameters, Session

State = Literal["open", "accepted", "declined", "withdrawn", "expired"]

_PLAYER = "(SELECT coalesce(merged_into, id) FROM players WHERE id = {})"
_COLUMNS = (
    f"id, state, {_PLAYER.format('challenger_id')}, {_PLAYER.format('challenged_id')},"
    " best_of, made_at, expires_at, channel_id, message_id"
)


class ChallengeRow(NamedTuple):
    id: int
    state: State
    challenger_id: int
    challenged_id: int
    best_of: int | None
    made_at: int
    expires_at: int
    channel_id: int | None = None
    message_id: int | None = None


async def add(tx: Session, ladder_id: int, row: ChallengeRow) -> int:
    challenge_id: int = await tx.value(
        "INSERT INTO challenges VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id", (ladder_id, *row[1:])
    )
    return challenge_id


async def _where(tx: Session, condition: str, parameters: Parameters) -> list[ChallengeRow]:
    rows = await tx.rows(f"SELECT {_COLUMNS} FROM challenges WHERE {condition}", parameters)
    return [ChallengeRow(*row) for row in rows]


async def get(tx: Session, ladder_id: int, challenge_id: int) -> ChallengeRow | None:
    return next(iter(await _where(tx, "ladder_id = ? AND id = ?", (ladder_id, challenge_id))), None)


async def made_by(tx: Session, player_id: int) -> list[ChallengeRow]:
    return await _where(tx, "challenger_id = ?", (player_id,))


async def clear_ended(tx: Session, player_id: int, made_before: int) -> None:
    await tx.run(
        "DELETE FROM challenges WHERE challenger_id = ? AND state != 'open' AND made_at < ?",
        (player_id, made_before),
    )


async def set_state(tx: Session, challenge_id: int, state: State) -> None:
    await tx.run("UPDATE challenges SET state = ? WHERE id = ?", (state, challenge_id))


async def set_message(tx: Session, challenge_id: int, channel_id: int, message_id: int) -> None:
    await tx.run(
        "UPDATE challenges SET channel_id = ?, message_id = ? WHERE id = ?",
        (channel_id, message_id, challenge_id),
    )


async def ladders_due(tx: Session, now: int) -> list[int]:
    return await tx.column(
        "SELECT DISTINCT ladder_id FROM challenges INDEXED BY challenges_due"
        " WHERE state = 'open' AND expires_at <= ? AND (SELECT guild_id FROM ladders WHERE id = ladder_id)",
        (now,),
    )


async def due(tx: Session, ladder_id: int, now: int) -> list[ChallengeRow]:
    return await _where(tx, "ladder_id = ? AND state = 'open' AND expires_at <= ?", (ladder_id, now))
