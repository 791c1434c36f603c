"""Files that were previewed and wait for Apply."""

from typing import NamedTuple

from db.connection import Session


class UploadRow(NamedTuple):
    guild_id: int
    author_id: int
    request: str
    data: bytes
    created_at: int


async def add(tx: Session, row: UploadRow, most: int) -> int:
    """A server keeps only its latest few."""
    upload_id: int = await tx.value(
        f"INSERT INTO uploads ({', '.join(UploadRow._fields)}) VALUES (?, ?, ?, ?, ?) RETURNING id", row
    )
    await tx.run(
        "DELETE FROM uploads WHERE id IN"
        " (SELECT id FROM uploads WHERE guild_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (row.guild_id, most),
    )
    return upload_id


async def get(tx: Session, guild_id: int, upload_id: int) -> UploadRow | None:
    rows = await tx.rows(
        f"SELECT {', '.join(UploadRow._fields)} FROM uploads WHERE guild_id = ? AND id = ?",
        (guild_id, upload_id),
    )
    return UploadRow(*rows[0]) if rows else None


async def set_request(tx: Session, upload_id: int, request: str) -> None:
    await tx.run("UPDATE uploads SET request = ? WHERE id = ?", (request, upload_id))


async def remove(tx: Session, guild_id: int, upload_id: int) -> bool:
    return bool(await tx.run("DELETE FROM uploads WHERE guild_id = ? AND id = ?", (guild_id, upload_id)))


async def expire(tx: Session, before: int) -> bool:
    return bool(await tx.run("DELETE FROM uploads WHERE created_at < ?", (before,)))


async def clear(tx: Session) -> None:
    await tx.run("DELETE FROM uploads")


async def forget(tx: Session, guild_id: int, discord_id: int, *, everywhere: bool) -> None:
    """Any file of a member's server may name them."""
    await tx.run(
        "DELETE FROM uploads WHERE guild_id = ?1 OR ?3 AND (author_id = ?2 OR EXISTS (SELECT 1 FROM ladders"
        " JOIN players ON ladder_id = ladders.id WHERE ladders.guild_id = uploads.guild_id AND discord_id = ?2))",
        (guild_id, discord_id, everywhere),
    )
