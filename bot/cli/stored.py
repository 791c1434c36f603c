"""The verbs that use the database. All are safe while the bot runs."""

import asyncio
import sqlite3
import sys
import time
from collections.abc import Awaitable, Callable
from datetime import date
from pathlib import Path

import typer

from bot.cli.progress import progress_bar
from bot.cli.rating import read_file
from bot.config import load_config
from bot.files.dates import DateOrder
from bot.files.standings import Format, write_standings
from bot.files.writing import write_results
from bot.ladder.calendar import Scope
from bot.ladder.refusal import Refusal
from bot.services import boards, checking, exporting, importing, ladders, upkeep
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


async def import_file(
    app: App, file: Path, guild: int, name: str | None, dates: DateOrder | None, *, ask: bool
) -> None:
    target = await importing.target(app, guild, name)
    plan = await importing.plan(app, target, read_file(file, target.rules, dates))
    if plan.skipped:
        typer.echo(f"{plan.skipped:,} of the file's matches are on {target.name} already.")
    if not plan.new:
        typer.echo("There is nothing to add.")
        return
    first, last = (date.fromordinal(target.rules.calendar.day(plan.new[end][0].at)) for end in (0, -1))
    typer.echo(f"{len(plan.new):,} new matches from {first} to {last}.")
    typer.echo(f"{len(plan.people):,} players, {plan.known.count(None):,} of them new.")
    if ask:
        typer.confirm(f"Add them to {'' if target.ladder else 'a new ladder, '}{target.name}?", abort=True)
    with progress_bar("Importing", 2 * len(plan.new)) as progress:
        await importing.carry_out(app, plan, file.name, progress)
        await upkeep.sweep(app, app.now())
    typer.echo(f"Added {len(plan.new):,} matches to {target.name}.")


async def export(app: App, guild: int, name: str | None) -> None:
    ladder = await ladders.find(app, guild, name)
    write_results(sys.stdout, *await exporting.confirmed(app, ladder.id), ladder.calendar)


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
