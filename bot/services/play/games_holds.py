"""The days on which a match in progress holds its players' decay off."""

from bot.services.ladders import Ladder
from bot.services.ledger import log
from db import games, terms
from db import ladders as ladder_rows
from db.connection import Session
from db.games import GameRow


async def _ends_at(tx: Session, ladder: Ladder, row: GameRow) -> int | None:
    """None for a game that came to nothing, which holds nothing off."""
    if row.number is None:
        return row.expires_at if row.state == "playing" else None
    reported, match = await log.get(tx, ladder, row.number)
    return None if match.abandoned or reported.status == "voided" else match.at


async def store(tx: Session, ladder: Ladder, row: GameRow) -> int | None:
    """Make a game's holds follow its state. Returns the first day that changed, if any did."""
    day, ends_at, spans = ladder.calendar.day, await _ends_at(tx, ladder, row), []
    if ends_at is not None:
        # The day on which it ends is not idle anyway, so an evening's games store nothing.
        last = min(day(row.started_at) + row.hold_days, day(ends_at)) - 1
        seats = await games.seats(tx, row.id, as_seated=True)
        spans = [(seat.player_id, day(seat.joined_at), last) for seat in seats if day(seat.joined_at) <= last]
    before, after = (
        {(player, each) for player, first, last in held for each in range(first, last + 1)}
        for held in (await terms.set_holds(tx, ladder.id, row.id, spans), spans)
    )
    if before == after:
        return None
    await ladder_rows.touch(tx, ladder.id)
    return min(each for _, each in before ^ after)
