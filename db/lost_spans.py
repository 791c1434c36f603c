"""The times that restores have lost, and the messages that may show something from them."""

from typing import NamedTuple

from db.connection import Session

_WITH_MESSAGES = ("cards", "games", "challenges", "ready_checks", "queue_panels", "puzzle_games")


class LostSpan(NamedTuple):
    after: float
    until: float

    def holds(self, at: float) -> bool:
        return self.after < at < self.until


async def listed(tx: Session) -> list[LostSpan]:
    return [LostSpan(*row) for row in await tx.rows("SELECT after, until FROM lost_spans")]


async def add(tx: Session, span: LostSpan) -> None:
    await tx.run("INSERT INTO lost_spans VALUES (?, ?)", span)


async def end_by(tx: Session, at: float) -> None:
    await tx.run("UPDATE lost_spans SET until = ?1 WHERE until > ?1", (at,))


async def newest_message(tx: Session) -> int:
    """Its id, or 0."""
    return max([int(await tx.value(f"SELECT max(message_id) FROM {table}") or 0) for table in _WITH_MESSAGES])


async def outdate_messages(tx: Session) -> None:
    """Has the next tick edit every queue panel, and the card of every game in progress."""
    await tx.run("UPDATE queue_panels SET shown = NULL")
    await tx.run("UPDATE queues SET due_at = 0")
    await tx.run("UPDATE games SET stale = 1 WHERE state = 'playing'")
