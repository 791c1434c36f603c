"""Named events, each with the value that it gives a match."""

from collections.abc import Collection

from bot.files.texts import folded
from bot.ladder.matches import Match
from bot.ladder.refusal import Refusal
from bot.ladder.settings import Settings
from bot.services import audit, ladders, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from db import ladders as ladder_rows

# As many as Discord's autocomplete can show.
MAX_EVENTS = 25
MOST_VALUE = 32


def _known(ladder: Ladder, name: str) -> str | None:
    return next((event for event in ladder.events if folded(event) == folded(name)), None)


def named(ladder: Ladder, name: str) -> str:
    if event := _known(ladder, name):
        return event
    known = (
        f"It has: {', '.join(ladder.events)}."
        if ladder.events
        else "A manager can add it with /ladder events."
    )
    raise Refusal(f"{ladder.name} has no event called “{name}”. {known}")


def valued(ladder: Ladder, match: Match) -> Match:
    """The match with the value that holds now, which it keeps whatever is changed later."""
    if match.event_value is not None:
        return match
    event = _known(ladder, match.event) if match.event else None
    return match._replace(event_value=ladder.events[event] if event else ladder.settings.event_value)


def advice(settings: Settings, values: Collection[float | None]) -> str | None:
    """What keeps events of these values from counting for more than other games, and how a manager changes that."""
    halve = f"/ladder set event_value {MOST_VALUE // 2}"
    has_room = settings.event_value < MOST_VALUE
    if settings.system != "elo":
        then = "" if has_room else f", then {halve} so that other new games are worth less"
        return (
            "Events count like any other game here, as only Elo ratings use their value. "
            f"To make them count for more, use /ladder set system elo{then}."
        )
    if has_room or MOST_VALUE not in values:
        return None
    return (
        f"Other games are worth {MOST_VALUE} here, which is the most, so no event counts for more. "
        f"To make new ones worth less, use {halve}."
    )


async def define(app: App, actor: Actor, ladder_id: int, name: str, value: float | None) -> Ladder:
    """Add or change an event, or without a value remove it."""
    ladders.require_manager(actor)
    async with app.db.write() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        name = named(ladder, name) if value is None else _known(ladder, name) or " ".join(name.split())
        if not folded(name):
            raise Refusal("An event needs a name that can be seen.")
        if name not in ladder.events and len(ladder.events) >= MAX_EVENTS:
            raise Refusal(f"A ladder can have at most {MAX_EVENTS} events. Remove one first.")
        await ladder_rows.set_event(tx, ladder_id, name, value)
        await audit.record(
            tx, ladder, app.now(), await roster.id_of(app, tx, ladder, actor), "event", name=name, value=value
        )
        return await ladders.load(app, tx, ladder_id)
