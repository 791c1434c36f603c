"""A moderator asks to add, edit, void or restore a match."""

from typing import NamedTuple

from bot.ladder import typed_results
from bot.ladder.matches import Match, Side, places_from
from bot.ladder.refusal import Refusal
from bot.services import ladders, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.managing import events
from bot.services.moderation import corrections
from bot.services.moderation.amendments import MatchChange
from bot.services.moderation.corrections import Proposed
from bot.services.reporting import reports
from bot.services.reporting.reports import Group, Report
from bot.services.roster import Who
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
    # These spare typing the standings again. The winner is any player of that side.
    winner: Who | int | None = None
    score: str | None = None
    leaving: Who | None = None
    joining: Who | None = None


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
        raise Refusal(
            f"That changes nothing in match #{number}. Give another winner, score, standings, date or event."
        )
    return await corrections.propose(
        app, actor, ladder_id, MatchChange("edit", number, row.status, match, edited), reason
    )


async def _edited(app: App, tx: Session, ladder: Ladder, match: Match, edits: Edits) -> Match:
    if edits.standings and any((edits.winner, edits.score, edits.leaving, edits.joining)):
        raise Refusal("The standings say who played and who won. Give either them or the other options.")
    if edits.leaving or edits.joining:
        match = await _substituted(app, tx, ladder, match, edits)
    if edits.winner or edits.score:
        match = match._replace(sides=await _ruled(tx, ladder, match, edits), abandoned=False)
    elif edits.standings:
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


async def _player_in(tx: Session, ladder: Ladder, match: Match, who: Who | int) -> int:
    player = await roster.find(tx, ladder, who)
    if player.id not in match.players:
        raise Refusal(f"{player.name} did not play in that match. Pick one of its players.")
    return player.id


async def _substituted(app: App, tx: Session, ladder: Ladder, match: Match, edits: Edits) -> Match:
    if not (edits.leaving and edits.joining):
        raise Refusal("To replace a player, give both leaving and joining.")
    old = await _player_in(tx, ladder, match, edits.leaving)
    new = await roster.enrol(app, tx, ladder, edits.joining)
    if new.id in match.players:
        raise Refusal(f"{new.name} is in that match already. To change the teams, give the standings.")
    sides = (
        side._replace(players=tuple(new.id if player == old else player for player in side.players))
        for side in match.sides
    )
    return match._replace(sides=tuple(sides))


async def _ruled(tx: Session, ladder: Ladder, match: Match, edits: Edits) -> tuple[Side, ...]:
    """The same two sides with another result. Unless a score is given, the old one goes with the places."""
    if match.sides[2:]:
        raise Refusal("That match has more than two sides. Give its standings instead.")
    if len(match.players) == 2 and match.sides[0].frags:
        raise Refusal("That match counts kills. Give its standings instead, like @A 10/4, @B 4/10.")
    first, second = sorted(match.sides, key=lambda side: side.place)
    scores, places, order = (first.score, second.score), [1, 2], ladder.settings.score_order
    if edits.winner and await _player_in(tx, ladder, match, edits.winner) in second.players:
        first, second = second, first
    elif first.place < second.place and not edits.score:
        return match.sides
    if edits.score:
        scores = typed = typed_results.pair(edits.score, "both sides' scores")
        if not edits.winner:
            places = places_from(typed, order)
        elif places_from(typed, order) == [2, 1]:
            raise Refusal(f"Type the winner's score first. The {order}er score wins on this ladder.")
    sides = (
        side._replace(place=place, score=score, forfeit=False)
        for side, place, score in zip((first, second), places, scores, strict=True)
    )
    return reports.with_kills(ladder, tuple(sorted(sides, key=lambda side: side.place)))


async def void(
    app: App, actor: Actor, ladder_id: int, number: int, reason: str, *, restore: bool = False
) -> Proposed:
    async with app.db.read() as tx:
        ladder = await ladders.load_as_moderator(app, tx, ladder_id, actor)
        row, match = await log.get(tx, ladder, number, or_adjustment=True)
    if (row.status in ("voided", "cancelled")) != restore:
        instead = "" if restore else " To make it count, use /match restore."
        raise Refusal(
            f"#{number} is {row.status}, so there is nothing to {'restore' if restore else 'void'}.{instead}"
        )
    change = MatchChange(
        "restore" if restore else "void", number, row.status, match, match if restore else None
    )
    return (await corrections.propose(app, actor, ladder_id, change, reason))._replace(points=row.points)
