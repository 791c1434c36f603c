"""The record of every decision, correction and setting."""

import json
from typing import Any, Literal, NamedTuple

from bot.ladder.matches import Player
from bot.services.ladders import Ladder
from bot.services.ledger import log
from db import audit, matches, players
from db.audit import AuditRow
from db.connection import Session
from db.players import PlayerRow

Action = Literal[
    "create", "set", "role", "season", "event", "import", "unimport", "puzzles",
    "confirm", "cancel", "dispute", "add", "edit", "void", "restore", "adjust",
    "guest", "merge", "unmerge", "start", "suspend", "away", "forget", "return",
    "call-off", "substitute",
]  # fmt: skip


class Trail(NamedTuple):
    """Entries, with all that is needed to put them in words."""

    ladder: Ladder
    rows: list[AuditRow]
    people: dict[Player, PlayerRow]
    # By a row's id: the match or adjustment that it is about, as that was then.
    entries: dict[int, log.Entry]


async def record(
    tx: Session,
    ladder: Ladder,
    now: int,
    actor: int | None,
    action: Action,
    *,
    number: int | None = None,
    subject: int | None = None,
    reason: str | None = None,
    **detail: object,
) -> None:
    """Details are JSON. Players in them go under `players`, or in the matches `before` and `after`."""
    row = AuditRow(0, now, actor, action, number, subject, json.dumps(detail), reason)
    is_mirrored = ladder.settings.audit_channel is not None and not ladder.settings.closed
    await audit.add(tx, ladder.id, row, mirrored=is_mirrored)


def details(row: AuditRow) -> dict[str, Any]:
    detail: dict[str, Any] = json.loads(row.detail)
    return detail | {key: log.match_from_json(detail[key]) for key in ("before", "after") if detail.get(key)}


async def _as_it_was(tx: Session, ladder: Ladder, row: AuditRow, entry: log.Entry) -> log.Entry:
    """Or a dispute would seem to be of the result that a moderator gave later."""
    edit = await audit.next_edit(tx, ladder.id, entry.number, row.id)
    return entry._replace(match=details(edit)["before"]) if edit else entry


async def trail(tx: Session, ladder: Ladder, rows: list[AuditRow]) -> Trail:
    stored = await matches.by_numbers(
        tx, ladder.id, ladder.imports, {row.number for row in rows if row.number}
    )
    current = {
        row.number: log.Entry(row.number, log.match_of(row, seats), row.points) for row, seats in stored
    }
    found = {
        row.id: await _as_it_was(tx, ladder, row, current[row.number])
        for row in rows
        if row.number in current
    }
    ids: list[Player] = [player for entry in found.values() for player in entry.match.players]
    for row in rows:
        detail = details(row)
        ids += [row.actor_id, row.subject_id, *detail.get("players", ())]
        ids += [player for key in ("before", "after") if detail.get(key) for player in detail[key].players]
    return Trail(ladder, rows, await players.by_ids(tx, set(ids)), found)
