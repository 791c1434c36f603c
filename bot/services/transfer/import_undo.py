"""Taking a whole import back."""

from typing import NamedTuple

from bot.ladder.refusal import Refusal
from bot.services import audit, ladders, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.ledger.changes import Change, commit, rehearse
from bot.services.ledger.previews import Preview, preview
from db import imports
from db import ladders as ladder_rows
from db.imports import ImportRow
from db.matches import START


class Undoing(NamedTuple):
    ladder: Ladder
    row: ImportRow
    starts: int
    # How many of its matches a moderator has changed since.
    corrected: int
    preview: Preview


async def listed(app: App, actor: Actor | None, ladder_id: int) -> list[ImportRow]:
    """The newest first. Without an actor, for the command line."""
    if actor:
        ladders.require_manager(actor)
    async with app.db.read() as tx:
        await ladders.load(app, tx, ladder_id, actor)
        return (await imports.of_ladder(tx, ladder_id))[::-1]


async def _find(app: App, actor: Actor | None, ladder_id: int, which: int | str) -> ImportRow:
    rows = await listed(app, actor, ladder_id)
    for row in rows:
        if str(which).strip().lower() in (str(row.id), "last"):
            return row
    others = ", ".join(f"{row.id} ({row.source})" for row in rows[:10])
    raise Refusal(
        f"This ladder has no import “{which}” to undo." + (f" Its latest are: {others}." if rows else "")
    )


async def _take_back(app: App, change: Change, row: ImportRow, actor: Actor | None) -> None:
    tx, ladder = change.tx, change.ladder
    if not await imports.move(tx, row.id, "live", "dead"):
        raise Refusal("That import has been undone already.")
    # A correction may have moved a match to before the file's first.
    if (first := await imports.earliest(tx, ladder.id, row)) is not None:
        change.replay_from((first, 0))
    if starts := await imports.unset_starts(tx, ladder.id, row.id):
        change.replay_from(START)
    await ladder_rows.touch(tx, ladder.id)
    me = await roster.id_of(app, tx, ladder, actor) if actor else None
    await audit.record(tx, ladder, app.now(), me, "unimport", matches=row.matches, starts=starts)


async def propose(app: App, actor: Actor | None, ladder_id: int, which: int | str) -> Undoing:
    """`which` is an import's number, or `last`."""
    row = await _find(app, actor, ladder_id, which)
    draft = await rehearse(app, ladder_id, actor, lambda change: _take_back(app, change, row, None))
    async with app.db.read() as tx:
        starts = sum(each[0] == row.id for each in await imports.starts(tx, ladder_id))
        corrected = await imports.corrected(tx, ladder_id, row)
    return Undoing(draft.ladder, row, starts, corrected, await preview(app, draft))


async def undo(app: App, actor: Actor | None, ladder_id: int, import_id: int) -> ImportRow:
    row = await _find(app, actor, ladder_id, import_id)
    await commit(app, ladder_id, actor, lambda change: _take_back(app, change, row, actor))
    # Not left to the sweep, as the corrected file may follow at once and should not meet this one's guests.
    more = True
    while more:
        async with app.db.write() as tx:
            more = await imports.clear_some(tx, row.id, log.CHUNK)
    return row
