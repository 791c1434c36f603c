"""Who is waiting for a game, when each queue next needs a turn, and the panels that show it."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from db.connection import Session


class Entry(NamedTuple):
    player_id: int
    channel_id: int | None
    joined_at: int
    expires_at: int
    check_id: int | None = None
    side: int | None = None
    is_ready: int = 0


class PanelRow(NamedTuple):
    channel_id: int
    message_id: int
    shown: str | None


async def entries(tx: Session, ladder_id: int) -> list[Entry]:
    """In the order of joining."""
    sql = f"SELECT {', '.join(Entry._fields)} FROM queue_entries WHERE ladder_id = ? ORDER BY id"
    return [Entry(*row) for row in await tx.rows(sql, (ladder_id,))]


async def add(tx: Session, ladder_id: int, entry: Entry) -> None:
    """Someone who is in the queue already keeps their place, and stays longer."""
    await tx.run(
        "INSERT INTO queue_entries (ladder_id, player_id, channel_id, joined_at, expires_at)"
        " VALUES (?, ?, ?, ?, ?) ON CONFLICT (player_id)"
        " DO UPDATE SET channel_id = excluded.channel_id, expires_at = excluded.expires_at",
        (ladder_id, *entry[:4]),
    )
    await tx.run(
        "INSERT OR REPLACE INTO queue_arrivals VALUES (?, ?, ?)",
        (ladder_id, entry.player_id, entry.joined_at),
    )


async def remove_players(tx: Session, ladder_id: int, ids: Iterable[object]) -> None:
    """A Ready check that loses a player this way is called off at the queue's next turn."""
    if await tx.run(
        "DELETE FROM queue_entries WHERE ladder_id = ? AND player_id IN (SELECT value FROM json_each(?))",
        (ladder_id, json.dumps(list(ids))),
    ):
        await wake(tx, ladder_id)


async def lapsed(tx: Session, ladder_id: int, now: int) -> list[int]:
    """Those who are merged, erased or suspended, or whose time ran out outside a Ready check."""
    return await tx.column(
        "SELECT player_id FROM queue_entries e JOIN players p ON p.id = player_id WHERE e.ladder_id = ?1 AND"
        " (merged_into IS NOT NULL OR is_erased OR suspended_until > ?2 OR check_id IS NULL AND expires_at <= ?2)",
        (ladder_id, now),
    )


async def arrivals(tx: Session, ladder_id: int, since: int) -> int:
    """How many different players have joined since then. Earlier ones are forgotten."""
    await tx.run("DELETE FROM queue_arrivals WHERE ladder_id = ? AND at < ?", (ladder_id, since))
    return int(await tx.value("SELECT count(*) FROM queue_arrivals WHERE ladder_id = ?", (ladder_id,)))


async def latest_seats(tx: Session, ladder_id: int, since: int, limit: int) -> list[tuple[int, int, int]]:
    """The match, side and player of each seat in the latest matches that count or still may, newest first."""
    rows = await tx.rows(
        "SELECT m.number, side, player_id FROM (SELECT number, played_at FROM matches INDEXED BY matches_in_order"
        " WHERE ladder_id = ?1 AND played_at >= ?2 AND status IN ('pending', 'disputed', 'confirmed')"
        " AND import_id IS NULL AND points IS NULL ORDER BY played_at DESC LIMIT ?3) m"
        " CROSS JOIN seats s ON s.ladder_id = ?1 AND s.number = m.number ORDER BY played_at DESC, m.number DESC",
        (ladder_id, since, limit),
    )
    return [(number, side, player) for number, side, player in rows]


async def due(tx: Session, now: int) -> list[int]:
    return await tx.column(
        "SELECT id FROM queues q CROSS JOIN ladders l ON l.id = ladder_id"
        " WHERE (due_at <= ? OR q.version != l.version) AND guild_id IS NOT NULL",
        (now,),
    )


async def set_due(tx: Session, ladder_id: int, version: int, at: int | None) -> None:
    await tx.run("INSERT OR REPLACE INTO queues VALUES (?, ?, ?)", (ladder_id, version, at))


async def wake(tx: Session, ladder_id: int) -> None:
    await tx.run("UPDATE queues SET due_at = 0 WHERE ladder_id = ?", (ladder_id,))


async def panels(tx: Session, ladder_id: int) -> list[PanelRow]:
    """Oldest first."""
    sql = "SELECT channel_id, message_id, shown FROM queue_panels WHERE ladder_id = ? ORDER BY message_id"
    return [PanelRow(*row) for row in await tx.rows(sql, (ladder_id,))]


async def save_panel(tx: Session, ladder_id: int, panel: PanelRow) -> None:
    await tx.run("INSERT OR REPLACE INTO queue_panels VALUES (?, ?, ?, ?)", (ladder_id, *panel))


async def remove_panel(tx: Session, ladder_id: int, message_id: int) -> None:
    await tx.run("DELETE FROM queue_panels WHERE ladder_id = ? AND message_id = ?", (ladder_id, message_id))
