"""A queue's turn: who has to leave it, which Ready checks are over, and who plays whom next."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from bot.ladder import matchmaking
from bot.ladder.formats import Format
from bot.ladder.matches import Player
from bot.ladder.matchmaking import Waiting
from bot.services import ladders
from bot.services.app import App
from bot.services.ladders import Ladder
from bot.services.play import games
from bot.services.rankings import stakes
from db import games as game_rows
from db import queue, ready_checks
from db.connection import Session
from db.ready_checks import Ending

# Far longer than any answer to a press is on its way.
_KEEP_ENDED = 3600
_RECENT_SECONDS = 86_400
_RECENT_MATCHES = 200


async def due(app: App, now: int) -> list[int]:
    async with app.db.read() as tx:
        return await queue.due(tx, now)


async def take_due(app: App, ladder_id: int) -> None:
    async with app.db.write() as tx:
        ladder, now = await ladders.load(app, tx, ladder_id), app.now()
        await take(tx, ladder, now)
        await queue.set_due(tx, ladder.id, ladder.version, await _next_due(tx, ladder, now))


async def take(tx: Session, ladder: Ladder, now: int) -> None:
    await tidy(tx, ladder, now)
    await _make_games(tx, ladder, now)
    # The next tick makes up for any message that a crash keeps from being sent.
    await queue.set_due(tx, ladder.id, ladder.version, 0)


async def tidy(tx: Session, ladder: Ladder, now: int) -> None:
    if ladder.settings.closed or ladder.settings.puzzles != "off":
        await queue.remove_players(
            tx, ladder.id, [row.player_id for row in await queue.entries(tx, ladder.id)]
        )
    # A cancelled report puts its players back in their game.
    gone = {*await queue.lapsed(tx, ladder.id, now), *await games.busy(tx, ladder)}
    await queue.remove_players(tx, ladder.id, gone)
    entries = await queue.entries(tx, ladder.id)
    for check in await ready_checks.running(tx, ladder.id):
        seated = [entry for entry in entries if entry.check_id == check.id]
        if len(seated) < Format.read(check.format).players:
            await call_off(tx, ladder, now, check.id, "broken")
        elif check.format != ladder.settings.format:
            await call_off(tx, ladder, now, check.id, "reformatted")
        elif check.expires_at <= now:
            # Nobody is late for a check that they were never shown.
            silent = [entry.player_id for entry in seated if check.message_id and not entry.is_ready]
            await call_off(tx, ladder, now, check.id, "late", silent)
    await ready_checks.forget_ended(tx, ladder.id, now - _KEEP_ENDED)


async def call_off(
    tx: Session, ladder: Ladder, now: int, check_id: int, ending: Ending, dropped: Iterable[int] = ()
) -> None:
    dropped = list(dropped)
    await ready_checks.end(tx, check_id, ending, dropped)
    await queue.remove_players(tx, ladder.id, dropped)
    # A place that ran out during the check would otherwise be lost through someone else's fault.
    await ready_checks.release(tx, ladder.id, check_id, ready_by(ladder, now))


def ready_by(ladder: Ladder, now: int) -> int:
    return now + 60 * ladder.settings.ready_minutes


async def _make_games(tx: Session, ladder: Ladder, now: int) -> None:
    shape = Format.read(ladder.settings.format)
    arrivals = await queue.arrivals(tx, ladder.id, now - matchmaking.CROWD_SECONDS)
    entries = await queue.entries(tx, ladder.id)
    free = [entry for entry in entries if entry.check_id is None]
    if len(free) < shape.players:
        return
    free = free[: matchmaking.MOST_CONSIDERED]
    replay, at = await stakes.ready(tx, ladder, [entry.player_id for entry in free], now)
    met = await _recent_opponents(tx, ladder, now)
    waiting = [Waiting(each.player_id, now - each.joined_at, frozenset(met[each.player_id])) for each in free]
    present = {entry.player_id for entry in entries} | await game_rows.in_at_least(tx, ladder.id, 1)
    patience = min(matchmaking.patience(shape, arrivals, len(present)), 30 * ladder.settings.queue_minutes)
    system = replay.tables["lifetime"].system
    for sides in await asyncio.to_thread(matchmaking.make_games, waiting, shape, system, at, patience):
        await ready_checks.add(tx, ladder.id, str(shape), ready_by(ladder, now), sides)


async def _recent_opponents(tx: Session, ladder: Ladder, now: int) -> defaultdict[Player, set[Player]]:
    since = now - max(_RECENT_SECONDS, 60 * ladder.settings.queue_minutes)
    seats = await queue.latest_seats(tx, ladder.id, since, _RECENT_MATCHES)
    return matchmaking.recent_opponents(
        {player: side for _, side, player in match} for _, match in groupby(seats, lambda seat: seat[0])
    )


async def _next_due(tx: Session, ladder: Ladder, now: int) -> int | None:
    times = [entry.expires_at for entry in await queue.entries(tx, ladder.id) if entry.check_id is None]
    is_widening = len(times) >= Format.read(ladder.settings.format).players
    if is_widening or await ready_checks.untold(tx, ladder.id):
        return now
    return min(
        times + [check.expires_at for check in await ready_checks.running(tx, ladder.id)], default=None
    )
