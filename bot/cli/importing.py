"""`topseed import`: a file into a ladder, or an import out of it again."""

from pathlib import Path

import click

from bot.cli.progress import progress_bar
from bot.cli.rating import file_bytes, reading, stop_collecting
from bot.files.reading import MAX_BYTES
from bot.ladder.figures import Figures
from bot.services import ladders
from bot.services.app import App
from bot.services.ledger import upkeep
from bot.services.rankings import boards
from bot.services.transfer import import_summary, import_undo, intake
from bot.services.transfer.importing import Plan
from bot.services.transfer.intake import Request

_NAMES_SHOWN = 40


def _say(*lines: str) -> None:
    for line in lines:
        click.echo("".join(filter(str.isprintable, line)))


def _say_top(heading: str, top: list[tuple[int, str, str]]) -> None:
    if top:
        _say(heading, *(f"{rank:5} {points:>7}  {name}" for rank, name, points in top))


async def import_file(app: App, file: Path, guild: int, request: Request, *, ask: bool) -> None:
    stop_collecting()
    with reading(len(data := file_bytes(file))):
        plan = await intake.examine(app, guild, data, request, MAX_BYTES)
        del data
        summary = await intake.summarise(app, plan, rated=ask)
    _say(*summary.facts)
    if not summary.adds:
        _say("There is nothing to add.")
        return
    for heading, names in summary.groups.items():
        more = f" and {len(names) - _NAMES_SHOWN:,} more" if names[_NAMES_SHOWN:] else ""
        _say(f"{heading}: {', '.join(names[:_NAMES_SHOWN])}{more}")
    _say_top("Lifetime top ten afterwards:", summary.top)
    if ask:
        click.confirm(
            f"Add them to {'a new ladder, ' if summary.is_new else ''}{summary.ladder}?", abort=True
        )
    with progress_bar(
        "Importing", 2 * (len(plan.new) if isinstance(plan, Plan) else plan.matches)
    ) as progress:
        ladder, import_id = await intake.carry_out(app, plan, request.source, progress)
        await upkeep.sweep(app, app.now())
    if not ask:
        rows = (await boards.live(app, ladder.id, "lifetime")).rows
        _say_top("Lifetime top ten:", import_summary.top_of(rows, ladder.settings))
    _say(
        f"Added {summary.adds} to {ladder.name}.{f' To take it back, use --undo {import_id}' if import_id else ''}"
    )


async def undo(app: App, guild: int, name: str | None, which: str, *, ask: bool) -> None:
    ladder = await ladders.find(app, guild, name)
    proposed = await import_undo.propose(app, None, ladder.id, which)
    _say(*import_summary.undoing(proposed))
    figures, moves = Figures(ladder.settings), proposed.preview["lifetime"]
    for move in moves.listed:
        before, after = (
            figures.rating(row.points) if row else "unranked" for row in (move.before, move.after)
        )
        _say(f"  {move.name}: {before} → {after}")
    if moves.unlisted:
        _say(f"  and {moves.unlisted:,} more")
    if ask:
        click.confirm("Undo it?", abort=True)
    await import_undo.undo(app, None, ladder.id, proposed.row.id)
    await upkeep.sweep(app, app.now())
    _say(f"The import of {proposed.row.source} is undone.")
