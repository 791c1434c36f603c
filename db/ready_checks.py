"""Ready checks. Their players are the queue's entries that point to them."""

import json
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from db.connection import Parameters, Session

Ending = Literal["started", "declined", "late", "broken", "reformatted", "unsent"]


class CheckRow(NamedTuple):
    id: int
    format: str
    expires_at: int
    channel_id: int | None
    message_id: int | None
    ending: Ending | None
    game_id: int | None
    is_untold: int
    dropped: list[int]


async def _where(tx: Session, condition: str, parameters: Parameters) -> list[CheckRow]:
    sql = f"SELECT {', '.join(CheckRow._fields)} FROM ready_checks WHERE {condition} ORDER BY id"
    return [CheckRow._make([*row, json.loads(dropped)]) for *row, dropped in await tx.rows(sql, parameters)]


async def get(tx: Session, ladder_id: int, check_id: int) -> CheckRow | None:
    return next(iter(await _where(tx, "ladder_id = ? AND id = ?", (ladder_id, check_id))), None)


async def running(tx: Session, ladder_id: int) -> list[CheckRow]:
    return await _where(tx, "ladder_id = ? AND ending IS NULL", (ladder_id,))


async def untold(tx: Session, ladder_id: int) -> list[CheckRow]:
    return await _where(tx, "ladder_id = ? AND is_untold", (ladder_id,))


async def add(
    tx: Session, ladder_id: int, shape: str, expires_at: int, sides: Sequence[Sequence[object]]
) -> None:
    check_id = await tx.value(
        "INSERT INTO ready_checks (ladder_id, format, expires_at) VALUES (?, ?, ?) RETURNING id",
        (ladder_id, shape, expires_at),
    )
    await tx.run_many(
        "UPDATE queue_entries SET check_id = ?, side = ? WHERE player_id = ?",
        [(check_id, side, player) for side, team in enumerate(sides) for player in team],
    )


async def set_ready(tx: Session, player_id: int) -> None:
    await tx.run("UPDATE queue_entries SET is_ready = 1 WHERE player_id = ?", (player_id,))


async def end(
    tx: Session, check_id: int, ending: Ending, dropped: Iterable[int] = (), game_id: int | None = None
) -> None:
    await tx.run(
        "UPDATE ready_checks SET ending = ?, dropped = ?, game_id = ?, is_untold = message_id IS NOT NULL"
        " WHERE id = ?",
        (ending, json.dumps(list(dropped)), game_id, check_id),
    )


async def release(tx: Session, ladder_id: int, check_id: int, at_least_until: int) -> None:
    """Its players wait again, in the places that they never left."""
    await tx.run(
        "UPDATE queue_entries SET check_id = NULL, side = NULL, is_ready = 0, expires_at = max(expires_at, ?)"
        " WHERE ladder_id = ? AND check_id = ?",
        (at_least_until, ladder_id, check_id),
    )


async def set_message(tx: Session, check_id: int, channel_id: int, message_id: int, expires_at: int) -> None:
    """If it ended while its message was on the way, that has yet to be told."""
    await tx.run(
        "UPDATE ready_checks SET channel_id = ?, message_id = ?, expires_at = ?, is_untold = ending IS NOT NULL"
        " WHERE id = ? AND message_id IS NULL",
        (channel_id, message_id, expires_at, check_id),
    )


async def set_told(tx: Session, check_id: int) -> None:
    await tx.run("UPDATE ready_checks SET is_untold = 0 WHERE id = ?", (check_id,))


async def forget_ended(tx: Session, ladder_id: int, expired_before: int) -> None:
    await tx.run(
        "DELETE FROM ready_checks WHERE ladder_id = ? AND ending IS NOT NULL AND expires_at < ?",
        (ladder_id, expired_before),
    )
