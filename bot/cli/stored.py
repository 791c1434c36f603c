"""The verbs that use the database. All are safe while the bot runs."""

import asyncio
import sqlite3
import sys
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import typer

from bot.cli.progress import progress_bar
from bot.config import load_config
from bot.files.standings import Format, write_standings
from bot.ladder.calendar import Scope
from bot.ladder.refusal import Refusal
from bot.services import boards, checking, exporting, ladders
from bot.services.app import App, opened


def using(config: Path | None, work: Callable[[App], Awaitable[None]], *, create: bool = False) -> None:
    path = load_config(config).database.path
    if not (create or path.exists()):
        raise Refusal(f"There is no database at {path}. Start in the bot's folder, or pass --config.")

    async def run() -> None:
        async with opened(path, time.time) as app:
            await work(app)

    try:
        asyncio.run(run())
    except sqlite3.DatabaseError as error:
        raise Refusal(f"Cannot use the database {path}: {error}.") from None


async def export(app: App, guild: int, name: str | None, what: exporting.What, scope: Scope) -> None:
    await exporting.write(app, await ladders.find(app, guild, name), what, sys.stdout, scope)


async def standings(app: App, guild: int, name: str | None, scope: Scope, output: Format) -> None:
    ranking = await boards.live(app, (await ladders.find(app, guild, name)).id, scope)
    write_standings(sys.stdout, ranking.vantage, ranking.rows, output)


async def check(app: App) -> None:
    with progress_bar("Checking", None) as progress:
        checked = await checking.check(app, progress)
    faulty = [(ladder, wrong) for ladder, wrong in checked if wrong]
    for ladder, wrong in faulty:
        typer.echo(
            f"Server {ladder.guild_id}, {ladder.name}: {len(wrong):,} entries differ, from #{wrong[0]}."
        )
    if faulty:
        raise typer.Exit(1)
    typer.echo(f"Ladders checked: {len(checked):,}. All stored figures equal a fresh replay.")
