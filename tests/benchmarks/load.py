"""2,500 servers in one sharded process, busy across a midnight at which every board is due. On Linux.

`python -m tests.benchmarks.load [A_SECOND [SECONDS [MIDNIGHT_AFTER]]]`; by default 100 interactions a second for
300 seconds, with midnight after 30. They arrive at random, whether or not earlier ones have been answered.
"""

import asyncio
import gc
import os
import re
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter, time

from bot.services import ladders
from bot.services.season import season_endings
from db.ladders import mark_used
from tests.benchmarks import processes
from tests.benchmarks.ladders import fill
from tests.benchmarks.visits import MOD
from tests.loopback.discord import Loopback, words
from tests.loopback.payloads import User

SERVERS, SHARDS, MATCHES, PLAYERS = 2500, 3, 150, 16
MIDNIGHT = datetime(2026, 3, 20, tzinfo=UTC).timestamp()
# Discord lets one shard in every five seconds.
START_SECONDS = 20
DEADLINE, PATIENCE, REPORT_EVERY = 3, 120, 15
# In a hundred.
MIX = {
    "report": 24,
    "Confirm": 24,
    "leaderboard": 8,
    "rank": 8,
    "history": 10,
    "explain": 6,
    "season": 4,
    "queue status": 8,
    "challenge": 4,
    "help": 4,
}


async def fill_all(app, guilds):
    for seed, guild in enumerate(guilds):
        filled = await fill(app, guild, MATCHES, PLAYERS, seed)
        async with app.db.write() as tx:
            ladder = await ladders.load(app, tx, filled.id)
            await ladders.save(app, tx, ladder, replace(ladder.settings, board_channel=guild + 1))
            # As on a ladder that has been in use.
            await mark_used(tx, ladder.id)
        await season_endings.settle(app, ladder.id)


class Crowd:
    def __init__(self, discord):
        self.discord, self.random = discord, Random(1)
        self.cards, self.answered, self.unanswered = [], [], 0

    async def act(self):
        random, discord = self.random, self.discord
        (kind,), guild = random.choices([*MIX], [*MIX.values()]), random.choice(discord.guilds)
        one, other = map(User, random.sample(range(1, PLAYERS + 1), 2))
        if kind == "Confirm" and self.cards:
            guild, card = self.cards.pop(0)
            asking = discord.press(guild, MOD, card, "Confirm")
        else:
            kind = "report" if kind == "Confirm" else kind
            options = {"report": {"opponent": other, "result": "win"}, "challenge": {"player": other}}
            asking = discord.slash(guild, one, kind, **options.get(kind, {}))
        try:
            exchange = await asyncio.wait_for(asking, PATIENCE)
        except TimeoutError:
            self.unanswered += 1
            return
        if kind == "report" and "Waiting" in words(exchange.message):
            self.cards.append((guild, exchange.message))
        self.answered.append(
            (kind, exchange.acknowledged, exchange.seconds, bool(exchange.message["attachments"]))
        )

    async def arrive(self, rate, seconds):
        at = perf_counter()
        async with asyncio.TaskGroup() as group:
            for _ in range(rate * seconds):
                at += self.random.expovariate(rate)
                await asyncio.sleep(at - perf_counter())
                group.create_task(self.act())


def boards(discord):
    return [
        [post for post in discord.posts(guild) if "Leaderboard" in words(post)] for guild in discord.guilds
    ]


async def watch(discord, bot, crowd):
    print("second  answers  median ms  worst first answer ms  boards  CPU %  MB")
    started, seen, used = perf_counter(), 0, bot.cpu_seconds()
    while True:
        await asyncio.sleep(REPORT_EVERY)
        new, seen = crowd.answered[seen:] or [("", 0, 0, False)], len(crowd.answered)
        cpu, used = bot.cpu_seconds() - used, bot.cpu_seconds()
        print(
            f"{perf_counter() - started:6.0f}{len(new):9}{1000 * median(each[2] for each in new):11.0f}"
            f"{1000 * max(each[1] for each in new):23.0f}{sum(map(len, boards(discord))):8}"
            f"{100 * cpu / REPORT_EVERY:7.0f}{bot.megabytes():4.0f}",
            flush=True,
        )


async def count_requests(discord, each_second):
    """Those that count toward Discord's 50 a second, which answers to interactions do not."""
    while True:
        discord.requests.clear()
        await asyncio.sleep(1)
        each_second.append(
            sum(not re.match("/api/(interactions|webhooks)", path) for _, path in discord.requests)
        )


def summarise(discord, bot, crowd):
    kinds = defaultdict(list)
    for kind, *figures in crowd.answered:
        kinds[kind].append(figures)
    print(f"{'':14}{'count':>7}{'median ms':>11}{'99% ms':>9}{'charts':>8}")
    for kind, found in sorted(kinds.items()):
        _, seconds, charts = zip(*found, strict=True)
        print(
            f"{kind:14}{len(found):7}{1000 * median(seconds):11.0f}{1000 * quantiles(seconds, n=100)[-1]:9.0f}"
            f"{sum(charts):8}"
        )
    first, posted = [each[1] for each in crowd.answered], boards(discord)
    missed = crowd.unanswered + sum(seconds > DEADLINE for seconds in first)
    print(
        f"{len(first):,} answered; {missed} missed the deadline; the slowest first answer took {max(first):.2f} s"
    )
    print(f"Servers by boards posted: {dict(Counter(map(len, posted)))}")
    print(f"Boards without a chart: {sum(not post['attachments'] for posts in posted for post in posts)}")
    print("Logged:", dict(Counter(re.findall(r"(?:WARNING|ERROR) [\w.]+: \w+ \w+", bot.log))))
    print(f"Load average {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")


async def main(rate=100, seconds=300, midnight_after=30):
    # A collection in here would count as the bot's delay.
    gc.disable()
    async with Loopback(SERVERS, SHARDS) as discord:
        with TemporaryDirectory() as name:
            folder, crowd = Path(name), Crowd(discord)
            await processes.provide(
                folder, "servers", MIDNIGHT - 3600, lambda app: fill_all(app, discord.guilds)
            )
            # The scheduler keeps the machine's time, and has to tick just after midnight as it does in use.
            starting = START_SECONDS + -(time() + START_SECONDS + midnight_after + 0.5) % 30
            bot = processes.topseed(discord, folder, MIDNIGHT - midnight_after - starting)
            try:
                await asyncio.gather(bot.start(), asyncio.sleep(starting))
                watching = asyncio.create_task(watch(discord, bot, crowd))
                counting = asyncio.create_task(count_requests(discord, requests := [0]))
                await crowd.arrive(rate, seconds)
                watching.cancel()
                counting.cancel()
                summarise(discord, bot, crowd)
                print(f"Most other requests in one second: {max(requests)}")
            finally:
                await bot.stop()


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
