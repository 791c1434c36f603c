"""Joining and leaving a ladder's queue, and seeing who is in it."""

from typing import NamedTuple

from bot.ladder.formats import Format
from bot.ladder.refusal import Refusal
from bot.services import ladders, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.play import games, queue_turns
from db import players, queue
from db.connection import Session
from db.queue import Entry, PanelRow

MAX_QUEUE = 1000
# Each costs a request whenever the queue changes.
MAX_PANELS = 3
_NAMES_SHOWN = 24


class Status(NamedTuple):
    ladder: Ladder
    waiting: int
    # Of those who have waited longest.
    names: list[str]
    in_checks: int
    # The asker's own entry, and its place among those who wait.
    mine: Entry | None = None
    place: int | None = None

    @property
    def missing(self) -> int:
        return max(0, Format.read(self.ladder.settings.format).players - self.waiting)


async def join(app: App, actor: Actor, which: int | str | None) -> tuple[Status, bool]:
    """The ladder is given by a button's id or a command's name. Also returns whether they are new in it."""
    async with app.db.write() as tx:
        if isinstance(which, int):
            ladder = await ladders.load(app, tx, which, actor)
        else:
            ladder = await ladders.find_or_start(app, tx, actor, which)
        me, now = await roster.id_of(app, tx, ladder, actor), app.now()
        await games.require_free(app, tx, ladder, [me])
        await queue_turns.tidy(tx, ladder, now)
        queued = {entry.player_id for entry in await queue.entries(tx, ladder.id)}
        if me not in queued and len(queued) >= MAX_QUEUE:
            raise Refusal(f"The queue is full, with {MAX_QUEUE:,} players. Try again in a minute.")
        until = now + 60 * ladder.settings.queue_minutes
        await queue.add(tx, ladder.id, Entry(me, next(iter(actor.channels), None), now, until))
        await queue_turns.take(tx, ladder, now)
        return await _status(tx, ladder, me), me not in queued


async def leave(app: App, actor: Actor, ladder_id: int) -> Ladder:
    """Leaving during a Ready check declines it."""
    async with app.db.write() as tx:
        ladder, now = await ladders.load(app, tx, ladder_id, actor), app.now()
        await queue_turns.tidy(tx, ladder, now)
        mine = (await _status(tx, ladder, await player_of(tx, ladder, actor))).mine
        if mine is None:
            raise Refusal(f"You are not in the queue of {ladder.name}.")
        if mine.check_id:
            await queue_turns.call_off(tx, ladder, now, mine.check_id, "declined", [mine.player_id])
        await queue.remove_players(tx, ladder.id, [mine.player_id])
        await queue_turns.take(tx, ladder, now)
    return ladder


async def status(app: App, actor: Actor, ladder_id: int) -> Status:
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        return await _status(tx, ladder, await player_of(tx, ladder, actor), app.now())


async def player_of(tx: Session, ladder: Ladder, actor: Actor) -> int | None:
    row = await players.by_discord_id(tx, ladder.id, actor.id)
    return row.id if row else None


async def _status(tx: Session, ladder: Ladder, me: int | None, now: int | None = None) -> Status:
    """Given the time, it leaves out those whom the next turn will remove."""
    gone = set(await queue.lapsed(tx, ladder.id, now) if now else ())
    entries = [] if ladder.settings.closed else await queue.entries(tx, ladder.id)
    entries = [entry for entry in entries if entry.player_id not in gone]
    free = [entry.player_id for entry in entries if entry.check_id is None]
    people = await players.by_ids(tx, free[:_NAMES_SHOWN])
    return Status(
        ladder,
        len(free),
        [people[player].name for player in free[:_NAMES_SHOWN]],
        len(entries) - len(free),
        next((entry for entry in entries if entry.player_id == me), None),
        free.index(me) + 1 if me in free else None,
    )


async def for_new_panel(app: App, actor: Actor, name: str | None) -> Status:
    async with app.db.write() as tx:
        ladder = await ladders.find_or_start(app, tx, actor, name)
        ladder.require_moderator(actor)
        await queue_turns.take(tx, ladder, app.now())
        return await _status(tx, ladder, None)


async def panels(app: App, ladder_id: int) -> tuple[Status, list[PanelRow]]:
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id)
        return await _status(tx, ladder, None, app.now()), await queue.panels(tx, ladder_id)


async def save_panel(app: App, ladder_id: int, channel_id: int, message_id: int, shown: str) -> None:
    async with app.db.write() as tx:
        await queue.save_panel(tx, ladder_id, PanelRow(channel_id, message_id, shown))


async def forget_panel(app: App, ladder_id: int, panel: PanelRow) -> None:
    async with app.db.write() as tx:
        await queue.remove_panel(tx, ladder_id, panel.message_id)


async def try_again_soon(app: App, ladder_id: int) -> None:
    async with app.db.write() as tx:
        await queue.wake(tx, ladder_id)
