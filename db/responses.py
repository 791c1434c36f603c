"""What players said to a report, and the messages that show it."""

from typing import NamedTuple

from db.connection import Session


class ResponseRow(NamedTuple):
    player_id: int
    agrees: int
    reason: str | None


async def of_match(tx: Session, ladder_id: int, number: int) -> list[ResponseRow]:
    rows = await tx.rows(
        "SELECT player_id, agrees, reason FROM responses WHERE ladder_id = ? AND number = ?",
        (ladder_id, number),
    )
    return [ResponseRow(*row) for row in rows]


async def record(tx: Session, ladder_id: int, number: int, response: ResponseRow) -> None:
    await tx.run("INSERT OR REPLACE INTO responses VALUES (?, ?, ?, ?, ?)", (ladder_id, number, *response))


async def cards(tx: Session, ladder_id: int, number: int) -> list[tuple[int, int]]:
    """The channel and message of each card, the oldest first."""
    return await tx.rows(
        "SELECT channel_id, message_id FROM cards WHERE ladder_id = ? AND number = ? ORDER BY message_id",
        (ladder_id, number),
    )


async def add_card(tx: Session, ladder_id: int, number: int, channel_id: int, message_id: int) -> None:
    await tx.run(
        "INSERT OR IGNORE INTO cards VALUES (?, ?, ?, ?)", (ladder_id, number, message_id, channel_id)
    )


async def of_player(tx: Session, ladder_id: int, player_id: int) -> dict[int, str]:
    rows = await tx.rows(
        "SELECT number, agrees, reason FROM seats CROSS JOIN responses USING (ladder_id, number, player_id)"
        " WHERE +ladder_id = ? AND player_id = ?",
        (ladder_id, player_id),
    )
    return {number: "agreed" if agrees else f"disputed: {reason}" for number, agrees, reason in rows}
