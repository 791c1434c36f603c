"""Which daily boards are due, and the record that keeps each from being posted twice.

Closing a day writes nothing: a day's board and its decay follow from the log and the date.
"""

import hashlib
from datetime import time
from typing import NamedTuple

from bot.services import ladders
from bot.services.app import App
from bot.services.ladders import Ladder, next_post
from bot.services.rankings import boards
from bot.services.rankings.boards import Board
from db import posts, waiting
from db.posts import PostRow

# A record this many days ahead means that the clock went back; one further off, that it had been wrong.
_CLOCK_SLIP_DAYS = 7
_QUIET_DAYS_TIP = "quiet days"


class Post(NamedTuple):
    board: Board
    day: int
    digest: str
    waiting: int
    suggests_quiet_days: bool
    # When an earlier try began, if nobody knows whether it arrived.
    tried_at: int | None


async def due(app: App, now: int) -> list[int]:
    async with app.db.read() as tx:
        return await posts.due(tx, now, now + 2 * 86_400)


async def prepare(app: App, ladder_id: int, now: int) -> Post | None:
    """Yesterday's board if it should be posted now. Days before that stay browsable, and unposted."""
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id)
        day = ladder.calendar.day(now) - 1
        last = await posts.latest(tx, ladder_id, day + _CLOCK_SLIP_DAYS)
        unconfirmed = await waiting.count(tx, ladder_id)
        was_told = await posts.was_told(tx, ladder_id, _QUIET_DAYS_TIP)
    is_time = now >= ladder.calendar.instant(day + 1, time.fromisoformat(ladder.settings.post_time))
    tried_at = last.started_at if last and (last.day, last.state) == (day, "sending") else None
    is_wanted = ladder.settings.board_channel and not ladder.settings.closed
    if is_time and is_wanted and (last is None or last.day < day or tried_at):
        board = await boards.board(app, None, ladder_id, None, day)
        rows = [
            (row.rank, row.player, round(row.points))
            for row in board.ranking.rows[: len(board.ranking.rows.positions(None))]
        ]
        digest = hashlib.blake2b(repr(rows).encode(), digest_size=16).hexdigest()
        if rows and not board.standing_in and (last is None or tried_at or last.digest != digest):
            return Post(board, day, digest, unconfirmed, not was_told and _is_stalled(board), tried_at)
    async with app.db.write() as tx:
        await posts.set_due(tx, ladder_id, next_post(ladder.settings, now))
    return None


def _is_stalled(board: Board) -> bool:
    """Whether most Masters carry full decay, as they do in a club that meets at weekends."""
    full = board.ranking.vantage.replay.decay.totals[-1]
    masters = board.ranking.rows[: len(board.ranking.rows.positions("Master"))]
    if not full or len(masters) < 2 or board.ladder.settings.decay_skips_quiet_days:
        return False
    return 2 * sum(row.decay == full for row in masters) > len(masters)


async def begin(app: App, post: Post, now: int) -> None:
    async with app.db.write() as tx:
        await posts.record(tx, post.board.ladder.id, PostRow(post.day, "sending", post.digest, now))


async def finish(app: App, post: Post, now: int) -> None:
    ladder: Ladder = post.board.ladder
    async with app.db.write() as tx:
        await posts.record(tx, ladder.id, PostRow(post.day, "sent", post.digest, now))
        await posts.set_due(tx, ladder.id, next_post(ladder.settings, now))
        if post.suggests_quiet_days:
            await posts.note_told(tx, ladder.id, _QUIET_DAYS_TIP)


async def postpone(app: App, post: Post, until: int) -> None:
    """This try certainly did not arrive."""
    async with app.db.write() as tx:
        if post.tried_at is None:
            await posts.remove(tx, post.board.ladder.id, post.day)
        await posts.set_due(tx, post.board.ladder.id, until)
