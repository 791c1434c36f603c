"""A manager's file, kept from its preview to Apply. It is read again then, against the ladder as it is."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.files.archive_zip import is_zip
from bot.files.dates import DateOrder
from bot.files.problems import AmbiguousDates
from bot.files.results import Person
from bot.ladder.refusal import Refusal
from bot.services import ladders
from bot.services.app import Actor, App
from bot.services.aside import aside, is_long
from bot.services.transfer import intake
from bot.services.transfer.import_summary import Summary
from bot.services.transfer.intake import Imported, Request
from db import unlisted, uploads
from db.uploads import UploadRow

MAX_BYTES = 10 * 2**20
# What the largest export that fits in such a zip comes to.
MAX_UNZIPPED = 150_000_000
# About 2,000 matches.
_LIGHT_BYTES = 100_000
_LIFETIME = 86_400
_KEPT_FOR_A_SERVER = 5
_GONE = (
    "That file is not on this server any more: it was applied or discarded, or is over a day old. "
    "Run /ladder import again."
)


class Offer(NamedTuple):
    # None if there is nothing to apply.
    id: int | None
    source: str
    # What it would do, or else the question that has to be answered first.
    outcome: Summary | AmbiguousDates


@contextmanager
def alone(app: App, actor: Actor) -> Iterator[None]:
    """Whole files take much memory, so a server works on one at a time."""
    ladders.require_manager(actor)
    key = "file", actor.guild_id
    if key in app.under_way:
        raise Refusal("Another import or export is under way on this server. Try again when it is done.")
    app.under_way.add(key)
    try:
        yield
    finally:
        app.under_way.discard(key)


def require_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            f"The file is larger than {MAX_BYTES >> 20} MB. Zip it, or ask whoever hosts the bot to run topseed import."
        )


async def offer(app: App, actor: Actor, data: bytes, request: Request, upload_id: int | None = None) -> Offer:
    outcome: Summary | AmbiguousDates
    with alone(app, actor):
        require_size(len(data))
        try:
            is_heavy = await _is_heavy(app, actor, data)
            # Ours to remove, as a worker that is killed would leave a copy of an archive behind.
            with TemporaryDirectory(prefix="topseed-", ignore_cleanup_errors=True) as folder:
                outcome = await aside(app, is_heavy, _rehearse, actor, data, request, MAX_UNZIPPED, folder)
            # Apply means the ladder that was shown, whichever the channel's is by then.
            request = request._replace(ladder=outcome.ladder)
        except AmbiguousDates as question:
            outcome = question
    async with app.db.write() as tx:
        if isinstance(outcome, Summary) and not outcome.adds:
            await uploads.remove(tx, actor.guild_id, upload_id or 0)
            return Offer(None, request.source, outcome)
        if upload_id:
            await uploads.set_request(tx, upload_id, json.dumps(request))
        else:
            row = UploadRow(actor.guild_id, actor.id, json.dumps(request), data, app.now())
            upload_id = await uploads.add(tx, row, _KEPT_FOR_A_SERVER)
    return Offer(upload_id, request.source, outcome)


async def _kept(app: App, actor: Actor, upload_id: int) -> tuple[bytes, Request]:
    ladders.require_manager(actor)
    async with app.db.read() as tx:
        row = await uploads.get(tx, actor.guild_id, upload_id)
    if row is None:
        raise Refusal(_GONE)
    request = Request(*json.loads(row.request))
    members = {name: Person(*member) for name, member in (request.members or {}).items()}
    return row.data, request._replace(members=members, channels=tuple(request.channels))


async def choose_dates(app: App, actor: Actor, upload_id: int, dates: DateOrder) -> Offer:
    data, request = await _kept(app, actor, upload_id)
    return await offer(app, actor, data, request._replace(dates=dates), upload_id)


async def apply(app: App, actor: Actor, upload_id: int) -> tuple[Summary, Imported]:
    with alone(app, actor):
        data, request = await _kept(app, actor, upload_id)
        is_heavy = await _is_heavy(app, actor, data)
        outcome = await aside(app, is_heavy, _carry_out, actor, data, request, MAX_UNZIPPED)
        async with app.db.write() as tx:
            await uploads.remove(tx, actor.guild_id, upload_id)
    return outcome


async def _is_heavy(app: App, actor: Actor, data: bytes) -> bool:
    """A zip, as a workbook is too, may hold any amount. A file is compared with all that its ladder has."""
    if len(data) > _LIGHT_BYTES or is_zip(data):
        return True
    async with app.db.read() as tx:
        known = await ladders.of_guild(app, tx, actor.guild_id)
    return any([await is_long(app, ladder.id) for ladder in known])


async def _rehearse(
    app: App, actor: Actor, data: bytes, request: Request, limit: int, folder: str
) -> Summary:
    plan = await intake.examine(app, actor.guild_id, data, request, limit)
    return await intake.summarise(app, plan, folder=folder)


async def _carry_out(
    app: App, actor: Actor, data: bytes, request: Request, limit: int
) -> tuple[Summary, Imported]:
    plan = await intake.examine(app, actor.guild_id, data, request, limit)
    summary = await intake.summarise(app, plan, rated=False)
    return summary, await intake.carry_out(app, plan, request.source, actor=actor)


async def discard(app: App, actor: Actor, upload_id: int) -> None:
    ladders.require_manager(actor)
    async with app.db.write() as tx:
        if not await uploads.remove(tx, actor.guild_id, upload_id):
            raise Refusal(_GONE)


async def expire(app: App, now: int) -> None:
    """Files that nobody applied, and ladders whose import died with its process."""
    async with app.db.write() as tx:
        await unlisted.abandon(tx, now - _LIFETIME)
        any_expired = await uploads.expire(tx, now - _LIFETIME)
    if any_expired:
        await app.db.scrub()
