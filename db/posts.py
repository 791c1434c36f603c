"""What is due to be posted, and what has been."""

from typing import NamedTuple

from db.connection import Session


class PostRow(NamedTuple):
    day: int
    state: str
    digest: str
    started_at: int


async def due(tx: Session, now: int, horizon: int) -> list[int]:
    """Ladders whose post is due, or is so far off that the clock must have been wrong."""
    return await tx.column(
        "SELECT id FROM ladders WHERE (post_due_at <= ? OR post_due_at > ?) AND guild_id IS NOT NULL",
        (now, horizon),
    )


async def set_due(tx: Session, ladder_id: int, at: int) -> None:
    await tx.run("UPDATE ladders SET post_due_at = ? WHERE id = ?", (at, ladder_id))


async def latest(tx: Session, ladder_id: int, up_to: int) -> PostRow | None:
    rows = await tx.rows(
        "SELECT day, state, digest, started_at FROM posts WHERE ladder_id = ? AND day <= ?"
        " ORDER BY day DESC LIMIT 1",
        (ladder_id, up_to),
    )
    return PostRow(*rows[0]) if rows else None


async def record(tx: Session, ladder_id: int, post: PostRow) -> None:
    await tx.run("INSERT OR REPLACE INTO posts VALUES (?, ?, ?, ?, ?)", (ladder_id, *post))


async def remove(tx: Session, ladder_id: int, day: int) -> None:
    await tx.run("DELETE FROM posts WHERE ladder_id = ? AND day = ?", (ladder_id, day))


async def was_told(tx: Session, ladder_id: int, topic: str) -> bool:
    return bool(await tx.value("SELECT 1 FROM notices WHERE ladder_id = ? AND topic = ?", (ladder_id, topic)))


async def note_told(tx: Session, ladder_id: int, topic: str) -> None:
    await tx.run("INSERT OR IGNORE INTO notices VALUES (?, ?)", (ladder_id, topic))
