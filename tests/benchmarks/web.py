"""The public page under a crowd, which a second process sends over loopback. About a minute.

`python -m tests.benchmarks.web` prints the cached page's rate against a bare aiohttp handler that sends the
same bytes, and how long real commands take, charts and all, while the crowd hits and misses.
"""

import asyncio
import json
import re
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

MATCHES, PLAYERS = 20_000, 2000
READERS = 800
RATE_SECONDS, ROUNDS, CROWD_SECONDS = 1.5, 3, 6


async def crowd(port, seconds, *paths):
    """Bare sockets, so that the server is the slower side. `{n}` never repeats, `{player}` walks the ladder."""
    connections = [await asyncio.open_connection("127.0.0.1", int(port)) for _ in range(READERS)]
    statuses, numbers, until = Counter(), count(), time.monotonic() + float(seconds)

    async def read(incoming, outgoing):
        while time.monotonic() < until:
            n = next(numbers)
            path = paths[n % len(paths)].format(n=n, player=n // len(paths) % PLAYERS + 1)
            outgoing.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            head = await incoming.readuntil(b"\r\n\r\n")
            await incoming.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))
            statuses[head[9:12].decode()] += 1
        outgoing.close()

    await asyncio.gather(*(read(*connection) for connection in connections))
    print(json.dumps(statuses))


async def send(port, seconds, *paths):
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", __spec__.name, str(port), str(seconds), *paths, stdout=asyncio.subprocess.PIPE
    )
    return json.loads((await process.communicate())[0])


async def rates(site, port, home):
    from aiohttp import web

    await send(port, 0.2, home)
    body = max((reply.body for reply in site.cache.ready.values()), key=len)

    async def bare(_):
        return web.Response(body=body, content_type="text/html")

    runner = web.ServerRunner(web.Server(bare, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    found = {runner.addresses[0][1]: [], port: []}
    for _ in range(ROUNDS):
        for target, results in found.items():
            results.append((await send(target, RATE_SECONDS, home))["200"] / RATE_SECONDS)
    await runner.cleanup()
    floor, ours = map(median, found.values())
    print(f"{len(body):,} bytes: bare {floor:,.0f}/s, cached {ours:,.0f}/s, ratio {ours / floor:.2f}")


async def latency(server, label, sending, players):
    """Until the whole reply is there. Each /rank is another player's, so its chart is drawn afresh."""
    sending, times, queue = asyncio.create_task(sending), [], 0
    while not sending.done():
        start = time.perf_counter()
        reply = await server.run(server.alice, "rank", name=f"Player {next(players) % PLAYERS}")
        times.append(1000 * (time.perf_counter() - start))
        assert reply.response.embeds[0].image.url
        await asyncio.sleep(0.05)
        queue = max(queue, len(server.client.studio._drawing))
    print(
        f"/rank, {label}: median {median(times):.0f} ms, worst {max(times):.0f} ms of {len(times)}; "
        f"the crowd's charts queued: {queue}; its answers: {sending.result()}"
    )


async def main():
    # Here, so that the crowd's process starts quickly.
    from bot.charts.studio import Studio
    from tests.benchmarks.ladders import fill
    from tests.server import Server

    with TemporaryDirectory() as folder:
        server = Server(Path(folder, "topseed.db"))
        server.client.studio = Studio()
        await server.start()
        try:
            await fill(server.app, server.guild.id, MATCHES, PLAYERS)
            await server.set(public="on")
            await server.run(server.alice, "leaderboard")
            site = await server.client.serve_pages("127.0.0.1", 0, None)
            port, home, players = site.address.rpartition(":")[2], f"/{server.guild.id}/main", count()
            print(f"{MATCHES:,} matches, {PLAYERS:,} players, {READERS} connections")
            await rates(site, port, home)
            await latency(server, "no crowd", asyncio.sleep(2), players)
            for label, paths in {
                "hits": [home],
                "made-up searches": [home + "?q={n}"],
                "every player's chart": [home + "/players/{player}.png"],
            }.items():
                await latency(server, label, send(port, CROWD_SECONDS, *paths), players)
        finally:
            await server.stop()


if __name__ == "__main__":
    asyncio.run(crowd(*sys.argv[1:]) if sys.argv[1:] else main())
