"""What a correction costs on a young and an old ladder, and what the longest one costs other servers."""

import asyncio
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from bot.files.results import Person
from bot.services.app import Actor, opened
from bot.services.moderation import corrections, match_changes
from bot.services.rankings import boards
from bot.services.reporting import decisions, reports
from bot.services.reporting.reports import Duel, Report
from tests.benchmarks.ladders import MATCHES_A_DAY, fill
from tests.server import Clock


def moderator(ladder):
    return Actor(ladder.guild_id, 10**9, "Mod", is_manager=True)


async def void(app, ladder, number):
    """The preview and Apply."""
    started = perf_counter()
    proposed = await match_changes.void(app, moderator(ladder), ladder.id, number, "Benchmark")
    await corrections.apply(app, moderator(ladder), ladder.id, proposed.id)
    return perf_counter() - started


async def play(app, ladder):
    started = perf_counter()
    told = Report(Duel(Person("Player 1", 2), "win", None))
    reported = await reports.report(app, Actor(ladder.guild_id, 1, "Player 0"), None, told)
    await decisions.confirm(app, moderator(ladder), ladder.id, reported.card.row.number)
    await boards.board(app, None, ladder.id, None, "live")
    return perf_counter() - started


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with opened(Path(folder) / "bench.db", Clock("2026-03-15T12:00Z")) as app:
            small, large = await fill(app, 1, 1000, 50), await fill(app, 2, 100_000, 5000)
            young, old = [], []
            for step in range(11):
                young.append(await void(app, small, 1000 - MATCHES_A_DAY - step))
                old.append(await void(app, large, 100_000 - MATCHES_A_DAY - step))
            print(
                f"Yesterday's match: {1000 * median(young):.0f} ms on 1,000, {1000 * median(old):.0f} ms on 100,000"
            )
            print(
                f"  {median(old) / median(young):.1f} times; the first, with no board cached, {1000 * old[0]:.0f} ms"
            )

            idle = [await play(app, small) for _ in range(10)]
            first, waits = asyncio.create_task(void(app, large, 1)), []
            while not first.done():
                waits.append(await play(app, small))
                await asyncio.sleep(0.2)
            print(
                f"Voiding the first of 100,000: {first.result():.1f} s. Meanwhile, on another server, a report, its"
            )
            print(
                f"  confirmation and the board: median {1000 * median(waits):.0f} ms, worst {1000 * max(waits):.0f} ms",
                end="",
            )
            print(f" ({1000 * median(idle):.0f} ms when idle)")


if __name__ == "__main__":
    asyncio.run(main())
