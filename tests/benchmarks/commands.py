"""Every command, button, form, autocomplete, web route and verb, on the real process. A few minutes, on Linux.

`python -m tests.benchmarks.commands [-v] [--regulars] [--imported] [WORD...]` takes turns between the floor, a bot
with 1,000 matches and one with 100,000, each on a loopback Discord. It times from the interaction's dispatch to its
whole answer.

With words, it runs only the visits of tests/benchmarks/visits.py whose names hold one, in their order.
Without, it ends by naming whatever no visit reached, and then exits with 1. `-v` shows each first answer.
With `--regulars`, the large ladder has the small one's 50 players, with 4,000 games each. With `--imported`,
all of a history came from one file, so that none of its past seasons was announced.
"""

import asyncio
import re
import socket
import sys
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import aiohttp

from tests.benchmarks import offered, processes, visits
from tests.benchmarks.ladders import fill, fill_as_if_played
from tests.benchmarks.timed import PAUSE, Timed
from tests.loopback.discord import Loopback

# Late in a season, when its board is at its longest.
NOW = datetime(2026, 3, 25, 12, tzinfo=UTC).timestamp()
SIZES = (1000, 50), (100_000, 50 if "--regulars" in sys.argv else 5000)
FILL = fill if "--imported" in sys.argv else fill_as_if_played


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


async def started(stack, size=None, *, pages=False):
    discord, folder = (
        await stack.enter_async_context(Loopback()),
        Path(stack.enter_context(TemporaryDirectory())),
    )
    port = free_port() if pages else 0
    if size:
        filling = partial(FILL, guild_id=discord.guilds[0], matches=size[0], players=size[1])
        await processes.provide(folder, "-".join(map(str, (FILL.__name__, *size))), NOW, filling)
        bot = processes.topseed(discord, folder, NOW, f"[web]\nport = {port}")
    else:
        bot = processes.floor(discord, folder)
    await bot.start()
    stack.push_async_callback(bot.stop)
    return Timed(
        discord, bot, size and size[0], port, await stack.enter_async_context(aiohttp.ClientSession())
    )


async def compare(visit, rounds, floor, small, large):
    for index in range(rounds):
        for server in (small, large):
            # A process that has been idle answers twice as slowly, so each is woken before it is timed.
            await floor.discord.slash(floor.guild, 1, "ping")
            await asyncio.sleep(PAUSE)
            for _ in range(3):
                await floor.slash(1, "ping", says="Pong")
            await server.discord.slash(server.guild, 1, "history")
            await asyncio.sleep(PAUSE)
            await visit(server, index)
    ping = median(floor.seconds.pop("/ping"))
    print(f"{visit.__name__}: the floor takes {1000 * ping:.2f} ms")
    for label in list(large.seconds):
        times = large.seconds.pop(label)
        few, many = median(small.seconds.pop(label)), median(times)
        print(
            f"  {label:38}{1000 * few:9.1f}{1000 * many:9.1f}{many / ping:9.1f}{many / few:9.1f}"
            f"{1000 * max(times):9.0f}",
            flush=True,
        )


async def run(chosen, *, pages):
    async with AsyncExitStack() as stack:
        servers = [await started(stack), *[await started(stack, size, pages=pages) for size in SIZES]]
        for server in servers[1:]:
            await visits.settle_in(server)
            server.seconds.clear()
            server.reached.clear()
        print(f"{'ms':40}{'1,000':>9}{'100,000':>9}{'/floor':>9}{'/1,000':>9}{'worst':>9}")
        for visit, rounds in chosen:
            await compare(visit, rounds, *servers)
            least, small, large = (server.bot.megabytes() for server in servers)
            print(
                f"  MB so far: the floor {least:.0f}, {small:.0f} and {large:.0f}, {large / least:.2f} times"
            )
        for server in servers:
            assert not re.search("Traceback|ERROR", server.bot.log), server.bot.log
    return servers[-1].reached


async def main(wanted):
    reached = set()
    for listed, pages in ((visits.IN_DISCORD, False), (visits.OUTSIDE, True)):
        named = [each for word in wanted or [""] for each in listed if word in each[0].__name__]
        if named:
            reached |= await run(dict.fromkeys(named), pages=pages)
    if wanted:
        return None if reached else f"No visit's name holds {' or '.join(wanted)}."
    if missed := offered.everything() - reached:
        return f"No visit reached: {', '.join(sorted(missed))}"
    print(f"All {len(offered.everything())} commands, autocompletes, actions and verbs were reached.")
    return None


if __name__ == "__main__":
    sys.exit(asyncio.run(main([each for each in sys.argv[1:] if not each.startswith("-")])))
