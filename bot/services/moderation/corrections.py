"""Previewing an amendment, and applying it. Nobody can apply one to their own gain alone."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.files.results import Person
from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.services import ladders, proposals, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.ledger.changes import Change, commit, rehearse
from bot.services.ledger.previews import Preview, preview
from bot.services.moderation import amendments
from bot.services.moderation.amendments import Amendment, Merge, Signed
from db import players
from db.players import PlayerRow

_KIND = "amendment"


class Proposed(NamedTuple):
    ladder: Ladder
    id: int
    amendment: Amendment
    reason: str
    people: dict[Player, PlayerRow]
    preview: Preview
    # Whether it takes someone other than its author to apply it.
    needs_another: bool
    # Of the adjustment that it would void or restore.
    points: float | None = None
    # The matches that a merge would void.
    voids: Sequence[int] = ()


class Applied(NamedTuple):
    ladder: Ladder
    amendment: Amendment
    numbers: list[int]


async def propose(app: App, actor: Actor, ladder_id: int, amendment: Amendment, reason: str) -> Proposed:
    """The caller has checked that this person may ask for it."""
    async with app.db.write() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        me = await roster.enrol(app, tx, ladder, Person(actor.name, actor.id))
        people = await players.by_ids(tx, amendment.concerns())
        clashes = await amendment.clashes(tx, ladder) if isinstance(amendment, Merge) else []
    moves = await _preview(app, ladder_id, amendment, Signed(app.now(), me.id, reason))
    needs_another = not ladder.is_moderator(actor) or _gains(ladder, amendment, moves, me.id)
    payload = {
        "amendment": amendments.to_json(amendment),
        "by": me.id,
        "by_moderator": ladder.is_moderator(actor),
        "agreed": [],
    }
    async with app.db.write() as tx:
        proposal = await proposals.make(app, tx, ladder_id, actor, _KIND, payload, reason)
    voids = sorted(row.number for row in clashes)
    return Proposed(ladder, proposal, amendment, reason, people, moves, needs_another, voids=voids)


async def _preview(app: App, ladder_id: int, amendment: Amendment, signed: Signed) -> Preview:
    draft = await rehearse(app, ladder_id, None, lambda change: amendment.make(change, signed))
    return await preview(app, draft, about=signed.moderator)


def _gains(ladder: Ladder, amendment: Amendment, moves: Preview, player: int) -> bool:
    if player not in amendment.concerns():
        return False
    # Even a loss is a gain if it undoes decay, or has enough kills.
    own = [board.own for board in moves.values() if board.own]
    start = ladder.rules.starts.get(player, ladder.rules.system().start)
    rises = any(
        move.after.points > (move.before.points if move.before else start) for move in own if move.after
    )
    return rises or not amendment.is_against(player)


async def apply(app: App, actor: Actor, ladder_id: int, proposal_id: int) -> Applied | None:
    """None if this only added one side's agreement.

    The amendment is made to the log as it is now, so matches confirmed since the preview are rated on top
    of it. If the match itself has changed since, it is refused.
    """
    async with app.db.write() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        row, payload = await proposals.read(tx, ladder_id, proposal_id, _KIND)
        amendment, reason = amendments.from_json(payload["amendment"]), row.reason or ""
        me = await roster.enrol(app, tx, ladder, Person(actor.name, actor.id))
        sides = (
            amendment.other_sides(payload["by"])
            if payload["by_moderator"] and payload["by"] in amendment.concerns()
            else []
        )
        is_other_side = any(me.id in side for side in sides)
        if is_other_side:
            payload["agreed"].append(me.id)
            await proposals.update(tx, proposal_id, payload)
        else:
            ladder.require_moderator(actor)

    signer = payload["by"] if sides and all({*side} & {*payload["agreed"]} for side in sides) else None
    if signer is None and ladder.is_moderator(actor):
        signed = Signed(app.now(), me.id, reason)
        if me.id not in amendment.concerns() or not _gains(
            ladder, amendment, await _preview(app, ladder_id, amendment, signed), me.id
        ):
            signer = me.id
    if signer is None:
        if is_other_side:
            return None
        raise Refusal("This could be to your own gain, so someone else has to apply it.")

    agreed = tuple(dict.fromkeys(payload["agreed"])) if signer != me.id else ()

    async def edit(change: Change) -> list[int]:
        await proposals.take(change.tx, ladder_id, proposal_id, _KIND)
        return await amendment.make(change, Signed(app.now(), signer, reason, agreed))

    return Applied(ladder, amendment, await commit(app, ladder_id, actor, edit))
