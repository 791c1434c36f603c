"""Changes that were previewed and wait for their button."""

from typing import NamedTuple

from db.connection import Session


class ProposalRow(NamedTuple):
    id: int
    ladder_id: int
    author_id: int
    kind: str
    payload: str
    reason: str | None


async def add(
    tx: Session, ladder_id: int, author_id: int, kind: str, payload: str, reason: str | None, now: int
) -> int:
    proposal_id: int = await tx.value(
        "INSERT INTO proposals (ladder_id, author_id, kind, payload, reason, created_at)"
        " VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
        (ladder_id, author_id, kind, payload, reason, now),
    )
    return proposal_id


async def get(tx: Session, proposal_id: int) -> ProposalRow | None:
    rows = await tx.rows(
        f"SELECT {', '.join(ProposalRow._fields)} FROM proposals WHERE id = ?", (proposal_id,)
    )
    return ProposalRow(*rows[0]) if rows else None


async def remove(tx: Session, proposal_id: int) -> None:
    await tx.run("DELETE FROM proposals WHERE id = ?", (proposal_id,))


async def expire(tx: Session, before: int) -> None:
    await tx.run("DELETE FROM proposals WHERE created_at < ?", (before,))


async def set_payload(tx: Session, proposal_id: int, payload: str) -> None:
    await tx.run("UPDATE proposals SET payload = ? WHERE id = ?", (payload, proposal_id))
