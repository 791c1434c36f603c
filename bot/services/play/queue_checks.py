"""Answering a Ready check, and keeping track of its message."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.services import ladders
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.play import games, queue_turns
from bot.services.play.queue import player_of
from db import games as game_rows
from db import players, queue, ready_checks
from db.connection import Session
from db.players import PlayerRow
from db.queue import Entry
from db.ready_checks import CheckRow

_OVER = "That Ready check is over. /queue status shows whether you are in the queue."


class Check(NamedTuple):
    ladder: Ladder
    row: CheckRow
    # Empty once it has ended.
    sides: list[list[Entry]]
    people: Mapping[Player, PlayerRow]

    @property
    def entries(self) -> list[Entry]:
        return [entry for side in self.sides for entry in side]

    @property
    def channels(self) -> list[int | None]:
        """Where it may be posted, best first. Players who joined from different channels meet in the ladder's."""
        theirs = list(dict.fromkeys(entry.channel_id for entry in self.entries))
        home = self.ladder.settings.channel
        return [*([home, *theirs] if theirs[1:] else [*theirs, home]), self.ladder.settings.board_channel]


async def answer(
    app: App, actor: Actor, ladder_id: int, check_id: int, message_id: int, *, is_ready: bool
) -> Check:
    async with app.db.write() as tx:
        ladder, now = await ladders.load(app, tx, ladder_id, actor), app.now()
        check, me = await _check(tx, ladder, check_id), await player_of(tx, ladder, actor)
        if check.row.ending:
            raise Refusal(_OVER)
        if me is None or all(entry.player_id != me for entry in check.entries):
            raise Refusal("That Ready check is for other players. Get a game of your own with /queue join.")
        # A press proves that it was posted, even if a crash kept that from being noted.
        await ready_checks.set_message(tx, check_id, actor.channels[0], message_id, check.row.expires_at)
        await queue_turns.tidy(tx, ladder, now)
        if not (await _check(tx, ladder, check_id)).row.ending:
            if is_ready:
                await _note_ready(app, tx, check, me, (actor.channels[0], message_id))
            else:
                await queue_turns.call_off(tx, ladder, now, check_id, "declined", [me])
        await queue_turns.take(tx, ladder, now)
        return await _check(tx, ladder, check_id)


async def _note_ready(app: App, tx: Session, check: Check, me: int, message: tuple[int, int]) -> None:
    await ready_checks.set_ready(tx, me)
    if all(entry.is_ready or entry.player_id == me for entry in check.entries):
        sides = [[entry.player_id for entry in side] for side in check.sides]
        game_id = await games.start(app, tx, check.ladder, sides)
        await game_rows.set_message(tx, game_id, *message)
        await ready_checks.end(tx, check.row.id, "started", game_id=game_id)


async def _check(tx: Session, ladder: Ladder, check_id: int) -> Check:
    row = await ready_checks.get(tx, ladder.id, check_id)
    if row is None:
        raise Refusal(_OVER)
    seated = [entry for entry in await queue.entries(tx, ladder.id) if entry.check_id == check_id]
    numbers = sorted({entry.side or 0 for entry in seated})
    sides = [[entry for entry in seated if entry.side == side] for side in numbers]
    people = await players.by_ids(tx, [*(entry.player_id for entry in seated), *row.dropped])
    return Check(ladder, row, sides, people)


async def current(app: App, ladder_id: int, check_id: int) -> Check:
    async with app.db.read() as tx:
        return await _check(tx, await ladders.load(app, tx, ladder_id), check_id)


async def untold(app: App, ladder_id: int) -> list[int]:
    async with app.db.read() as tx:
        return [row.id for row in await ready_checks.untold(tx, ladder_id)]


async def note_posted(app: App, check: Check, channel_id: int, message_id: int, expires_at: int) -> None:
    async with app.db.write() as tx:
        await ready_checks.set_message(tx, check.row.id, channel_id, message_id, expires_at)


async def note_told(app: App, check: Check) -> None:
    async with app.db.write() as tx:
        await ready_checks.set_told(tx, check.row.id)


async def give_up(app: App, check: Check) -> None:
    """There is nowhere to post it. Left in the queue, its players would be matched again and again."""
    async with app.db.write() as tx:
        if not (check := await _check(tx, check.ladder, check.row.id)).row.ending:
            everyone = [entry.player_id for entry in check.entries]
            await queue_turns.call_off(tx, check.ladder, app.now(), check.row.id, "unsent", everyone)
