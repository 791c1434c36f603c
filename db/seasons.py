"""Seasons' names, and the announced endings of seasons and years."""

from collections.abc import Iterable
from typing import NamedTuple

from db.connection import Session


class FinalRow(NamedTuple):
    scope: str
    first_day: int
    last_day: int
    games: int
    state: str = "due"
    tried_at: int | None = None


class PlaceRow(NamedTuple):
    player_id: int
    rank: int
    previous_rank: int | None
    points: float
    decay: int
    progress: int
    wins: int
    draws: int
    losses: int
    streak: int
    peak: float
    # For the chart's players, a JSON list of their rank on each day.
    ranks: str | None


class AwardRow(NamedTuple):
    kind: str
    player_id: int
    value: float
    worst: int | None
    best: int | None
    number: int | None


_FINALS = f"SELECT {', '.join(FinalRow._fields)} FROM finals WHERE ladder_id = ?"
_ONE = "f.ladder_id = ? AND scope = ? AND last_day = ?"


async def names(tx: Session, ladder_id: int) -> dict[int, str]:
    return dict(await tx.rows("SELECT first_day, name FROM season_names WHERE ladder_id = ?", (ladder_id,)))


async def set_names(tx: Session, ladder_id: int, named: Iterable[tuple[int, str]]) -> None:
    await tx.run("DELETE FROM season_names WHERE ladder_id = ?", (ladder_id,))
    await tx.run_many("INSERT INTO season_names VALUES (?, ?, ?)", [(ladder_id, *each) for each in named])


async def finals(tx: Session, ladder_id: int) -> list[FinalRow]:
    """The newest first, and a season before the year that ends with it."""
    return [FinalRow(*row) for row in await tx.rows(f"{_FINALS} ORDER BY last_day DESC, scope", (ladder_id,))]


async def final(tx: Session, ladder_id: int, scope: str, last_day: int) -> FinalRow | None:
    rows = await tx.rows(f"{_FINALS} AND scope = ? AND last_day = ?", (ladder_id, scope, last_day))
    return FinalRow(*rows[0]) if rows else None


async def places(tx: Session, ladder_id: int, of: FinalRow) -> list[tuple[str, PlaceRow]]:
    """Each with the name that its player has now."""
    rows = await tx.rows(
        f"SELECT name, {', '.join(PlaceRow._fields)} FROM final_places f JOIN players ON id = player_id"
        f" WHERE {_ONE}",
        (ladder_id, of.scope, of.last_day),
    )
    return [(row[0], PlaceRow(*row[1:])) for row in rows]


async def awards(tx: Session, ladder_id: int, of: FinalRow) -> list[AwardRow]:
    sql = f"SELECT {', '.join(AwardRow._fields)} FROM final_awards f WHERE {_ONE}"
    return [AwardRow(*row) for row in await tx.rows(sql, (ladder_id, of.scope, of.last_day))]


async def winners(tx: Session, ladder_id: int, of: FinalRow) -> list[tuple[int, str]]:
    """The id that each winner plays under now, and the name of the account that won."""
    return await tx.rows(
        "SELECT coalesce(merged_into, id), name FROM final_places f JOIN players ON id = player_id"
        f" WHERE {_ONE} AND rank = 1 ORDER BY name",
        (ladder_id, of.scope, of.last_day),
    )


async def finishes(tx: Session, ladder_id: int, accounts: list[int]) -> list[tuple[str, int, int, int, int]]:
    """Scope, first and last day, the best rank of these accounts, and out of how many. The newest first."""
    places = "final_places p WHERE (p.ladder_id, p.scope, p.last_day) = (f.ladder_id, f.scope, f.last_day)"
    # A rank tells how many were ahead, so only those who came last need counting.
    size = f"SELECT rank - 1 + count(*) FROM {places} AND rank = (SELECT max(rank) FROM {places})"
    return await tx.rows(
        f"SELECT scope, first_day, last_day, min(rank), ({size})"
        " FROM finals f CROSS JOIN final_places USING (ladder_id, scope, last_day)"
        f" WHERE f.ladder_id = ? AND player_id IN ({', '.join('?' * len(accounts))})"
        " GROUP BY scope, last_day ORDER BY last_day DESC, scope",
        (ladder_id, *accounts),
    )


async def freeze(
    tx: Session, ladder_id: int, row: FinalRow, standings: list[PlaceRow], won: list[AwardRow]
) -> None:
    await tx.run("INSERT INTO finals VALUES (?, ?, ?, ?, ?, ?, ?)", (ladder_id, *row))
    key = ladder_id, row.scope, row.last_day
    await tx.run_many(
        f"INSERT INTO final_places VALUES (?, ?, ?{', ?' * len(PlaceRow._fields)})",
        [(*key, *place) for place in standings],
    )
    await tx.run_many(
        f"INSERT INTO final_awards VALUES (?, ?, ?{', ?' * len(AwardRow._fields)})",
        [(*key, *award) for award in won],
    )
    # Undoing an import deletes the players whom it added, and these have to stay.
    await tx.run(
        f"DELETE FROM imported_players WHERE player_id IN (SELECT player_id FROM final_places f WHERE {_ONE})",
        key,
    )


async def thaw(tx: Session, ladder_id: int, day: int) -> None:
    """Drop the finals of what runs on a day."""
    running = (
        "SELECT scope, last_day FROM finals WHERE ladder_id = :id AND :day BETWEEN first_day AND last_day"
    )
    for table in ("final_places", "final_awards", "finals"):
        await tx.run(
            f"DELETE FROM {table} WHERE ladder_id = :id AND (scope, last_day) IN ({running})",
            {"id": ladder_id, "day": day},
        )


async def set_state(tx: Session, ladder_id: int, of: FinalRow, state: str, tried_at: int | None) -> None:
    await tx.run(
        f"UPDATE finals AS f SET state = ?, tried_at = ? WHERE {_ONE}",
        (state, tried_at, ladder_id, of.scope, of.last_day),
    )


async def due(tx: Session, now: int) -> list[int]:
    return await tx.column("SELECT id FROM ladders WHERE finals_due_at <= ? AND guild_id IS NOT NULL", (now,))


async def set_due(tx: Session, ladder_id: int, at: int) -> None:
    await tx.run("UPDATE ladders SET finals_due_at = ? WHERE id = ?", (at, ladder_id))


async def settled(tx: Session, ladder_id: int) -> tuple[int, int | None]:
    """When the ladder was created, and the last day whose endings have been dealt with."""
    return (await tx.rows("SELECT created_at, settled_day FROM ladders WHERE id = ?", (ladder_id,)))[0]


async def settle(tx: Session, ladder_id: int, day: int) -> None:
    await tx.run("UPDATE ladders SET settled_day = ? WHERE id = ?", (day, ladder_id))


async def has_own_game(tx: Session, ladder_id: int, since: int, until: int) -> bool:
    """Whether a game that no import brought counts between two times."""
    return bool(
        await tx.value(
            "SELECT 1 FROM matches WHERE ladder_id = ? AND played_at >= ? AND played_at < ?"
            " AND status = 'confirmed' AND NOT abandoned AND import_id IS NULL AND points IS NULL LIMIT 1",
            (ladder_id, since, until),
        )
    )


async def waiting(tx: Session, ladder_id: int, since: int, until: int) -> int:
    sql = (
        "SELECT count(*) FROM matches INDEXED BY matches_waiting WHERE status IN ('pending', 'disputed')"
        " AND ladder_id = ? AND played_at >= ? AND played_at < ?"
    )
    return int(await tx.value(sql, (ladder_id, since, until)))
