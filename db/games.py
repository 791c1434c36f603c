"""Matches in progress. A seat of an account that has since been merged is the player's it was merged into."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

from db.connection import Parameters, Session

State = Literal["playing", "reported", "cancelled", "expired"]

_PLAYER = "coalesce(merged_into, players.id)"
_LIVE_SEATS = (
    "games JOIN game_players ON game_id = games.id JOIN players ON players.id = player_id"
    " WHERE games.ladder_id = ? AND state = 'playing'"
)


class GameRow(NamedTuple):
    id: int
    state: State
    best_of: int | None
    started_at: int
    expires_at: int
    hold_days: int
    due_at: int | None
    is_unasked: int
    number: int | None = None
    channel_id: int | None = None
    message_id: int | None = None


class Seat(NamedTuple):
    seat: int
    side: int
    player_id: int
    joined_at: int
    calls_off: int


async def add(tx: Session, ladder_id: int, row: GameRow, sides: Sequence[Sequence[int]]) -> int:
    game_id: int = await tx.value(
        "INSERT INTO games (ladder_id, state, best_of, started_at, expires_at, hold_days, due_at, is_unasked)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        (ladder_id, *row[1:8]),
    )
    seated = [(side, player) for side, ids in enumerate(sides) for player in ids]
    await put(
        tx, ladder_id, game_id, [Seat(seat, *each, row.started_at, 0) for seat, each in enumerate(seated)]
    )
    return game_id


async def put(tx: Session, ladder_id: int, game_id: int, taken: list[Seat]) -> None:
    await tx.run_many(
        "INSERT OR REPLACE INTO game_players VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(ladder_id, game_id, *seat) for seat in taken],
    )
    # Undoing the import that added them must no longer delete them.
    await tx.run(
        "DELETE FROM imported_players WHERE player_id IN (SELECT value FROM json_each(?))",
        (json.dumps([seat.player_id for seat in taken]),),
    )


async def _where(tx: Session, condition: str, parameters: Parameters) -> list[GameRow]:
    rows = await tx.rows(f"SELECT {', '.join(GameRow._fields)} FROM games WHERE {condition}", parameters)
    return sorted(GameRow(*row) for row in rows)


async def get(tx: Session, ladder_id: int, game_id: int) -> GameRow | None:
    return next(iter(await _where(tx, "ladder_id = ? AND id = ?", (ladder_id, game_id))), None)


async def reported_as(tx: Session, ladder_id: int, number: int) -> list[GameRow]:
    return await _where(tx, "ladder_id = ? AND number = ?", (ladder_id, number))


async def live_of(tx: Session, ladder_id: int, player: object) -> list[GameRow]:
    """Oldest first."""
    return await _where(
        tx, f"id IN (SELECT games.id FROM {_LIVE_SEATS} AND {_PLAYER} = ?)", (ladder_id, player)
    )


async def in_at_least(tx: Session, ladder_id: int, games: int) -> set[int]:
    found = await tx.column(
        f"SELECT {_PLAYER} FROM {_LIVE_SEATS} GROUP BY 1 HAVING count(DISTINCT game_id) >= ?",
        (ladder_id, games),
    )
    return set(found)


async def seats(tx: Session, game_id: int, *, as_seated: bool = False) -> list[Seat]:
    """`as_seated` gives the accounts themselves, for what has to outlast the undoing of a merge."""
    rows = await tx.rows(
        f"SELECT seat, side, {'player_id' if as_seated else _PLAYER}, joined_at, calls_off FROM game_players"
        " JOIN players ON players.id = player_id WHERE game_id = ? ORDER BY seat",
        (game_id,),
    )
    return [Seat(*row) for row in rows]


async def save(tx: Session, row: GameRow) -> None:
    """Also asks for its card and its hold on decay to be brought up to date."""
    await tx.run(
        "UPDATE games SET state = ?, expires_at = ?, due_at = ?, number = ?, stale = 1 WHERE id = ?",
        (row.state, row.expires_at, row.due_at if row.state == "playing" else None, row.number, row.id),
    )


async def set_calls_off(tx: Session, game_id: int, chosen: list[int], wanted: bool) -> None:
    await tx.run_many(
        "UPDATE game_players SET calls_off = ? WHERE game_id = ? AND seat = ?",
        [(wanted, game_id, seat) for seat in chosen],
    )


async def set_message(tx: Session, game_id: int, channel_id: int, message_id: int) -> None:
    # The game may have changed while its card was on the way, or another answer have overwritten it.
    await tx.run(
        "UPDATE games SET channel_id = ?, message_id = ?, stale = 1 WHERE id = ?",
        (channel_id, message_id, game_id),
    )


async def ladders_due(tx: Session, now: int, guild_id: int | None) -> list[int]:
    return await tx.column(
        "SELECT DISTINCT ladder_id FROM (SELECT ladder_id FROM games WHERE due_at <= ?1"
        " UNION ALL SELECT ladder_id FROM games WHERE stale)"
        " WHERE (SELECT guild_id = coalesce(?2, guild_id) FROM ladders WHERE id = ladder_id)",
        (now, guild_id),
    )


async def due(tx: Session, ladder_id: int, now: int) -> list[GameRow]:
    return await _where(tx, "ladder_id = ? AND state = 'playing' AND due_at <= ?", (ladder_id, now))


async def take_stale(tx: Session, ladder_id: int) -> list[GameRow]:
    rows = await tx.rows(
        f"UPDATE games SET stale = 0 WHERE ladder_id = ? AND stale RETURNING {', '.join(GameRow._fields)}",
        (ladder_id,),
    )
    return [GameRow(*row) for row in rows]
