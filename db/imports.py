"""Batches of matches from files, and the players and starting ratings that came with them."""

from collections.abc import Iterable
from typing import NamedTuple

from db import players
from db.connection import Session


class ImportRow(NamedTuple):
    id: int
    source: str
    timezone: str | None
    first_number: int
    matches: int
    created_at: int


_ITS_NUMBERS = "ladder_id = ? AND number >= ? AND number < ?"

# Players who came with an import that is gone, and whom nothing else needs.
_UNUSED = """
SELECT id FROM imported_players i JOIN players ON id = player_id
WHERE i.ladder_id = ?1 AND import_id IS NULL
AND coalesce(start_rating, suspended_until, warning_due_at) IS NULL AND NOT returned
AND NOT EXISTS (SELECT 1 FROM seats WHERE player_id = id)
AND id NOT IN (SELECT named FROM (
    SELECT merged_into AS named FROM players WHERE ladder_id = ?1
    UNION SELECT player_id FROM leave WHERE ladder_id = ?1
    UNION SELECT player_id FROM responses WHERE ladder_id = ?1
    UNION SELECT player_id FROM imported_starts WHERE ladder_id = ?1
    UNION SELECT reporter_id FROM matches WHERE ladder_id = ?1 AND reporter_id
    UNION SELECT actor_id FROM audit WHERE ladder_id = ?1
    UNION SELECT subject_id FROM audit WHERE ladder_id = ?1
    UNION SELECT atom FROM audit, json_tree(detail) WHERE ladder_id = ?1
        AND (path IN ('$.players', '$.aliases') OR path GLOB '$.*[[]1][[]*][[]0]')
) WHERE named IS NOT NULL)
"""


async def stage(tx: Session, ladder_id: int, row: ImportRow) -> int:
    import_id: int = await tx.value(
        f"INSERT INTO imports (ladder_id, state, {', '.join(ImportRow._fields[1:])})"
        " VALUES (?, 'staged', ?, ?, ?, ?, ?) RETURNING id",
        (ladder_id, *row[1:]),
    )
    return import_id


async def of_ladder(tx: Session, ladder_id: int) -> list[ImportRow]:
    """Those that count, the oldest first."""
    rows = await tx.rows(
        f"SELECT {', '.join(ImportRow._fields)} FROM imports WHERE ladder_id = ? AND state = 'live' ORDER BY id",
        (ladder_id,),
    )
    return [ImportRow(*row) for row in rows]


async def live(tx: Session, ladder_id: int) -> list[int]:
    return [row.id for row in await of_ladder(tx, ladder_id)]


def _span(ladder_id: int, row: ImportRow) -> tuple[int, int, int]:
    return ladder_id, row.first_number, row.first_number + row.matches


async def origins(tx: Session, ladder_id: int, row: ImportRow) -> list[int]:
    sql = f"SELECT origin FROM matches WHERE {_ITS_NUMBERS} ORDER BY number"
    return await tx.column(sql, _span(ladder_id, row))


async def earliest(tx: Session, ladder_id: int, row: ImportRow) -> int | None:
    # The plus keeps SQLite from walking the whole ladder in order of time.
    sql = f"SELECT min(+played_at) FROM matches WHERE {_ITS_NUMBERS}"
    at: int | None = await tx.value(sql, _span(ladder_id, row))
    return at


async def corrected(tx: Session, ladder_id: int, row: ImportRow) -> int:
    sql = f"SELECT count(DISTINCT number) FROM audit WHERE {_ITS_NUMBERS}"
    return int(await tx.value(sql, _span(ladder_id, row)))


async def erased_tokens(tx: Session, ladder_id: int) -> set[bytes]:
    return set(await tx.column("SELECT token FROM erased WHERE ladder_id = ?", (ladder_id,)))


async def note_players(tx: Session, ladder_id: int, import_id: int, ids: Iterable[int]) -> None:
    await tx.run_many(
        "INSERT INTO imported_players VALUES (?, ?, ?)", [(ladder_id, player, import_id) for player in ids]
    )


async def starts(tx: Session, ladder_id: int) -> list[tuple[int, int, float]]:
    """The import, the player as they are now, and the rating."""
    return await tx.rows(
        "SELECT import_id, coalesce(merged_into, id), rating FROM imported_starts s"
        " JOIN players ON id = player_id WHERE s.ladder_id = ?",
        (ladder_id,),
    )


async def set_starts(tx: Session, ladder_id: int, import_id: int, ratings: dict[int, float]) -> None:
    await tx.run_many(
        f"INSERT INTO imported_starts SELECT {ladder_id:d}, {import_id:d}, id, ?2, start_rating FROM players"
        " WHERE id = ?1",
        ratings.items(),
    )
    await tx.run_many("UPDATE players SET start_rating = ?2 WHERE id = ?1", ratings.items())


async def unset_starts(tx: Session, ladder_id: int, import_id: int) -> int:
    """Put back each start that an import replaced, unless it has been set again since."""
    ours = "imported_starts s WHERE s.ladder_id = ?1 AND s.import_id = ?2"
    restored = await tx.run(
        f"UPDATE players SET start_rating = s.replaced FROM {ours} AND player_id = id AND start_rating = rating",
        (ladder_id, import_id),
    )
    # Otherwise undoing a later import would bring these back.
    await tx.run(
        f"UPDATE imported_starts AS later SET replaced = s.replaced FROM {ours} AND later.ladder_id = ?1"
        " AND later.import_id > ?2 AND later.player_id = s.player_id AND later.replaced = s.rating",
        (ladder_id, import_id),
    )
    await tx.run("DELETE FROM imported_starts WHERE ladder_id = ? AND import_id = ?", (ladder_id, import_id))
    return restored


async def _remove_unused_players(tx: Session, ladder_id: int) -> None:
    # An import that is under way may be about to seat them.
    if await tx.value("SELECT 1 FROM imports WHERE ladder_id = ? AND state = 'staged'", (ladder_id,)):
        return
    # The search for all that may need them reads the whole log.
    if not await tx.value(
        "SELECT 1 FROM imported_players WHERE ladder_id = ? AND import_id IS NULL", (ladder_id,)
    ):
        return
    revision = await players.revision(tx, ladder_id)
    # A member stays as long as another name leads to them, so this takes two rounds.
    while await tx.run(f"DELETE FROM players WHERE id IN ({_UNUSED})", (ladder_id,)):
        # Their ids may be given to others, so no waiting change may hold one.
        await tx.run("DELETE FROM proposals WHERE ladder_id = ?", (ladder_id,))
    # A cached board would miss whatever was given a revision that it has seen already.
    await tx.run(
        "UPDATE players SET revision = ? WHERE id = (SELECT id FROM players WHERE ladder_id = ? LIMIT 1)",
        (revision, ladder_id),
    )


async def move(tx: Session, import_id: int, old: str, new: str) -> bool:
    return bool(
        await tx.run("UPDATE imports SET state = ? WHERE id = ? AND state = ?", (new, import_id, old))
    )


async def unwanted(tx: Session, crashed_before: int) -> list[int]:
    return await tx.column(
        "SELECT id FROM imports WHERE state = 'dead' OR state = 'staged' AND created_at < ?",
        (crashed_before,),
    )


async def clear_some(tx: Session, import_id: int, limit: int, /) -> bool:
    """Delete part of an import that is not live. Returns whether more is left."""
    await move(tx, import_id, "staged", "dead")
    rows = await tx.rows(
        "SELECT ladder_id, first_number, matches FROM imports WHERE id = ? AND state = 'dead'", (import_id,)
    )
    if not rows:
        return False
    ladder_id, first, count = rows[0]
    kept = max(0, count - limit)
    await tx.run(
        "DELETE FROM matches WHERE ladder_id = ? AND number >= ? AND number < ?",
        (ladder_id, first + kept, first + count),
    )
    await tx.run("UPDATE imports SET matches = ? WHERE id = ?", (kept, import_id))
    if not kept:
        await tx.run("DELETE FROM imports WHERE id = ?", (import_id,))
        await _remove_unused_players(tx, ladder_id)
    return bool(kept)
