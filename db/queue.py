"""Who is waiting for a game, and the Ready checks that some of them are in."""

import json
from collections.abc import Iterable

from db.connection import Session


async def remove_players(tx: Session, ladder_id: int, ids: Iterable[object]) -> None:
    """A Ready check that loses a player this way is called off at the queue's next turn."""
    if await tx.run(
        "DELETE FROM queue_entries WHERE ladder_id = ? AND player_id IN (SELECT value FROM json_each(?))",
        (ladder_id, json.dumps(list(ids))),
    ):
        await tx.run("UPDATE queues SET due_at = 0 WHERE ladder_id = ?", (ladder_id,))
