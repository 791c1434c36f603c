"""Serving the demo's page until it is told to stop."""

import asyncio
import signal
import threading
import webbrowser
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import discord
import simcord
import typer

from bot.cli.progress import progress_bar
from bot.cli.rating import read_file
from bot.demo.server import RULES, simulated
from bot.files.dates import DateOrder
from bot.files.results import Results
from bot.ladder.refusal import Refusal


def run(file: Path | None, dates: DateOrder | None, port: int | None, *, browser: bool) -> None:
    results = read_file(file, RULES, dates) if file else None
    if results and not results.results:
        raise Refusal(f"{file} has no matches.")
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(_serve(results, port, browser))


async def _serve(results: Results | None, port: int | None, browser: bool) -> None:
    serving = asyncio.current_task()
    assert serving
    # Windows has no such handler, and stops on Ctrl-C alone.
    with suppress(NotImplementedError):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, serving.cancel)
    async with simulated(results) as server, AsyncExitStack() as stack:
        page = server.env.preview(server.channel, viewers=server.viewers, layout="channel", port=port)
        try:
            # Before the history, so that nobody waits for it only to hear that the port is taken.
            await stack.enter_async_context(page)
        except simcord.SetupError as error:
            if not isinstance(error.__cause__, OSError):
                raise Refusal(str(error)) from None
            raise Refusal(
                f"Port {port} is in use or not allowed. Choose another, or leave --port out."
            ) from None
        with progress_bar("Importing", 2 * len(results.results) if results else 0) as progress:
            await server.fill(progress)
        await page.refresh()
        typer.echo(f"The demo is at {page.url}\nPress Ctrl-C to end it.")
        if browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(page.url,), daemon=True).start()
        await page.wait_closed()
