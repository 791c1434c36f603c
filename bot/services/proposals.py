"""Changes that wait for a button. They are kept in the database, so the button outlives a restart."""

import json
from typing import Any

from bot.ladder.refusal import Refusal
from bot.services.app import Actor, App
from db import proposals
from db.connection import Session

LIFETIME = 7 * 86_400


async def make(
    app: App, tx: Session, ladder_id: int, actor: Actor, kind: str, payload: dict[str, Any]
) -> int:
    return await proposals.add(tx, ladder_id, actor.id, kind, json.dumps(payload), app.now())


async def take(tx: Session, ladder_id: int, proposal_id: int, kind: str) -> tuple[int, dict[str, Any]]:
    """Use up a proposal, and return its author and contents."""
    row = await proposals.get(tx, proposal_id)
    if row is None or (row.ladder_id, row.kind) != (ladder_id, kind):
        raise Refusal("That button was used already, or is over a week old. Run the command again.")
    await proposals.remove(tx, proposal_id)
    return row.author_id, json.loads(row.payload)
