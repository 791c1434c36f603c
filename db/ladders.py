"""Ladders, with the dates of their seasons and their named events."""

from collections.abc import Iterable
from typing import NamedTuple

from db.connection import Session


class LadderRow(NamedTuple):
    id: int
    guild_id: int
    name: str
    settings: str
    version: int
    generation: int


_SELECT = f"SELECT {', '.join(LadderRow._fields)} FROM ladders"


async def get(tx: Session, ladder_id: int) -> LadderRow | None:
    rows = await tx.rows(f"{_SELECT} WHERE id = ? AND guild_id IS NOT NULL", (ladder_id,))
    return LadderRow(*rows[0]) if rows else None


async def of_guild(tx: Session, guild_id: int) -> list[LadderRow]:
    return [
        LadderRow(*row) for row in await tx.rows(f"{_SELECT} WHERE guild_id = ? ORDER BY id", (guild_id,))
    ]


async def all_ids(tx: Session) -> list[int]:
    return await tx.column("SELECT id FROM ladders WHERE guild_id IS NOT NULL ORDER BY id")


async def create(tx: Session, guild_id: int, name: str, key: str, settings: str, now: int, due: int) -> int:
    ladder_id: int = await tx.value(
        "INSERT INTO ladders (guild_id, name, name_key, settings, created_at, post_due_at)"
        " VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
        (guild_id, name, key, settings, now, due),
    )
    return ladder_id


async def set_settings(tx: Session, ladder_id: int, settings: str) -> None:
    await tx.run("UPDATE ladders SET settings = ?, version = random() WHERE id = ?", (settings, ladder_id))


async def touch(tx: Session, ladder_id: int) -> None:
    """Outdate whatever any process has cached of this ladder."""
    await tx.run("UPDATE ladders SET version = random() WHERE id = ?", (ladder_id,))


async def mark_used(tx: Session, ladder_id: int) -> bool:
    """Returns whether this is the first time."""
    return bool(await tx.run("UPDATE ladders SET was_used = 1 WHERE id = ? AND NOT was_used", (ladder_id,)))


async def last_number(tx: Session, ladder_id: int) -> int:
    return int(await tx.value("SELECT last_number FROM ladders WHERE id = ?", (ladder_id,)))


async def take_numbers(tx: Session, ladder_id: int, count: int) -> int:
    """Reserve numbers in the log, and return the first."""
    last: int = await tx.value(
        "UPDATE ladders SET last_number = last_number + ? WHERE id = ? RETURNING last_number",
        (count, ladder_id),
    )
    return last - count + 1


async def seasons(tx: Session, ladder_id: int) -> list[tuple[int, int]]:
    return await tx.rows(
        "SELECT first_day, last_day FROM seasons WHERE ladder_id = ? ORDER BY first_day", (ladder_id,)
    )


async def set_seasons(tx: Session, ladder_id: int, spans: Iterable[tuple[int, int]]) -> None:
    await tx.run("DELETE FROM seasons WHERE ladder_id = ?", (ladder_id,))
    await tx.run_many("INSERT INTO seasons VALUES (?, ?, ?)", [(ladder_id, *span) for span in spans])
    await touch(tx, ladder_id)


async def events(tx: Session, ladder_id: int) -> dict[str, float]:
    return dict(
        await tx.rows("SELECT name, value FROM events WHERE ladder_id = ? ORDER BY name", (ladder_id,))
    )


async def set_event(tx: Session, ladder_id: int, name: str, value: float | None) -> None:
    await tx.run("DELETE FROM events WHERE ladder_id = ? AND name = ?", (ladder_id, name))
    if value is not None:
        await tx.run("INSERT INTO events VALUES (?, ?, ?)", (ladder_id, name, value))
    await touch(tx, ladder_id)
