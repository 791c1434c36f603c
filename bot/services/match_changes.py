"""A moderator asks to add, edit, void or restore a match."""

from typing import NamedTuple

from bot.ladder.matches import Match, Side
from bot.ladder.refusal import Refusal
from bot.services import corrections, events, ladders, log, reports
from bot.services.amendments import MatchChange
from bot.services.app import Actor, App
from bot.services.corrections import Proposed
from bot.services.ladders import Ladder
from bot.services.reports import Group, Report
from bot.services.typed_times import typed_time
from db.connection import Session


class Edits(NamedTuple):
    """What to change; None keeps what is there."""

    standings: Group | None = None
    played: str | None = None
    event: str | None = None
    abandoned: bool | None = None
    mode: str | None = None
    target: int | None = None


async def add(app: App, actor: Actor, ladder_id: int, told: Report, reason: str) -> Proposed:
    async with app.db.write() as tx:
        ladder = await ladders.load_as_moderator(app, tx, ladder_id, actor)
        match = await reports.read_match(app, tx, actor, ladder, told)
    return await corrections.propose(
        app, actor, ladder_id, MatchChange("add", None, None, None, match), reason
    )


async def edit(app: App, actor: Actor, ladder_id: int, number: int, edits: Edits, reason: str) -> Proposed:
    """Editing a match that does not count yet also confirms it."""
    async with app.db.write() as tx:
        ladder = await ladders.load_as_moderator(app, tx, ladder_id, actor)
        row, match = await log.get(tx, ladder, number)
        edited = await _edited(app, tx, ladder, match, edits)
    if edited == match:
        raise Refusal(f"That changes nothing in match #{number}. Give new standings, a date or an event.")
    return await corrections.propose(
        app, actor, ladder_id, MatchChange("edit", number, row.status, match, edited), reason
    )


async def _edited(app: App, tx: Session, ladder: Ladder, match: Match, edits: Edits) -> Match:
    if edits.standings:
        match = match._replace(
            sides=await reports.read_group(app, tx, ladder, edits.standings), abandoned=False
        )
    elif match.abandoned and edits.abandoned is False:
        raise Refusal("Give the standings too, since an abandoned game has none.")
    if edits.abandoned:
        match = match._replace(sides=tuple(Side(side.players, 1) for side in match.sides), abandoned=True)
    if edits.played:
        match = match._replace(at=typed_time(edits.played, ladder.calendar, app.now()))
    if edits.event:
        event = None if edits.event.lower() == "none" else events.named(ladder, edits.event)
        match = events.valued(ladder, match._replace(event=event, event_value=None))
    return match._replace(mode=edits.mode or match.mode, target=edits.target or match.target)


async def void(
    app: App, actor: Actor, ladder_id: int, number: int, reason: str, *, restore: bool = False
) -> Proposed:
    async with app.db.read() as tx:
        ladder = await ladders.load_as_moderator(app, tx, ladder_id, actor)
        row, match = await log.get(tx, ladder, number, or_adjustment=True)
    if (row.status in ("voided", "cancelled")) != restore:
        raise Refusal(
            f"Match #{number} is {row.status}, so there is nothing to {'restore' if restore else 'void'}."
        )
    change = MatchChange(
        "restore" if restore else "void", number, row.status, match, match if restore else None
    )
    return await corrections.propose(app, actor, ladder_id, change, reason)
