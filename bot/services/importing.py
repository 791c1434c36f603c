"""Adding a file's matches to a ladder: all of them or none, and none twice."""

import asyncio
import hashlib
from collections import Counter
from dataclasses import dataclass
from datetime import date

from bot.files.results import Person, Results
from bot.files.texts import folded
from bot.ladder.matches import Match, Player
from bot.ladder.refusal import Refusal
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from bot.services import audit, events, ladders, log
from bot.services.app import App, Progress
from bot.services.changes import Change, commit
from bot.services.ladders import Ladder
from db import imports, matches, players
from db import ladders as ladder_rows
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
    people: list[Person]
    # The player that each of the file's people already is, if any.
    known: list[PlayerRow | None]
    # The matches that the ladder lacks, each with its digest. Their players are indexes into `people`.
    new: list[tuple[Match, int]]
    skipped: int


async def target(app: App, guild_id: int, name: str | None) -> Target:
    names = await ladders.names(app, guild_id)
    if names and (name is None or folded(name) in map(folded, names)):
        ladder = await ladders.find(app, guild_id, name)
        return Target(guild_id, ladder.name, ladder, ladder.rules)
    return Target(guild_id, name or ladders.DEFAULT_NAME, None, Rulebook(Settings()))


async def plan(app: App, target: Target, results: Results) -> Plan:
    calendar, ladder = target.rules.calendar, target.ladder
    if not results.results:
        raise Refusal("The file has no matches.")
    last = results.results[-1]
    if calendar.day(last.match.at) > calendar.day(app.now()):
        when = date.fromordinal(calendar.day(last.match.at))
        raise Refusal(
            f"Match {last.label} is dated {when}, which is in the future. Correct it, or remove it."
        )
    keys: dict[Player, str] = {i: str(p.discord_id or folded(p.name)) for i, p in enumerate(results.people)}
    in_file = [result.match for result in results.results]
    new = await asyncio.to_thread(lambda: [(match, _digest(match, keys)) for match in in_file])
    if ladder is None:
        return Plan(target, results.people, [None] * len(results.people), new, 0)

    async with app.db.read_at_length() as tx:
        known = _recognise(results.people, await players.of_ladder(tx, ladder.id))
        key_of: dict[Player, str] = {
            row.merged_into or row.id: keys[index] for index, row in enumerate(known) if row
        }
        wanted = Counter(digest for _, digest in new)
        present: Counter[int] = Counter()
        async for found in log.chunks(tx, ladder):
            for row, seats in found:
                digest = row.origin
                if digest not in wanted and row.status == "confirmed" and all(s[1] in key_of for s in seats):
                    digest = _digest(log.match_of(row, seats), key_of)
                if digest is not None and digest in wanted:
                    present[digest] += 1
    # Two identical rows are two games, so each match on the ladder stands for only one of them.
    lacking = []
    for match, digest in new:
        present[digest] -= 1
        if present[digest] < 0:
            lacking.append((match, digest))
    return Plan(target, results.people, known, lacking, len(new) - len(lacking))


def _digest(match: Match, keys: dict[Player, str]) -> int:
    sides = [
        (side.place, sorted([keys[player] for player in side.players]), side.score) for side in match.sides
    ]
    # Places by their order alone, as one file numbers a tie 1, 1, 3 and another 1, 1, 2.
    places = sorted({side.place for side in match.sides})
    told = sorted(
        (who, places.index(place), None if score is None else score + 0.0) for place, who, score in sides
    )
    text = repr((match.at, bool(match.abandoned), told))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _recognise(people: list[Person], roster: list[PlayerRow]) -> list[PlayerRow | None]:
    """Members are known by their id and guests by name. A name alone may also be a member's, if only one has it."""
    members = {row.discord_id: row for row in roster if row.discord_id}
    claimed = {person.discord_id for person in people}
    by_name: dict[str, list[PlayerRow]] = {}
    for row in sorted(roster, key=lambda row: row.discord_id is not None):
        if row.discord_id is None or row.discord_id not in claimed:
            by_name.setdefault(folded(row.name), []).append(row)
    known: list[PlayerRow | None] = []
    for person in people:
        namesakes = [] if person.discord_id else by_name.get(folded(person.name), [])
        if len(namesakes) > 1 and namesakes[0].discord_id:
            raise Refusal(f"Several members are called “{person.name}”. Add a discord_id column to the file.")
        known.append(namesakes.pop(0) if namesakes else members.get(person.discord_id or 0))
    return known


async def carry_out(app: App, plan: Plan, source: str, progress: Progress | None = None) -> Ladder:
    """Progress counts each new match once as it is stored, then each match that is rated."""
    target = plan.target
    async with app.db.write() as tx:
        ladder = target.ladder or await ladders.add(
            app, tx, target.guild_id, target.name, target.rules.settings, ()
        )
        if not plan.new:
            return ladder
        known = _recognise(plan.people, await players.of_ladder(tx, ladder.id))
        playing = {player for match, _ in plan.new for player in match.players}
        strangers = [
            person for index, person in enumerate(plan.people) if not known[index] and index in playing
        ]
        added = iter(
            await players.add(tx, ladder.id, [(p.discord_id, p.name, folded(p.name)) for p in strangers])
        )
        ids = {
            index: row.merged_into or row.id if row else next(added)
            for index, row in enumerate(known)
            if index in playing
        }
        first = await ladder_rows.take_numbers(tx, ladder.id, len(plan.new))
        import_id = await imports.stage(tx, ladder.id, source, first, len(plan.new), app.now())

    async def go_live(change: Change) -> None:
        # Another import since the plan was made may have brought the same matches.
        if change.ladder.imports != ladder.imports or not await imports.move(
            change.tx, import_id, "staged", "live"
        ):
            raise Refusal("Another import ran at the same time. Nothing was added; try again.")
        await ladder_rows.touch(change.tx, ladder.id)
        await audit.record(change.tx, ladder, app.now(), None, "import", matches=len(plan.new))
        change.replay_from((plan.new[0][0].at, first))

    try:
        for start in range(0, len(plan.new), log.CHUNK):
            batch = []
            for number, (match, digest) in enumerate(plan.new[start : start + log.CHUNK], first + start):
                row, seats = log.stored(number, events.valued(ladder, match), "confirmed")
                seats = [(seat[0], ids[seat[1]], *seat[2:]) for seat in seats]
                if len({seat[1] for seat in seats}) < len(seats):
                    raise Refusal(
                        "The file has a match between two accounts that were merged here. Remove it."
                    )
                batch.append((row._replace(import_id=import_id, origin=digest), seats))
            async with app.db.write() as tx:
                await matches.add(tx, ladder.id, batch)
            if progress:
                progress(len(batch))
        await commit(app, ladder.id, None, go_live, progress)
    finally:
        async with app.db.write() as tx:
            await imports.move(tx, import_id, "staged", "dead")
    return ladder
