"""Who did what, when and why. It refers to players by id and holds no name, so that a name can be erased."""

from typing import NamedTuple

from db.connection import Parameters, Session


class AuditRow(NamedTuple):
    id: int
    at: int
    # None for the bot itself and the command line.
    actor_id: int | None
    action: str
    number: int | None
    subject_id: int | None
    detail: str
    reason: str | None


async def _where(tx: Session, condition: str, parameters: Parameters) -> list[AuditRow]:
    rows = await tx.rows(f"SELECT {', '.join(AuditRow._fields)} FROM audit WHERE {condition}", parameters)
    return [AuditRow(*row) for row in rows]


async def add(tx: Session, ladder_id: int, row: AuditRow, *, mirrored: bool) -> None:
    await tx.run(
        f"INSERT INTO audit (ladder_id, unsent, {', '.join(AuditRow._fields[1:])}) VALUES (?, ?{', ?' * len(row[1:])})",
        (ladder_id, mirrored, *row[1:]),
    )


async def page(
    tx: Session, ladder_id: int, number: int | None, player_id: int | None, skip: int, limit: int
) -> list[AuditRow]:
    """The newest first: all of them, or those of one match or one player."""
    condition = "ladder_id = :ladder"
    if number is not None:
        condition += " AND number = :number"
    if player_id is not None:
        # A moderator has made most entries, so only as many are taken as can be on the page.
        most = skip + limit if number is None and limit >= 0 else -1
        condition = (
            f"+{condition} AND id IN (SELECT * FROM"
            f" (SELECT id FROM audit WHERE actor_id = :player ORDER BY id DESC LIMIT {most:d})"
            " UNION ALL SELECT id FROM audit WHERE subject_id = :player UNION ALL SELECT id FROM seats s"
            " CROSS JOIN audit a ON (a.ladder_id, a.number) = (s.ladder_id, s.number) WHERE player_id = :player)"
        )
    parameters = {"ladder": ladder_id, "number": number, "player": player_id, "skip": skip, "limit": limit}
    return await _where(tx, f"{condition} ORDER BY id DESC LIMIT :limit OFFSET :skip", parameters)


async def count_by(tx: Session, actor_id: int) -> int:
    return int(await tx.value("SELECT count(*) FROM audit WHERE actor_id = ?", (actor_id,)))


async def edits(tx: Session, ladder_id: int) -> list[AuditRow]:
    """The newest first."""
    return await _where(tx, "ladder_id = ? AND action = 'edit' ORDER BY id DESC", (ladder_id,))


async def next_edit(tx: Session, ladder_id: int, number: int, after_id: int) -> AuditRow | None:
    condition = "ladder_id = ? AND number = ? AND id > ? AND action = 'edit' ORDER BY id LIMIT 1"
    return next(iter(await _where(tx, condition, (ladder_id, number, after_id))), None)


async def last_merge(tx: Session, ladder_id: int, source_id: int) -> AuditRow:
    condition = "+ladder_id = ? AND subject_id = ? AND action = 'merge' ORDER BY id DESC LIMIT 1"
    return (await _where(tx, condition, (ladder_id, source_id)))[0]


async def ladders_with_unsent(tx: Session) -> list[int]:
    return await tx.column("SELECT DISTINCT ladder_id FROM audit INDEXED BY audit_unsent WHERE unsent")


async def take_unsent(tx: Session, ladder_id: int, limit: int) -> list[AuditRow]:
    rows = await _where(
        tx,
        "id IN (SELECT id FROM audit INDEXED BY audit_unsent WHERE unsent AND ladder_id = ? ORDER BY id LIMIT ?)"
        " ORDER BY id",
        (ladder_id, limit),
    )
    await mark_unsent(tx, rows, unsent=False)
    return rows


async def mark_unsent(tx: Session, rows: list[AuditRow], *, unsent: bool) -> None:
    await tx.run_many("UPDATE audit SET unsent = ? WHERE id = ?", [(unsent, row.id) for row in rows])
