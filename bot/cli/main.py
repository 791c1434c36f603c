"""The `topseed` command. Each verb imports what it needs, so that none pays for discord.py but `run` and `demo`."""

import io
import os
import signal
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.ladder.calendar import Scope
from bot.ladder.refusal import Refusal
from db.inspection import UnusableDatabase

cli = typer.Typer(
    help="Rating ladders for Discord.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback that shows local variables could show the token.
    pretty_exceptions_enable=False,
)


File = Annotated[Path, typer.Argument(help="A results file.", show_default=False)]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="Default: config.toml, if it is there.")]
Guild = Annotated[int, typer.Option(help="The Discord server's id.", min=1, max=2**63 - 1, metavar="ID")]
LadderName = Annotated[str | None, typer.Option(help="Default: the server's only ladder.", metavar="NAME")]
Changes = Annotated[list[str] | None, typer.Option("--set", help="A ladder setting.", metavar="KEY=VALUE")]
DateOrder = Annotated[
    Literal["day-first", "month-first"] | None,
    typer.Option(help="For a file whose dates could be read either way."),
]
Columns = Annotated[
    str | None, typer.Option(help='What columns hold, like "Sieger=winner, Verlierer=loser".', metavar="TEXT")
]
Output = Annotated[Literal["table", "csv", "json"], typer.Option("--format")]


@cli.command()
def run(config: ConfigFile = None) -> None:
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

        asyncio.run(running.run(loaded, token, typer.echo))


@cli.command()
def demo(
    file: Annotated[
        Path | None, typer.Option("--from", help="A results file, in place of the generated season.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(help="Default: any free one.", min=1, max=65535, metavar="N")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    dates: DateOrder = None,
    columns: Columns = None,
) -> None:
    """Try the bot in a simulated server in your browser, with no token."""
    if find_spec("simcord") is None:
        raise Refusal('The demo needs its extra. In Topseed\'s folder, run: pip install ".[demo]"')
    from bot.demo import running

    running.run(file, dates, columns, port, browser=not no_browser)


@cli.command()
def rate(
    file: File,
    changes: Changes = None,
    scope: Scope = "lifetime",
    as_of: Annotated[str | None, typer.Option(help="Default: the last match's day.", metavar="DATE")] = None,
    output: Output = "table",
    dates: DateOrder = None,
    columns: Columns = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Also write each match's odds beforehand, as CSV.", metavar="OUT")
    ] = None,
) -> None:
    """Print the standings of a results file, with no database."""
    from bot.cli import rating

    rating.rate(file, changes or [], scope, as_of, output, dates, columns, predictions)


@cli.command()
def compare(
    file: File,
    changes: Changes = None,
    dates: DateOrder = None,
    columns: Columns = None,
    chart: Annotated[
        Path | None, typer.Option(help="Also draw how true each system's odds were.", metavar="OUT.png")
    ] = None,
) -> None:
    """Show which rating system predicts a results file best."""
    from bot.cli import comparing

    comparing.compare(file, changes or [], dates, columns, chart)


@cli.command("import")
def import_(
    guild: Guild,
    file: Annotated[
        Path | None, typer.Argument(help="A results file or an archive.", show_default=False)
    ] = None,
    ladder: LadderName = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    dates: DateOrder = None,
    columns: Columns = None,
    players: Annotated[
        str, typer.Option(help='Members\' ids for names, like "Bob=1234, Ann=5678".', metavar="TEXT")
    ] = "",
    event: Annotated[
        str | None, typer.Option(help="An event, or a value from 8 to 32, for all matches.", metavar="NAME")
    ] = None,
    undo: Annotated[
        str | None, typer.Option(help="Take an import back: its number, or last.", metavar="IMPORT")
    ] = None,
    config: ConfigFile = None,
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
def export(
    guild: Guild,
    ladder: LadderName = None,
    what: Annotated[Literal["matches", "standings", "archive"], typer.Option("--format")] = "matches",
    scope: Annotated[Scope, typer.Option(help="Of the standings.")] = "lifetime",
    config: ConfigFile = None,
) -> None:
    """Print a ladder's confirmed matches or standings as CSV, or all of it as a JSON archive."""
    from bot.cli import stored

    stored.using(config, lambda app: stored.export(app, guild, ladder, what, scope))


@cli.command()
def standings(
    guild: Guild,
    ladder: LadderName = None,
    scope: Scope = "lifetime",
    output: Output = "table",
    config: ConfigFile = None,
) -> None:
    """Print a ladder's live standings."""
    from bot.cli import stored

    stored.using(config, lambda app: stored.standings(app, guild, ladder, scope, output))


@cli.command()
def check(
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Replace the figures that differ.")] = False,
    config: ConfigFile = None,
) -> None:
    """Check the file for damage, and all stored figures against a fresh replay. Exits with 1 if any differ."""
    from bot.cli import stored

    stored.using(config, lambda app: stored.check(app, rebuild=rebuild))


@cli.command()
def backup(
    to: Annotated[
        Path | None, typer.Argument(help="A new file, or a folder. Default: with the daily backups.")
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Copy the database safely, even while the bot runs."""
    from bot.cli import safekeeping

    safekeeping.backup(config, to)


@cli.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup.", show_default=False)], config: ConfigFile = None
) -> None:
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
        typer.echo(
            "\n".join("".join(filter(str.isprintable, line)) for line in str(refusal).split("\n")), err=True
        )
        sys.exit(2)
