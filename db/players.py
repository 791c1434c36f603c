"""The members and guests of a ladder."""

import json
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from db.connection import Parameters, Session


class PlayerRow(NamedTuple):
    id: int
    discord_id: int | None
    name: str


async def _where(tx: Session, condition: str, parameters: Parameters) -> list[PlayerRow]:
    rows = await tx.rows(f"SELECT {', '.join(PlayerRow._fields)} FROM players WHERE {condition}", parameters)
    return [PlayerRow(*row) for row in rows]


async def by_ids(tx: Session, ids: Iterable[object]) -> dict[Hashable, PlayerRow]:
    rows = await _where(tx, "id IN (SELECT value FROM json_each(?))", (json.dumps(list(ids)),))
    return {row.id: row for row in rows}


async def by_id(tx: Session, ladder_id: int, player_id: int) -> PlayerRow | None:
    rows = await _where(tx, "ladder_id = ? AND id = ?", (ladder_id, player_id))
    return rows[0] if rows else None


async def by_discord_id(tx: Session, ladder_id: int, discord_id: int) -> PlayerRow | None:
    rows = await _where(tx, "ladder_id = ? AND discord_id = ?", (ladder_id, discord_id))
    return rows[0] if rows else None


async def by_names(tx: Session, ladder_id: int, keys: Iterable[str]) -> list[PlayerRow]:
    condition = "ladder_id = ? AND name_key IN (SELECT value FROM json_each(?))"
    return await _where(tx, condition, (ladder_id, json.dumps(list(keys))))


async def search(tx: Session, ladder_id: int, key: str, limit: int) -> list[PlayerRow]:
    """Players whose name holds this text, those that begin with it first."""
    condition = "ladder_id = ?1 AND instr(name_key, ?2) ORDER BY instr(name_key, ?2) > 1, name_key LIMIT ?3"
    return await _where(tx, condition, (ladder_id, key, limit))


async def of_ladder(tx: Session, ladder_id: int) -> list[PlayerRow]:
    return await _where(tx, "ladder_id = ?", (ladder_id,))


async def add(tx: Session, ladder_id: int, people: list[tuple[int | None, str, str]]) -> list[int]:
    """Add players from their Discord id, name and name key, and return their ids."""
    first = 1 + await tx.value("SELECT coalesce(max(id), 0) FROM players")
    await tx.run_many(
        "INSERT INTO players (id, ladder_id, discord_id, name, name_key) VALUES (?, ?, ?, ?, ?)",
        [(player_id, ladder_id, *person) for player_id, person in enumerate(people, first)],
    )
    return list(range(first, first + len(people)))


async def rename(tx: Session, player_id: int, name: str, key: str) -> None:
    await tx.run("UPDATE players SET name = ?, name_key = ? WHERE id = ?", (name, key, player_id))
