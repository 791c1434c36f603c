"""A moderator adds, links, merges, adjusts or suspends a player."""

import re

from bot.files.results import Person
from bot.files.texts import folded
from bot.ladder.figures import Figures
from bot.ladder.refusal import Refusal
from bot.services import audit, ladders, roster
from bot.services.app import Actor, App
from bot.services.moderation import corrections
from bot.services.moderation.amendments import Adjustment, Merge
from bot.services.moderation.corrections import Proposed
from bot.services.roster import Who
from db import ladders as ladder_rows
from db import merges, players, terms
from db.players import PlayerRow

# These part the sides and the players in typed standings.
_RESERVED = "@,;<>="


async def add_guest(app: App, actor: Actor, ladder_id: int, name: str) -> PlayerRow:
    name = " ".join(name.split())
    async with app.db.write() as tx:
        ladder = await ladders.load_as_moderator(app, tx, ladder_id, actor)
        if not folded(name) or any(mark in name for mark in _RESERVED):
            raise Refusal(f"A guest's name has to be visible, and can't hold any of {' '.join(_RESERVED)}")
        if re.search(r"\s(vs?\.?|beats?)\s|^#?\d+(st|nd|rd|th|[.):])?\s|\s(ff|dq)$", name, re.IGNORECASE):
            raise Refusal(
                f"In a report, part of “{name}” would be read as a place or a result. Spell it another way."
            )
        if await players.by_names(tx, ladder_id, [folded(name)]):
            raise Refusal(f"{ladder.name} already has a player called “{name}”. Add an initial, or the like.")
        (guest,) = await players.add(tx, ladder_id, [(None, name, folded(name))])
        await audit.record(
            tx, ladder, app.now(), await roster.id_of(app, tx, ladder, actor), "guest", subject=guest
        )
    return PlayerRow(guest, None, name)


async def link(app: App, actor: Actor, ladder_id: int, guest: str, member: Person) -> Proposed:
    """Anyone may ask for their own account."""
    async with app.db.write() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        if member.discord_id != actor.id:
            ladder.require_moderator(actor)
        source = await roster.find(tx, ladder, guest)
        if source.discord_id is not None:
            raise Refusal(
                f"{source.name} is a member, not a guest. A moderator can join two accounts with /player merge."
            )
        target = await roster.enrol(app, tx, ladder, member)
    return await corrections.propose(
        app, actor, ladder_id, Merge(source.id, target.id), "The guest is this member"
    )


async def merge(app: App, actor: Actor, ladder_id: int, source: Who, target: Who, reason: str) -> Proposed:
    async with app.db.write() as tx:
        ladder = await ladders.load_as_moderator(app, tx, ladder_id, actor)
        old, new = await roster.find(tx, ladder, source), await roster.enrol(app, tx, ladder, target)
    if old.id == new.id:
        raise Refusal(f"Both of those are {new.name}. Pick two different players.")
    if old.discord_id and not new.discord_id:
        old, new = new, old
    return await corrections.propose(app, actor, ladder_id, Merge(old.id, new.id), reason)


async def unmerge(app: App, actor: Actor, ladder_id: int, who: Who, reason: str) -> Proposed:
    """Undo the latest merge into a player."""
    async with app.db.read() as tx:
        ladder = await ladders.load_as_moderator(app, tx, ladder_id, actor)
        target = await roster.find(tx, ladder, who)
        source = await merges.latest_alias(tx, ladder_id, target.id)
    if source is None:
        raise Refusal(f"Nobody has been merged into {target.name}.")
    return await corrections.propose(app, actor, ladder_id, Merge(source, target.id, undo=True), reason)


async def adjust(
    app: App, actor: Actor, ladder_id: int, who: Who, points: float | None, start: float | None, reason: str
) -> Proposed:
    """The figures are on the scale that the ladder shows."""
    async with app.db.write() as tx:
        ladder = await ladders.load_as_moderator(app, tx, ladder_id, actor)
        if (points is None) == (start is None) or points == 0:
            raise Refusal("Give either points to add or take away, or a starting rating.")
        player, figures = await roster.enrol(app, tx, ladder, who), Figures(ladder.settings)
    change = Adjustment(
        player.id,
        None if points is None else points * figures.unit,
        None if start is None else figures.unscaled(start),
    )
    return await corrections.propose(app, actor, ladder_id, change, reason)


async def suspend(
    app: App, actor: Actor, ladder_id: int, who: Who, days: int, reason: str
) -> tuple[PlayerRow, int | None]:
    """No days lifts a suspension. Returns the player, and when it ends."""
    async with app.db.write() as tx:
        ladder = await ladders.load_as_moderator(app, tx, ladder_id, actor)
        player, me = await roster.enrol(app, tx, ladder, who), await roster.id_of(app, tx, ladder, actor)
        if player.id == me:
            raise Refusal("Your own suspension is for another moderator to set or lift.")
        if player.is_erased:
            raise Refusal("That record was erased, and leads to nobody. Pick the member themselves.")
        until = app.now() + days * 86_400 if days else None
        await terms.suspend(tx, ladder_id, player.id, until)
        await ladder_rows.touch(tx, ladder_id)
        await audit.record(tx, ladder, app.now(), me, "suspend", subject=player.id, reason=reason, days=days)
    return player, until
