"""From a file's bytes to an import, whether it is a results file or an archive."""

import asyncio
from collections.abc import Mapping
from typing import NamedTuple

from bot.files.archive import is_archive, read_archive
from bot.files.archive_zip import unzipped
from bot.files.dates import DateOrder
from bot.files.reading import parse_columns, read_results
from bot.files.results import Person
from bot.ladder.refusal import Refusal
from bot.services.app import Actor, App, Progress
from bot.services.ladders import Ladder
from bot.services.transfer import import_summary, importing, restoring
from bot.services.transfer.import_summary import Summary
from bot.services.transfer.importing import Plan
from bot.services.transfer.restoring import Restoration


class Request(NamedTuple):
    source: str
    ladder: str | None = None
    dates: DateOrder | None = None
    columns: str | None = None
    event: str | None = None
    # Members, by the file's name for them.
    members: Mapping[str, Person] | None = None
    # Where it was asked for, which may choose the ladder.
    channels: tuple[int, ...] = ()


class Imported(NamedTuple):
    ladder: Ladder
    # None if there is nothing that could be undone.
    id: int | None


async def examine(app: App, guild_id: int, data: bytes, request: Request, limit: int) -> Plan | Restoration:
    """`limit` is the most bytes that a zip may hold."""
    data = await asyncio.to_thread(unzipped, data, limit)
    if is_archive(data):
        if request.columns or request.event or request.members:
            raise Refusal("An archive is restored as it is. Leave out columns, event and players.")
        return await restoring.plan(
            app, guild_id, request.ladder, await asyncio.to_thread(read_archive, data)
        )
    target = await importing.target(app, guild_id, request.ladder, request.channels)
    calendar = target.rules.calendar
    results = await asyncio.to_thread(
        read_results,
        data,
        calendar=calendar,
        score_order=target.rules.settings.score_order,
        today=calendar.day(app.now()),
        dates=request.dates,
        columns=parse_columns(request.columns) if request.columns else {},
    )
    return await importing.plan(app, target, results, request.members, request.event)


async def summarise(
    app: App, plan: Plan | Restoration, *, rated: bool = True, folder: str | None = None
) -> Summary:
    """`folder` is for temporary files."""
    if isinstance(plan, Plan):
        return await import_summary.summarise(app, plan, rated=rated)
    return await restoring.summarise(app, plan, folder, rated=rated)


async def carry_out(
    app: App,
    plan: Plan | Restoration,
    source: str,
    progress: Progress | None = None,
    actor: Actor | None = None,
) -> Imported:
    if isinstance(plan, Plan):
        ladder = await importing.carry_out(app, plan, source, progress, actor)
        return Imported(ladder, None if plan.is_empty else max(ladder.imports, default=None))
    return Imported(await restoring.carry_out(app, plan, progress, actor), None)
