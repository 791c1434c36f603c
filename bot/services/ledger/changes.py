"""The one way to change a ladder: edit its log, and replay from the earliest point touched.

A short replay shares the edit's transaction. A long one would keep every server waiting for SQLite's one
writer, so the edit is rolled back, its figures are built beside the live ones, and it is made again in
the small transaction that switches over. An edit may therefore run several times.
"""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.services.app import Actor, App, Progress
from bot.services.aside import aside, is_long
from bot.services.ladders import Ladder, load
from bot.services.ledger import log, long_replay
from bot.services.ledger.replaying import Draft, derived, replay_before
from db import generations, history, matches
from db import players as player_rows
from db.connection import Session
from db.matches import END, Position

T = TypeVar("T")

# The most rows of history that one transaction rewrites.
SHORT_REPLAY = 5000
_ATTEMPTS = 5


@dataclass(slots=True)
class Change:
    """What an edit works with, and where it says what it touched."""

    tx: Session
    ladder: Ladder
    since: Position = END
    numbers: set[int] = field(default_factory=set)

    def touch(self, position: Position) -> None:
        """An entry began or ceased to count at this position."""
        self.numbers.add(position[1])
        self.replay_from(position)

    def replay_from(self, position: Position) -> None:
        self.since = min(self.since, position)


Edit = Callable[[Change], Awaitable[T]]


class _Built(NamedTuple):
    draft: Draft
    generation: int


class _RolledBack(Exception):
    def __init__(self, draft: Draft) -> None:
        self.draft = draft


async def commit(
    app: App, ladder_id: int, actor: Actor | None, edit: Edit[T], progress: Progress | None = None
) -> T:
    with suppress(_RolledBack):
        return await _attempt(app, ladder_id, actor, edit, None)
    async with app.rebuilding[ladder_id]:
        built = None
        try:
            for _ in range(_ATTEMPTS):
                try:
                    return await _attempt(app, ladder_id, actor, edit, built)
                except _RolledBack as too_long:
                    await _abandon(app, built)
                    async with app.db.write() as tx:
                        built = _Built(too_long.draft, await generations.start(tx, ladder_id, app.now()))
                    await _build(app, built, progress)
        finally:
            await _abandon(app, built)
    raise Refusal("The ladder kept changing while its history was replayed. Nothing was changed; try again.")


async def rehearse(app: App, ladder_id: int, actor: Actor | None, edit: Edit[object]) -> Draft:
    """What an edit would do, with nothing saved."""
    try:
        async with app.db.write() as tx:
            change = Change(tx, await load(app, tx, ladder_id, actor))
            await edit(change)
            raise _RolledBack(await _draft(app, change))
    except _RolledBack as rehearsed:
        return rehearsed.draft


async def _draft(app: App, change: Change) -> Draft:
    ladder = await load(app, change.tx, change.ladder.id)
    found = await matches.by_numbers(change.tx, ladder.id, ladder.imports, change.numbers)
    touched = dict.fromkeys(change.numbers) | {entry.number: entry for entry in log.counted(found)}
    return Draft(ladder, change.since, touched)


async def _attempt(app: App, ladder_id: int, actor: Actor | None, edit: Edit[T], built: _Built | None) -> T:
    async with app.db.write() as tx:
        change = Change(tx, await load(app, tx, ladder_id, actor))
        result = await edit(change)
        if change.since == END:
            return result
        ladder, since = await load(app, tx, ladder_id), change.since
        if built and built.draft.replays_like(await _draft(app, change)):
            is_wanted, stale_from = await generations.stale_from(tx, built.generation)
            if is_wanted:
                await generations.switch(tx, ladder_id, built.generation)
                ladder = replace(ladder, generation=built.generation)
                since = END if stale_from is None else (stale_from, 0)
        if not await _replay_if_short(tx, ladder, since):
            raise _RolledBack(await _draft(app, change))
        await generations.note_change(tx, ladder_id, change.since[0])
        return result


async def _replay_if_short(tx: Session, ladder: Ladder, since: Position) -> bool:
    rewound = await history.players_from(tx, ladder.generation, since, SHORT_REPLAY + 1)
    if len(rewound) > SHORT_REPLAY:
        return False
    entries, players, until = list[log.Entry](), list[Player](), since
    while until != END:
        found, until = await log.entries(tx, ladder, until)
        entries += found
        players += [player for entry in found for player in entry.match.players]
        if len(players) > SHORT_REPLAY:
            return False
    replay = await replay_before(tx, ladder, since, set(players))
    marks, rows = await derived(replay, entries)
    if rewound:
        await history.rewind(tx, ladder.generation, since)
    await player_rows.revise(tx, ladder.id, {*rewound, *players})
    await history.append(tx, ladder.generation, secrets.randbits(63), marks, rows)
    return True


async def _build(app: App, built: _Built, progress: Progress | None) -> None:
    is_heavy = await is_long(app, built.draft.ladder.id)
    await aside(app, is_heavy, long_replay.fill, built.draft, built.generation, progress)


async def _abandon(app: App, built: _Built | None) -> None:
    """Leave a build for the sweep, unless it went live."""
    if built:
        async with app.db.write() as tx:
            await generations.abandon(tx, built.generation)
