"""Recreating a ladder from its archive."""

import asyncio
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from bot.files.archive import Archive, damaged, references
from bot.files.archive_tables import TABLES
from bot.files.results import Person
from bot.files.texts import folded
from bot.ladder.refusal import Refusal
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from bot.services import audit, ladders, privacy, roster
from bot.services.app import Actor, App, Progress, opened
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.ledger.changes import Change, commit
from bot.services.rankings import boards
from bot.services.season.seasons import WAIT_DAYS
from bot.services.transfer import archived_values, import_people, new_ladders
from bot.services.transfer.import_summary import Summary, amount, period, top_of
from db import archive as archive_rows
from db import ladders as ladder_rows
from db import players as player_rows
from db import seasons as season_rows
from db.connection import Row, Session
from db.matches import START

_POSTS_IN = ("board_channel", "review_channel", "audit_channel")


class Restoration(NamedTuple):
    archive: Archive
    guild_id: int
    name: str
    settings: Settings
    matches: int
    # The Discord ids of those in it who have had themselves erased on this server.
    erased: set[int]


async def plan(app: App, guild_id: int, name: str | None, archive: Archive) -> Restoration:
    name, entries = name or archive.name, archive.tables["matches"]
    if folded(name) in map(folded, await ladders.names(app, guild_id)):
        raise Refusal(
            f"An archive becomes a new ladder, and this server has one called “{name}”. "
            "Give another name in the ladder option."
        )
    async with app.db.write() as tx:
        await new_ladders.require_room(app, tx, guild_id, name)
        erased = await _erased(app, tx, guild_id, archive)
    # A day's grace, as two hosts' clocks differ.
    if max((row.played_at for row in entries), default=0) > app.now() + 86_400:
        raise Refusal("The archive has matches in the future. Check this host's clock.")
    settings = archived_values.settings_of(archive.settings, same_server=archive.guild_id == guild_id)
    return Restoration(archive, guild_id, name, settings, sum(row.points is None for row in entries), erased)


async def _erased(app: App, tx: Session, guild_id: int, archive: Archive) -> set[int]:
    rows, found = archive.tables["players"], set[int | None]()
    people = [Person(row.name, row.discord_id) for row in rows]
    for ladder in await ladders.of_guild(app, tx, guild_id):
        found |= {person.discord_id for person in await import_people.erased(tx, ladder, people)}
        if (ladder.guild_id, ladder.name) == (archive.guild_id, archive.name):
            # Coming back does not give someone their old games again.
            back = {row.discord_id for row in await player_rows.of_ladder(tx, ladder.id) if row.returned}
            found |= back & {row.discord_id for row in rows if not row.returned}
    return set(filter(None, found))


def _settled_day(plan: Restoration) -> int | None:
    """A day up to which the original had dealt with all endings. Those frozen since are not frozen again."""
    tables, calendar = plan.archive.tables, Rulebook(plan.settings).calendar
    # One ending may have been waiting for reports while a later one was frozen.
    days = [row.last_day - WAIT_DAYS - 1 for row in tables["finals"]]
    days += [calendar.day(row.at) - 1 for row in tables["audit"][:1]]
    return max(days, default=None)


async def summarise(app: App, plan: Restoration, within: str | None, *, rated: bool = True) -> Summary:
    tables, top = plan.archive.tables, []
    if rated:
        # A rehearsal on a database of its own finds all that the real thing would.
        with TemporaryDirectory(prefix="topseed-", dir=within) as folder:
            async with opened(Path(folder, "rehearsal.db"), app.now, is_alone=app.db.is_alone) as scratch:
                ladder = await carry_out(scratch, plan)
                top = top_of((await boards.live(scratch, ladder.id, "lifetime")).rows, plan.settings)
    times = [row.played_at for row in tables["matches"]]
    calendar = Rulebook(plan.settings).calendar
    facts = [
        f"An archive of {plan.archive.name}, with its settings, seasons, adjustments and audit.",
        f"{amount(plan.matches)}{f' {period(calendar, min(times), max(times))}' if times else ''}.",
    ]
    if plan.archive.guild_id != plan.guild_id:
        facts.append("It is from another server, so its channels and roles are left out.")
    if plan.settings.closed:
        facts.append("The ladder is closed. /ladder archive reopens it.")
    channels = tuple((name, channel) for name in _POSTS_IN if (channel := getattr(plan.settings, name)))
    facts.append(
        f"It will post in the original's {', '.join(dict(channels))}. /ladder set changes that."
        if channels
        else "It has no channel for a daily post. /ladder set picks one."
    )
    if plan.archive.settings.get("public"):
        facts.append("It will be private, though the original had a public page. /ladder set changes that.")
    gone = {row.merged_into or row.id for row in tables["players"] if row.discord_id in plan.erased}
    if gone:
        facts.append(f"Players who asked to be erased on this server, and stay so: {len(gone):,}.")
    names = [row.name for row in tables["players"] if row.merged_into is None and row.id not in gone]
    return Summary(
        plan.name, True, amount(plan.matches), facts, {"Players": names} if names else {}, top, channels
    )


async def carry_out(
    app: App, plan: Restoration, progress: Progress | None = None, actor: Actor | None = None
) -> Ladder:
    async def go_live(change: Change) -> None:
        tx = change.tx
        ladder = await new_ladders.reveal(app, tx, change.ladder, plan.guild_id, plan.settings)
        me = await roster.id_of(app, tx, ladder, actor) if actor else None
        await audit.record(tx, ladder, app.now(), me, "import", matches=plan.matches, archive=True)
        change.replay_from(START)

    async with new_ladders.out_of_sight(app, plan.name, plan.settings) as hidden:
        try:
            await _fill(app, hidden, plan, progress)
            await commit(app, hidden.id, None, go_live, progress)
        except sqlite3.IntegrityError:
            raise damaged("a row is in it twice, or belongs to a match that is not") from None
        except ArithmeticError:
            raise damaged("its ratings cannot be computed") from None
    if plan.erased:
        await app.db.scrub()
    async with app.db.read() as tx:
        return await ladders.load(app, tx, hidden.id)


async def _fill(app: App, ladder: Ladder, plan: Restoration, progress: Progress | None) -> None:
    ids: dict[str, dict[int, int]] = {}
    for name, table in TABLES.items():
        rows = plan.archive.tables[name]
        columns = [*table.row._fields, *table.fixed, *(["name_key"] if name == "players" else [])]
        # Rows that others refer to take their ids in one go.
        is_numbered = "id" in table.row._fields
        size = max(1, len(rows)) if is_numbered else log.CHUNK
        for start in range(0, len(rows), size):
            async with app.db.write() as tx:
                if is_numbered:
                    first = await archive_rows.next_id(tx, name)
                    ids[name] = {old: new for new, old in enumerate(sorted(row.id for row in rows), first)}
                batch = await asyncio.to_thread(_renumbered, plan, name, rows[start : start + size], ids)
                await archive_rows.insert(tx, ladder.id, name, columns, batch)
            if progress and name == "matches":
                progress(len(batch))
    async with app.db.write() as tx:
        await ladder_rows.take_numbers(tx, ladder.id, plan.archive.last_number)
        await ladder_rows.touch(tx, ladder.id)
        if day := _settled_day(plan):
            await season_rows.settle(tx, ladder.id, day)
        for member_id in sorted(plan.erased):
            await privacy.erase(app, tx, await ladders.load(app, tx, ladder.id), member_id)


def _renumbered(
    plan: Restoration, name: str, rows: Sequence[Any], ids: dict[str, dict[int, int]]
) -> list[Row]:
    if name == "audit":
        players, same = ids.get("players", {}), plan.archive.guild_id == plan.guild_id
        rows = [
            row._replace(detail=archived_values.detail_of(row, players, same_server=same)) for row in rows
        ]
    columns = list(zip(*rows, strict=True))
    for column, other in references(name).items():
        columns[column] = tuple(map(ids.get(other, {}).get, columns[column]))
    columns += [(value,) * len(rows) for value in TABLES[name].fixed.values()]
    if name == "players":
        columns.append(tuple(folded(row.name) for row in rows))
    return list(zip(*columns, strict=True))
