"""The verbs that use the database. All are safe while the bot runs."""

import asyncio
import sqlite3
import sys
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import click

from bot.cli import safekeeping
from bot.cli.progress import progress_bar
from bot.config import load_config
from bot.files.standings import Format, write_standings
from bot.ladder.calendar import Scope
from bot.services import ladders, rebuilding
from bot.services.app import App, opened
from bot.services.ledger import checking
from bot.services.rankings import boards
from bot.services.transfer import exporting
from db.inspection import explained, verify, verify_references


def using(config: Path | None, work: Callable[[App], Awaitable[None]], *, create: bool = False) -> None:
    loaded = load_config(config)
    path = loaded.database.path if create else safekeeping.existing(loaded)
    # Only before writing: reading is how to save what is left of a damaged file.
    if create and path.exists():
        verify(path)
    safekeeping.upgrade(loaded)

    async def run() -> None:
        async with opened(path, time.time, is_alone=True) as app:
            await work(app)

    with explained(path, sqlite3.DatabaseError):
        asyncio.run(run())


async def export(app: App, guild: int, name: str | None, what: exporting.What, scope: Scope) -> None:
    await exporting.write(app, await ladders.find(app, guild, name), what, sys.stdout, scope)


async def standings(app: App, guild: int, name: str | None, scope: Scope, output: Format) -> None:
    ranking = await boards.live(app, (await ladders.find(app, guild, name)).id, scope)
    write_standings(sys.stdout, ranking.vantage, ranking.rows, output)


async def check(app: App, *, rebuild: bool) -> None:
    with progress_bar("Checking", None) as progress:
        verify(app.db.path, "integrity_check")
        verify_references(app.db.path)
        checked = await checking.check(app, progress)
    faulty = [(ladder, wrong) for ladder, wrong in checked if wrong]
    for ladder, wrong in faulty:
        click.echo(
            f"Server {ladder.guild_id}, {ladder.name}: {len(wrong):,} entries differ, from #{wrong[0]}."
        )
    if faulty and rebuild:
        with progress_bar("Rebuilding", None) as progress:
            await rebuilding.rebuild(app, [ladder.id for ladder, _ in faulty], progress)
        click.echo(f"Ladders rebuilt from their matches: {len(faulty):,}.")
        await check(app, rebuild=False)
        return
    if faulty:
        click.echo("To replace them with what the matches give, run `topseed check --rebuild`.")
        raise click.exceptions.Exit(1)
    click.echo(f"Ladders checked: {len(checked):,}. All stored figures equal a fresh replay.")
