"""Every command, the main buttons, the web routes and the verbs, on the real process. A few minutes, on Linux.

`python -m tests.benchmarks.commands [WORD...]` takes turns between the floor, a bot with 1,000 matches and one
with 100,000, each on a loopback Discord. It times from the interaction's dispatch to its whole answer. With
words, it runs only the visits of tests/benchmarks/visits.py whose names hold one.
"""

import asyncio
import re
import socket
import sys
from collections import defaultdict
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import aiohttp

from tests.benchmarks import processes, visits
from tests.benchmarks.ladders import fill
from tests.loopback.discord import Loopback, words

# Late in a season, when its board is at its longest.
NOW = datetime(2026, 3, 25, 12, tzinfo=UTC).timestamp()
SIZES = (1000, 50), (100_000, 5000)
# For the work that follows an answer, which is not part of the next one's time.
PAUSE = 0.005


class Timed:
    """One bot's server, which notes how long each thing takes."""

    def __init__(self, discord, bot, matches=0, port=0, http=None):
        self.discord, self.bot, self.matches, self.guild = discord, bot, matches, discord.guilds[0]
        self._site, self._http = f"http://127.0.0.1:{port}/{self.guild}/main", http
        self.seconds = defaultdict(list)

    async def slash(self, user, command, note="", /, **options):
        exchange = await self.discord.slash(self.guild, user, command, **options)
        return await self._noted(f"/{command} {note}", exchange)

    async def press(self, user, message, label, note=""):
        labels = [each["label"] for row in message["components"] for each in row["components"]]
        whole = [each for each in labels if label in each]
        assert whole, f"No {label} under: {words(message)}"
        exchange = await self.discord.press(self.guild, user, message, whole[0])
        return await self._noted(f"[{label}] {note}", exchange)

    async def get(self, label, path):
        started = perf_counter()
        async with self._http.get(self._site + path, raise_for_status=True) as response:
            await response.read()
        self.seconds[f"GET {label}"].append(perf_counter() - started)

    async def verb(self, *arguments):
        started = perf_counter()
        code, output = await self.bot.command(*map(str, arguments))
        assert code == 0, output
        self.seconds[f"topseed {arguments[0]}"].append(perf_counter() - started)
        return output

    async def _noted(self, label, exchange):
        self.seconds[label.strip()].append(exchange.seconds)
        if "-v" in sys.argv and len(self.seconds[label.strip()]) == 1:
            print("    ", label, repr(words(exchange.message or {"embeds": [], "content": ""})[:110]))
        await asyncio.sleep(PAUSE)
        return exchange.message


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
        filling = partial(fill, guild_id=discord.guilds[0], matches=size[0], players=size[1])
        await processes.provide(folder, size[0], NOW, filling)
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
            for _ in range(3):
                await floor.slash(1, "ping")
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
        print(f"{'ms':40}{'1,000':>9}{'100,000':>9}{'/floor':>9}{'/1,000':>9}{'worst':>9}")
        for visit, rounds in chosen:
            await compare(visit, rounds, *servers)
            least, small, large = (server.bot.megabytes() for server in servers)
            print(
                f"  MB so far: the floor {least:.0f}, {small:.0f} and {large:.0f}, {large / least:.2f} times"
            )
        for server in servers:
            assert not re.search("Traceback|ERROR", server.bot.log), server.bot.log


async def main(wanted):
    for listed, pages in ((visits.IN_DISCORD, False), (visits.OUTSIDE, True)):
        if chosen := [each for each in listed if not wanted or any(w in each[0].__name__ for w in wanted)]:
            await run(chosen, pages=pages)


if __name__ == "__main__":
    asyncio.run(main([each for each in sys.argv[1:] if each != "-v"]))
