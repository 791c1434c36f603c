"""The verbs that treat the database as a file: claiming, upgrading, backing up and restoring it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

from bot.config import Config, load_config
from bot.ladder.refusal import Refusal
from db import backups, schema
from db import restore as restoring
from db.inspection import side_file, verify, version_of


def existing(config: Config) -> Path:
    if not (path := config.database.path).exists():
        raise Refusal(f"There is no database at {path}. Start in the bot's folder, or pass --config.")
    return path


@contextmanager
def claimed(config: Config) -> Iterator[None]:
    """For as long as the bot runs."""
    path = config.database.path
    # Backups of an empty database would in time push out the real ones.
    if not (path.exists() and path.stat().st_size) and (found := config.copies.listed()):
        raise Refusal(
            f"{path} is missing or empty, but has backups. Run `topseed restore {found[-1].file}`,"
            f" or move them out of {config.copies.folder} to start afresh."
        )
    with schema.claimed(config.copies, "Stop it, or give this one its own [database] path.") as before:
        _tell_of_upgrade(before)
        yield


def upgrade(config: Config) -> None:
    _tell_of_upgrade(schema.migrate(config.database.path, config.copies))


def _tell_of_upgrade(before: Path | None) -> None:
    if before:
        click.echo(f"Upgraded the database. It is kept as it was in {before}", err=True)


def backup(config_file: Path | None, to: Path | None) -> None:
    config = load_config(config_file)
    path, copies = existing(config), config.copies
    if not version_of(path, len(schema.migrations())):
        raise Refusal(f"{path} is empty, so there is nothing to back up.")
    verify(path)
    if to is None or to.is_dir():
        to = replace(copies, folder=to or copies.folder).make("manual", time.time())
    elif str(to.resolve()).startswith(str(side_file(path, ""))):
        raise Refusal(f"Names that begin with {path.name}- are the database's own. Choose another.")
    else:
        backups.copy(path, to)
    click.echo(to)


def restore(config_file: Path | None, file: Path) -> None:
    # Here, so that `backup` does not pay for them.
    import asyncio

    from bot.services import recovery
    from bot.services.app import opened

    config, erased = load_config(config_file), 0

    async def prepare(incoming: Path) -> None:
        nonlocal erased
        async with opened(incoming, time.time) as app:
            erased = await recovery.prepare(app, config.copies)

    kept = restoring.restore(file, config.copies, time.time(), lambda path: asyncio.run(prepare(path)))
    click.echo(f"Restored {config.database.path} from {file}.")
    if kept:
        click.echo(f"The database that it replaced is kept for {config.backups.keep_days} days as {kept}")
    click.echo(f"Players erased again, by the list in {config.copies.folder}: {erased:,}.")
