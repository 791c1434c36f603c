"""The `topseed` command. Each verb imports what it needs, so that none pays for discord.py but `run` and `demo`."""

import io
import os
import signal
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from bot.files.dates import DateOrder
from bot.ladder.calendar import Scope
from bot.ladder.refusal import Refusal
from db.inspection import UnusableDatabase

if TYPE_CHECKING:
    from bot.files.standings import Format
    from bot.services.transfer.exporting import What


class _Verb(click.Command):
    def get_short_help_str(self, limit: int = 0) -> str:
        # In full, where click would cut it to one line.
        return self.help or ""


class _Verbs(click.Group):
    command_class = _Verb

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # As shells expect. click would exit with 1, which from `check` means that figures differ.
            ctx.exit(130)


cli = _Verbs(help="Rating ladders for Discord.", context_settings={"show_default": True})

_PATH = click.Path(path_type=Path)
_SCOPES = click.Choice(get_args(Scope))

_file = click.argument("file", type=_PATH, help="A results file.")
_config = click.option("--config", type=_PATH, help="Default: config.toml, if it is there.")
_guild = click.option(
    "--guild", type=click.IntRange(1, 2**63 - 1), required=True, metavar="ID", help="The Discord server's id."
)
_ladder = click.option("--ladder", metavar="NAME", help="Default: the server's only ladder.")
_changes = click.option("--set", "changes", multiple=True, metavar="KEY=VALUE", help="A ladder setting.")
_dates = click.option(
    "--dates", type=click.Choice(get_args(DateOrder)), help="For a file whose dates could be read either way."
)
_columns = click.option("--columns", help='What columns hold, like "Sieger=winner, Verlierer=loser".')
_scope = click.option("--scope", type=_SCOPES, default="lifetime")
_output = click.option("--format", "output", type=click.Choice(["table", "csv", "json"]), default="table")


@cli.command()
@_config
def run(config: Path | None) -> None:
    """Run the bot, with the token in DISCORD_TOKEN."""
    # Loading takes a second, and a container's first process ignores a signal that it has no handler for.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    import asyncio

    from bot.config import load_config

    loaded = load_config(config)
    if not (token := os.environ.get("DISCORD_TOKEN", "").strip()):
        raise Refusal(
            "DISCORD_TOKEN is not set. Copy the token from your application's Bot page, or try `topseed demo`."
        )
    from bot.cli import safekeeping

    with safekeeping.claimed(loaded):
        from bot import running

        asyncio.run(running.run(loaded, token, click.echo))


@cli.command()
@click.option("--from", "file", type=_PATH, help="A results file, in place of the generated season.")
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="Default: any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@_dates
@_columns
def demo(
    file: Path | None, port: int | None, no_browser: bool, dates: DateOrder | None, columns: str | None
) -> None:
    """Try the bot in a simulated server in your browser, with no token."""
    if find_spec("simcord") is None:
        raise Refusal('The demo needs its extra. In Topseed\'s folder, run: pip install ".[demo]"')
    from bot.demo import running

    running.run(file, dates, columns, port, browser=not no_browser)


@cli.command()
@_file
@_changes
@_scope
@click.option("--as-of", metavar="DATE", help="Default: the last match's day.")
@_output
@_dates
@_columns
@click.option(
    "--predictions", type=_PATH, metavar="OUT", help="Also write each match's odds beforehand, as CSV."
)
def rate(
    file: Path,
    changes: tuple[str, ...],
    scope: Scope,
    as_of: str | None,
    output: "Format",
    dates: DateOrder | None,
    columns: str | None,
    predictions: Path | None,
) -> None:
    """Print the standings of a results file, with no database."""
    from bot.cli import rating

    rating.rate(file, list(changes), scope, as_of, output, dates, columns, predictions)


@cli.command()
@_file
@_changes
@_dates
@_columns
@click.option("--chart", type=_PATH, metavar="OUT.png", help="Also draw how true each system's odds were.")
def compare(
    file: Path, changes: tuple[str, ...], dates: DateOrder | None, columns: str | None, chart: Path | None
) -> None:
    """Show which rating system predicts a results file best."""
    from bot.cli import comparing

    comparing.compare(file, list(changes), dates, columns, chart)


@cli.command("import")
@_guild
@click.argument("file", type=_PATH, required=False, help="A results file or an archive.")
@_ladder
@click.option("--yes", is_flag=True, help="Do not ask first.")
@_dates
@_columns
@click.option(
    "--players", default="", show_default=False, help='Members\' ids for names, like "Bob=1234, Ann=5678".'
)
@click.option("--event", metavar="NAME", help="An event, or a value from 8 to 32, for all matches.")
@click.option("--undo", metavar="IMPORT", help="Take an import back: its number, or last.")
@_config
def import_(
    guild: int,
    file: Path | None,
    ladder: str | None,
    yes: bool,
    dates: DateOrder | None,
    columns: str | None,
    players: str,
    event: str | None,
    undo: str | None,
    config: Path | None,
) -> None:
    """Add a file's matches to a ladder, creating it if need be."""
    from bot.cli import importing, stored
    from bot.files.results import Person
    from bot.services.transfer.import_people import parse_players
    from bot.services.transfer.intake import Request

    if undo and not file:
        stored.using(config, lambda app: importing.undo(app, guild, ladder, undo, ask=not yes))
    elif file and not undo:
        members = {name: Person(name, member) for name, member in parse_players(players).items()}
        request = Request(file.name, ladder, dates, columns, event, members)
        stored.using(
            config, lambda app: importing.import_file(app, file, guild, request, ask=not yes), create=True
        )
    else:
        raise Refusal("Give either a file to import, or --undo with an import's number or last.")


@cli.command()
@_guild
@_ladder
@click.option("--format", "what", type=click.Choice(["matches", "standings", "archive"]), default="matches")
@click.option("--scope", type=_SCOPES, default="lifetime", help="Of the standings.")
@_config
def export(guild: int, ladder: str | None, what: "What", scope: Scope, config: Path | None) -> None:
    """Print a ladder's confirmed matches or standings as CSV, or all of it as a JSON archive."""
    from bot.cli import stored

    stored.using(config, lambda app: stored.export(app, guild, ladder, what, scope))


@cli.command()
@_guild
@_ladder
@_scope
@_output
@_config
def standings(guild: int, ladder: str | None, scope: Scope, output: "Format", config: Path | None) -> None:
    """Print a ladder's live standings."""
    from bot.cli import stored

    stored.using(config, lambda app: stored.standings(app, guild, ladder, scope, output))


@cli.command()
@click.option("--rebuild", is_flag=True, help="Replace the figures that differ.")
@_config
def check(rebuild: bool, config: Path | None) -> None:
    """Check the file for damage, and all stored figures against a fresh replay. Exits with 1 if any differ."""
    from bot.cli import stored

    stored.using(config, lambda app: stored.check(app, rebuild=rebuild))


@cli.command()
@click.argument(
    "to", type=_PATH, required=False, help="A new file, or a folder. Default: with the daily backups."
)
@_config
def backup(to: Path | None, config: Path | None) -> None:
    """Copy the database safely, even while the bot runs."""
    from bot.cli import safekeeping

    safekeeping.backup(config, to)


@cli.command()
@click.argument("file", type=_PATH, help="A backup.")
@_config
def restore(file: Path, config: Path | None) -> None:
    """Put a backup in the database's place, and keep the one it replaces. Stop the bot first."""
    from bot.cli import safekeeping

    safekeeping.restore(config, file)


def main() -> None:
    # Names are any Unicode, whatever the locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        cli()
    except (Refusal, UnusableDatabase) as refusal:
        click.echo(
            "\n".join("".join(filter(str.isprintable, line)) for line in str(refusal).split("\n")), err=True
        )
        sys.exit(2)
