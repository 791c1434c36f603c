"""A ladder as a file: its confirmed matches, its standings, or all of it."""

import asyncio
import io
import re
from dataclasses import asdict
from typing import Literal, NamedTuple, TextIO

from bot.files.archive import Archive, write_archive
from bot.files.archive_tables import TABLES
from bot.files.archive_zip import fitted
from bot.files.results import Person
from bot.files.standings import write_standings
from bot.files.writing import write_results
from bot.ladder.calendar import Scope
from bot.ladder.matches import Match, Player
from bot.services import ladders
from bot.services.app import Actor, App
from bot.services.aside import aside, is_long
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.play import puzzle_pools
from bot.services.rankings import boards
from bot.services.transfer import uploads
from db import archive, players
from db import ladders as ladder_rows

What = Literal["matches", "standings", "archive"]


class Export(NamedTuple):
    people: dict[Player, Person]
    matches: list[tuple[int, Match]]


async def confirmed(app: App, ladder_id: int) -> Export:
    async with app.db.read_at_length() as tx:
        ladder = await ladders.load(app, tx, ladder_id)
        played = [
            (row.number, log.match_of(row, seats))
            async for found in log.chunks(tx, ladder)
            for row, seats in found
            if row.status == "confirmed" and row.points is None
        ]
        roster = await players.by_ids(tx, {player for _, match in played for player in match.players})
    return Export({row.id: Person(row.name, row.discord_id) for row in roster.values()}, played)


async def write(app: App, ladder: Ladder, what: What, out: TextIO, scope: Scope = "lifetime") -> None:
    if what == "matches":
        people, played = await confirmed(app, ladder.id)
        await asyncio.to_thread(write_results, out, people, played, ladder.calendar)
    elif what == "standings":
        ranking = await boards.live(app, ladder.id, scope)
        await asyncio.to_thread(write_standings, out, ranking.vantage, ranking.rows, "csv")
    else:
        await asyncio.to_thread(write_archive, out, await _archive(app, ladder.id))


async def download(
    app: App, actor: Actor, ladder: Ladder, what: What, scope: Scope, limit: int
) -> tuple[str, bytes]:
    """A file's name, and at most `limit` bytes."""
    with uploads.alone(app, actor):
        is_heavy = what != "standings" and await is_long(app, ladder.id)
        file = await aside(app, is_heavy, _file, ladder, what, scope, limit)
    # Afterwards, since a game may have begun while the file was written.
    if what == "archive":
        await puzzle_pools.require_no_round(app, ladder)
    return file


async def _file(app: App, ladder: Ladder, what: What, scope: Scope, limit: int) -> tuple[str, bytes]:
    # Without the byte order mark, Excel takes a CSV file for Windows-1252.
    out = io.TextIOWrapper(data := io.BytesIO(), "utf-8" if what == "archive" else "utf-8-sig", newline="")
    await write(app, ladder, what, out, scope)
    out.flush()
    stem = "-".join([*re.findall(r"[A-Za-z0-9]+", ladder.name), what])
    return await asyncio.to_thread(
        fitted, f"{stem}.{'json' if what == 'archive' else 'csv'}", data.getvalue(), limit
    )


async def _archive(app: App, ladder_id: int) -> Archive:
    async with app.db.read_at_length() as tx:
        ladder = await ladders.load(app, tx, ladder_id)
        tables = {
            name: await archive.rows(tx, ladder_id, name, table.row._fields, table.order)
            for name, table in TABLES.items()
        }
        # A game in progress stays behind, so it holds off no day that has yet to close.
        closed = ladder.calendar.day(app.now()) - 1
        tables["holds"] = [
            (player, first, min(last, closed)) for player, first, last in tables["holds"] if first <= closed
        ]
        last_number = await ladder_rows.last_number(tx, ladder_id)
    return Archive(ladder.name, ladder.guild_id, last_number, asdict(ladder.settings), tables)
