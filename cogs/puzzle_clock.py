"""What puzzles need when nobody presses anything: ending rounds, noticing outages, and grading."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from functools import partial

from bot.client import Topseed
from bot.services.play import puzzle_games, puzzle_pools
from bot.services.play.puzzle_rounds import is_interrupted
from cogs.kit.posting import for_each_ladder
from cogs.puzzle_game import show
from db.puzzles import GameRow

# A little more than the time between ticks.
_LOOK_AHEAD = 35
# Discord asks for a quick reconnection every few hours. After this long, presses are being lost.
_OUTAGE_SECONDS = 3


def watch_for_outages(client: Topseed) -> None:
    @client.event
    async def on_shard_disconnect(shard: int) -> None:
        if client.scheduler.running and not client.scheduler.get_job(f"outage {shard}"):
            _later(client, f"outage {shard}", _OUTAGE_SECONDS, partial(call_off_shard, client, shard))

    @client.event
    async def on_shard_resumed(shard: int) -> None:
        if job := client.scheduler.get_job(f"outage {shard}"):
            job.remove()


def _later(client: Topseed, name: str, seconds: int, work: Callable[[], Awaitable[None]]) -> None:
    at = datetime.now(UTC) + timedelta(seconds=seconds)
    client.scheduler.add_job(
        work, "date", run_date=at, id=name, replace_existing=True, misfire_grace_time=None
    )


async def keep_time(client: Topseed, now: int) -> None:
    """Move on the games that are due. One that falls due before the next tick gets a timer."""
    due = {}
    for row in await puzzle_games.open_games(client.app):
        if row.deadline <= now or is_interrupted(client.app, row):
            due[row.id] = row
        elif row.deadline <= now + _LOOK_AHEAD:
            _later(client, f"puzzle {row.id}", row.deadline - now, partial(_move_on, client, row))

    async def move_on(game_id: int) -> None:
        await _move_on(client, due[game_id])

    await for_each_ladder(client, due, move_on)


async def _move_on(client: Topseed, row: GameRow) -> None:
    game = await puzzle_games.catch_up(client.app, row)
    if game.row != row:
        await show(client, game)


async def call_off_shard(client: Topseed, shard: int) -> None:
    channels = {
        channel.id
        for guild in client.guilds
        if guild.shard_id == shard
        for channel in (*guild.channels, *guild.threads)
    }
    rows = [row for row in await puzzle_games.open_games(client.app) if row.channel_id in channels]
    # All first, since showing one can take as long as the outage.
    for game in [await puzzle_games.interrupt(client.app, row) for row in rows if row.state == "playing"]:
        await show(client, game)


async def regrade_due(client: Topseed, now: int) -> None:
    async def regrade(ladder_id: int) -> None:
        await puzzle_pools.regrade(client.app, ladder_id)

    # A few at a time, as midnight brings every pool at once.
    await for_each_ladder(client, (await puzzle_pools.gradings_due(client.app, now))[:4], regrade)
