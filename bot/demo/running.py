"""Serving the demo's page until it is told to stop."""

import asyncio
import signal
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import click
import discord

from bot.cli.progress import progress_bar
from bot.cli.rating import read_file
from bot.demo.page import served
from bot.demo.server import RULES, simulated
from bot.files.dates import DateOrder
from bot.files.results import Results
from bot.ladder.refusal import Refusal


def run(
    file: Path | None, dates: DateOrder | None, columns: str | None, port: int | None, *, browser: bool
) -> None:
    results = read_file(file, RULES, dates, columns) if file else None
    if results and len(results.people) < 2:
        raise Refusal(f"The demo needs two players, and {file} has one.")
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(_serve(results, port, browser))


async def _serve(results: Results | None, port: int | None, browser: bool) -> None:
    serving = asyncio.current_task()
    assert serving
    # Windows has no such handler, and stops on Ctrl-C alone.
    with suppress(NotImplementedError):
        for stop in (signal.SIGINT, signal.SIGTERM):
            # Once only: make passes on a signal that we got too, and a second would cut the clean-up short.
            asyncio.get_running_loop().add_signal_handler(
                stop, lambda: serving.cancelling() or serving.cancel()
            )
    # The page comes before the history, so that nobody waits only to hear that the port is taken.
    async with simulated(results) as server, served(server, port) as page:
        site = await server.client.serve_pages("127.0.0.1", 0, None)
        with progress_bar("Importing", 2 * len(results.results) if results else 0) as progress:
            await server.fill(progress)
        # The page opens at the welcome.
        await page.show(server.channel.history()[-1])
        click.echo(f"The demo is at {page.url}")
        click.echo(f"Its public leaderboard is at {site.link(server.ladder)}\nPress Ctrl-C to end it.")
        if browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(page.url,), daemon=True).start()
        await page.wait_closed()
