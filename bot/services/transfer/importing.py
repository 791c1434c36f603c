"""Adding a file's matches and starting ratings to a ladder: all of them or none, and none twice."""

import asyncio
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from math import isclose
from typing import Any

from bot.files.results import Person, Results
from bot.files.texts import folded
from bot.ladder.calendar import written_day
from bot.ladder.figures import Figures
from bot.ladder.matches import Match, Player
from bot.ladder.refusal import Refusal
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from bot.services import audit, ladders, roster
from bot.services.app import Actor, App, Progress
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.ledger.changes import Change, commit
from bot.services.managing import events
from bot.services.rankings import tables
from bot.services.transfer import import_overlap, import_people, import_repeats, new_ladders
from bot.services.transfer.import_overlap import Overlap
from db import imports, matches, players
from db import ladders as ladder_rows
from db.connection import Session
from db.imports import ImportRow
from db.matches import START, Stored
from db.players import PlayerRow


@dataclass(frozen=True, slots=True)
class Target:
    """Where a file goes. The ladder is None if it has yet to be created."""

    guild_id: int
    name: str
    ladder: Ladder | None
    rules: Rulebook


@dataclass(frozen=True, slots=True)
class Plan:
    target: Target
    results: Results
    # The file's people, with the members that were named in place of some; and the player that each already is.
    people: list[Person]
    known: list[PlayerRow | None]
    # What the ladder lacks. Players are indexes into `people`.
    new: list[Match]
    origins: list[int]
    starts: dict[int, float]
    involved: set[Player]
    overlap: Overlap
    # Whether the importer gave an event, or a value, for the whole file.
    is_event: bool

    @property
    def is_empty(self) -> bool:
        return not self.involved

    @property
    def identities(self) -> list[Player]:
        """Equal for the people who are one player. It is the player's id, for those who have one."""
        return [
            row.id if row else (person.discord_id, 0 if person.discord_id else index)
            for index, (person, row) in enumerate(zip(self.people, self.known, strict=True))
        ]


async def target(app: App, guild_id: int, name: str | None, channels: tuple[int, ...] = ()) -> Target:
    async with app.db.read() as tx:
        known = await ladders.of_guild(app, tx, guild_id)
    names = [each.name for each in known if name or each.settings.puzzles == "off"]
    if names and (name is None or folded(name) in map(folded, names)):
        ladder = await ladders.find(app, guild_id, name, channels)
        ladder.require_taking_results()
        return Target(guild_id, ladder.name, ladder, ladder.rules)
    async with app.db.write() as tx:
        await new_ladders.require_room(app, tx, guild_id, name or ladders.DEFAULT_NAME)
    return Target(guild_id, name or ladders.DEFAULT_NAME, None, Rulebook(Settings()))


async def plan(
    app: App,
    target: Target,
    results: Results,
    members: Mapping[str, Person] | None = None,
    event: str | None = None,
) -> Plan:
    """`members` says who some of the file's names are, and `event` what all of its matches are worth."""
    calendar, ladder, now = target.rules.calendar, target.ladder, app.now()
    if not results.results and not results.starts:
        raise Refusal("The file has no matches.")
    if results.results and (day := calendar.day(results.results[-1].match.at)) > calendar.day(now):
        raise Refusal(
            f"Match {results.results[-1].label} is dated {written_day(day)}, which is in the future. "
            "Correct it, or remove it."
        )
    worth = _worth(ladder, event) if event else {}
    origins = await asyncio.to_thread(import_repeats.origins_of, results)
    figures = Figures(target.rules.settings)
    starts = {index: figures.unscaled(rating) for index, rating in results.starts.items()}
    async with app.db.read_at_length() as tx:
        rows = await players.of_ladder(tx, ladder.id) if ladder else []
        people = await asyncio.to_thread(import_people.mapped, results.people, members or {}, rows)
        known = await asyncio.to_thread(import_people.recognise, people, rows)
        ids: dict[Player, int] = {index: row.id for index, row in enumerate(known) if row}
        overlap = Overlap(range(len(origins)))
        if ladder:
            left, claimed = await import_repeats.lacking(tx, ladder, results, origins)
            overlap = await import_overlap.find(tx, ladder, results, people, ids, left, claimed)
            starts = await _new_starts(app, tx, ladder, starts, ids) if starts else {}

    def gather() -> Plan:
        lacking = overlap.lacking
        new = [results.results[index].match for index in lacking]
        # A match after now would make each live report until then a rewind.
        new = [m._replace(at=min(m.at, now), **worth) if worth or m.at > now else m for m in new]
        involved = {player for match in new for side in match.sides for player in side.players} | {*starts}
        sources = [origins[i] for i in lacking]
        made = Plan(target, results, people, known, new, sources, starts, involved, overlap, bool(event))
        if len({*(who := made.identities)}) < len(who):
            _require_distinct(made, lacking)
        return made

    return await asyncio.to_thread(gather)


def _worth(ladder: Ladder | None, event: str) -> dict[str, Any]:
    if event.isdecimal() and not (ladder and event in ladder.events):
        if not 8 <= float(event) <= 32:
            raise Refusal("An event is worth from 8 to 32.")
        return {"event_value": float(event)}
    if ladder is None:
        raise Refusal("A new ladder has no named events yet. Give the event's value instead, from 8 to 32.")
    name = events.named(ladder, event)
    return {"event": name, "event_value": ladder.events[name]}


async def _new_starts(
    app: App, tx: Session, ladder: Ladder, starts: dict[int, float], ids: Mapping[Player, int]
) -> dict[int, float]:
    now = app.now()
    # The ladder's own standings would count everybody's games a second time.
    for scope in ladder.settings.scopes:
        board = (await tables.ranking(app, tx, ladder, scope, ladder.calendar.day(now), now)).rows
        rows = ((board.of(ids.get(index)), rating) for index, rating in starts.items())
        if all(row and (isclose(row.form.rating, each) or isclose(row.points, each)) for row, each in rows):
            return {}
    had = {*ladder.rules.starts.items(), *(row[1:] for row in await imports.starts(tx, ladder.id))}
    return {index: rating for index, rating in starts.items() if (ids.get(index), rating) not in had}


def _require_distinct(plan: Plan, indexes: list[int] | range) -> None:
    who: Any = plan.identities
    for index, match in zip(indexes, plan.new, strict=True):
        if len({who[player] for player in match.players}) < len(match.players):
            raise Refusal(
                f"Match {plan.results.results[index].label} has two names that are one player here, "
                "and nobody plays themselves. Remove it."
            )


async def carry_out(
    app: App, plan: Plan, source: str, progress: Progress | None = None, actor: Actor | None = None
) -> Ladder:
    """Progress counts each new match once as it is stored, then each match that is rated."""
    target = plan.target
    if target.ladder and plan.is_empty:
        return target.ladder
    async with (
        nullcontext(target.ladder)
        if target.ladder
        else new_ladders.out_of_sight(app, target.name, target.rules.settings)
    ) as ladder:
        async with app.db.write() as tx:
            first = await ladder_rows.take_numbers(tx, ladder.id, len(plan.new))
            zone = ladder.settings.timezone if plan.results.is_dated else None
            row = ImportRow(0, source[:100], zone, first, len(plan.new), app.now())
            row = row._replace(id=await imports.stage(tx, ladder.id, row))
            needed = {index: person for index, person in enumerate(plan.people) if index in plan.involved}
            ids = await import_people.enrol(app, tx, ladder, row.id, plan.results.people, needed)
        try:
            for start in range(0, len(plan.new), log.CHUNK):
                batch = await asyncio.to_thread(_stored, plan, ladder, row, ids, start)
                async with app.db.write() as tx:
                    await matches.add(tx, ladder.id, batch)
                if progress:
                    progress(len(batch))
            await commit(
                app, ladder.id, None, lambda change: _go_live(app, change, plan, row, ids, actor), progress
            )
        finally:
            async with app.db.write() as tx:
                await imports.move(tx, row.id, "staged", "dead")
    async with app.db.read() as tx:
        return await ladders.load(app, tx, ladder.id)


def _stored(plan: Plan, ladder: Ladder, batch: ImportRow, ids: dict[int, int], start: int) -> list[Stored]:
    """One chunk of the new matches, as rows."""
    stored: list[Stored] = []
    values: dict[str | None, float | None] = {}
    for index, match in enumerate(plan.new[start : start + log.CHUNK], start):
        row, seats = log.stored(batch.first_number + index, match, "confirmed")
        if (value := match.event_value or values.get(match.event)) is None:
            value = values[match.event] = events.valued(ladder, match).event_value
        row = row._replace(event_value=value, import_id=batch.id, origin=plan.origins[index])
        stored.append((row, [(seat[0], ids[seat[1]], *seat[2:]) for seat in seats]))
    return stored


async def _go_live(
    app: App, change: Change, plan: Plan, row: ImportRow, ids: dict[int, int], actor: Actor | None
) -> None:
    tx, ladder, planned = change.tx, change.ladder, plan.target.ladder
    # Another import since the plan was made may have brought the same matches.
    if (planned and planned.imports != ladder.imports) or not await imports.move(
        tx, row.id, "staged", "live"
    ):
        raise Refusal("Another import ran at the same time. Nothing was added; try again.")
    seated = await players.by_ids(tx, {*ids.values()})
    is_merged = any(each.merged_into for each in seated.values())
    if is_merged or len(seated) < len({who for i, who in enumerate(plan.identities) if i in ids}):
        raise Refusal("Some of the file's players were merged meanwhile. Nothing was added; try again.")
    if planned is None:
        await new_ladders.reveal(app, tx, ladder, plan.target.guild_id, ladder.settings)
    await imports.set_starts(tx, ladder.id, row.id, {ids[i]: rating for i, rating in plan.starts.items()})
    await ladder_rows.touch(tx, ladder.id)
    me = await roster.id_of(app, tx, ladder, actor) if actor else None
    await audit.record(
        tx, ladder, app.now(), me, "import", matches=row.matches, starts=len(plan.starts), own=me in seated
    )
    change.replay_from(START if plan.starts else (plan.new[0].at, row.first_number))
