"""Deriving a ladder's figures afresh from its log."""

from collections.abc import Iterable

from bot.services.app import App, Progress
from bot.services.ledger import changes, upkeep
from db import ladders as ladder_rows
from db.matches import START


async def rebuild(app: App, ladder_ids: Iterable[int], progress: Progress | None = None) -> None:
    for ladder_id in ladder_ids:
        await changes.commit(app, ladder_id, None, _from_the_start, progress)
    await upkeep.sweep(app, app.now())


async def _from_the_start(change: changes.Change) -> None:
    await ladder_rows.touch(change.tx, change.ladder.id)
    change.replay_from(START)
