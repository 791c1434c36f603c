"""Ladders that are still being filled. Each has a negative server id, so that no server sees it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from db.connection import Session


@asynccontextmanager
async def trial(tx: Session) -> AsyncIterator[None]:
    """What the block writes is taken back at its end."""
    await tx.run("SAVEPOINT trial")
    yield
    await tx.run("ROLLBACK TO trial")
    await tx.run("RELEASE trial")


async def hand_over(tx: Session, ladder_id: int, guild_id: int | None) -> None:
    """To a server, or with none to the sweep."""
    await tx.run(
        "UPDATE ladders SET guild_id = ?, version = random() WHERE id = ? AND guild_id < 0",
        (guild_id, ladder_id),
    )


async def abandon(tx: Session, begun_before: int) -> None:
    await tx.run("UPDATE ladders SET guild_id = NULL WHERE guild_id < 0 AND created_at < ?", (begun_before,))
