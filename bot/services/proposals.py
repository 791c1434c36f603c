"""Changes that wait for a button. They are kept in the database, so the button outlives a restart."""

import json
from typing import Any

from bot.ladder.refusal import Refusal
from bot.services import ladders
from bot.services.app import Actor, App
from db import proposals
from db.connection import Session
from db.proposals import ProposalRow

LIFETIME = 7 * 86_400


async def make(
    app: App,
    tx: Session,
    ladder_id: int,
    actor: Actor,
    kind: str,
    payload: dict[str, Any],
    reason: str | None = None,
) -> int:
    return await proposals.add(tx, ladder_id, actor.id, kind, json.dumps(payload), reason, app.now())


async def read(
    tx: Session, ladder_id: int, proposal_id: int, *kinds: str
) -> tuple[ProposalRow, dict[str, Any]]:
    row = await proposals.get(tx, proposal_id)
    if row is None or row.ladder_id != ladder_id or row.kind not in kinds:
        raise Refusal("That button was used already, or is over a week old. Run the command again.")
    return row, json.loads(row.payload)


async def update(tx: Session, proposal_id: int, payload: dict[str, Any]) -> None:
    await proposals.set_payload(tx, proposal_id, json.dumps(payload))


async def take(
    tx: Session, ladder_id: int, proposal_id: int, kind: str
) -> tuple[ProposalRow, dict[str, Any]]:
    """Use a proposal up."""
    found = await read(tx, ladder_id, proposal_id, kind)
    await proposals.remove(tx, proposal_id)
    return found


async def discard(app: App, actor: Actor, ladder_id: int, proposal_id: int) -> None:
    """For its author, and for anyone who could have proposed it."""
    async with app.db.write() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        row, _ = await read(tx, ladder_id, proposal_id, "amendment", "setting", "season")
        if row.author_id != actor.id:
            (ladder.require_moderator if row.kind == "amendment" else ladders.require_manager)(actor)
        await proposals.remove(tx, proposal_id)
