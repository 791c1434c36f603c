"""A server's puzzle ladders and their pools: importing, grading and drawing."""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterable
from hashlib import blake2b
from itertools import chain, count
from random import SystemRandom
from typing import NamedTuple

from bot.files.puzzles import MAX_PUZZLES, Puzzle, answer_key, read_puzzles, starter_pool
from bot.files.texts import folded
from bot.ladder import puzzles as rules
from bot.ladder import puzzles_grading
from bot.ladder.puzzles import Cap
from bot.ladder.refusal import Refusal
from bot.ladder.settings import Settings
from bot.services import audit, ladders, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.rankings import tables
from db import players, puzzles
from db.connection import Session
from db.players import PlayerRow
from db.puzzles import PuzzleRow

NAME = "puzzles"
CHANCE = SystemRandom()
# Keeps a day's fit to seconds.
_FITTED_ATTEMPTS = 100_000


class Changed(NamedTuple):
    ladder: Ladder
    added: int
    updated: int
    removed: list[Puzzle]
    # How many of this kind, with answers or without, the pool has now.
    size: int
    with_answers: bool


class Stats(NamedTuple):
    ladder: Ladder
    # By grade; None for the ungraded.
    to_play: Counter[int | None]
    to_draw: Counter[int | None]
    cap: Cap


class Drawn(NamedTuple):
    ladder: Ladder
    people: list[PlayerRow]
    puzzle: PuzzleRow
    cap: int


def _default(known: list[Ladder], actor: Actor) -> Ladder | None:
    """This channel's puzzle ladder, else the server's standard one."""
    here = [each for each in known if each.settings.channel in actor.channels and not each.settings.closed]
    return next((each for each in here if each.settings.puzzles != "off"), _standard(known))


def _standard(known: list[Ladder]) -> Ladder | None:
    standard = [each for each in known if each.settings.puzzles == "standard"]
    return min(standard, key=lambda each: each.settings.closed, default=None)


async def _start_ladder(app: App, tx: Session, guild_id: int) -> Ladder:
    known = await ladders.of_guild(app, tx, guild_id)
    taken = {folded(each.name) for each in known}
    name = next(each for each in chain([NAME], (f"{NAME} {n}" for n in count(2))) if each not in taken)
    settings = Settings(puzzles="standard", timezone=known[0].settings.timezone if known else "UTC")
    # In no channel, so that it is nowhere the ladder that other commands mean.
    return await ladders.add(app, tx, guild_id, name, settings, ())


async def puzzle_ladder(app: App, tx: Session, actor: Actor, named: Ladder | None) -> Ladder:
    """The ladder for a puzzle game. A server's first starts one."""
    if named and named.settings.puzzles == "off":
        raise Refusal(f"{named.name} is not a puzzle ladder. Leave out the ladder option.")
    known = await ladders.of_guild(app, tx, actor.guild_id)
    return named or _default(known, actor) or await _start_ladder(app, tx, actor.guild_id)


async def owner(app: App, tx: Session, ladder: Ladder) -> Ladder | None:
    """The ladder whose pool this one uses. None for a variant that has no standard one yet."""
    if ladder.settings.puzzles != "variant":
        return ladder
    return _standard(await ladders.of_guild(app, tx, ladder.guild_id))


async def _owner_for_writing(app: App, tx: Session, ladder: Ladder) -> Ladder:
    return await owner(app, tx, ladder) or await _start_ladder(app, tx, ladder.guild_id)


async def stock(app: App, tx: Session, ladder: Ladder) -> None:
    """See that the pool lasts the longest game. An empty one gets the starter puzzles."""
    pool = await _owner_for_writing(app, tx, ladder)
    size = len(await puzzles.grades(tx, pool.id, with_answers=True))
    if not size:
        await puzzles.put(tx, pool.id, map(_row, starter_pool()))
    elif size < rules.MOST_ROUNDS:
        raise Refusal(
            f"A game can take {rules.MOST_ROUNDS} puzzles, and the pool has only {size}. "
            "A manager can add more with /puzzle import."
        )


def _row(puzzle: Puzzle) -> PuzzleRow:
    # From its text, so that a puzzle which is imported again keeps its attempts.
    text = f"{folded(puzzle.prompt)}\n{answer_key(puzzle.answer or '')}"
    return PuzzleRow(int.from_bytes(blake2b(text.encode(), digest_size=6).digest()), *puzzle)


async def caps(app: App, tx: Session, ladder: Ladder, ids: Iterable[int | None]) -> list[Cap]:
    now = app.now()
    rows = (await tables.ranking(app, tx, ladder, "lifetime", ladder.calendar.day(now), now)).rows
    forms = [row.form if (row := rows.of(player)) else None for player in ids]
    ratings, is_variant = rows.ratings, ladder.settings.puzzles == "variant"
    return [
        rules.cap_of(form.games if form else 0, form.rating if form else 0, ratings, is_variant=is_variant)
        for form in forms
    ]


async def game_cap(app: App, tx: Session, ladder: Ladder, ids: Iterable[int]) -> int:
    return max(cap.grade for cap in await caps(app, tx, ladder, ids))


async def deal(
    app: App, tx: Session, ladder: Ladder, ids: list[int], cap: int, used: Collection[int] | None
) -> PuzzleRow | None:
    """Draw a puzzle, and note who met it. `used` holds a game's earlier ones; None asks for one without an answer."""
    pool = await owner(app, tx, ladder) or ladder
    grades = await puzzles.grades(tx, pool.id, with_answers=used is not None)
    for code in used or ():
        grades.pop(code, None)
    if not grades:
        return None
    code = rules.draw(grades, cap, await puzzles.last_met(tx, ladder.guild_id, ids), CHANCE)
    for player in ids:
        await puzzles.meet(tx, ladder.guild_id, ladder.id, player, code, app.now())
    return await puzzles.get(tx, pool.id, code)


async def note_attempt(
    app: App, tx: Session, ladder: Ladder, player: int, code: int, *, solved: bool
) -> None:
    if ladder.settings.puzzles == "standard":
        await puzzles.note_attempt(tx, player, code, solved=solved)
        midnight = ladder.calendar.instant(ladder.calendar.day(app.now()) + 1)
        await puzzles.ask_for_grading(tx, ladder.id, midnight)


async def gradings_due(app: App, now: int) -> list[int]:
    async with app.db.read() as tx:
        return await puzzles.gradings_due(tx, now)


async def regrade(app: App, ladder_id: int) -> None:
    async with app.db.read() as tx:
        attempts = await puzzles.attempts(tx, ladder_id, _FITTED_ATTEMPTS)
    fitted = await asyncio.to_thread(puzzles_grading.grades, map(puzzles_grading.Attempt._make, attempts))
    async with app.db.write() as tx:
        await puzzles.set_grades(tx, ladder_id, fitted)


async def draw(app: App, actor: Actor, ladder_id: int, opponent: roster.Who | None) -> Drawn:
    async with app.db.write() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        ladder.require_open()
        ids = [await roster.id_of(app, tx, ladder, actor)]
        ids += [(await roster.enrol(app, tx, ladder, opponent)).id] if opponent else []
        await roster.require_in_play(app, tx, ladder.id, ids)
        cap = await game_cap(app, tx, ladder, ids)
        if not (puzzle := await deal(app, tx, ladder, ids, cap, None)):
            raise Refusal(
                f"{ladder.name} has nothing to draw from. A manager can add maps, songs or scenarios with "
                "/puzzle import, from a file with the columns prompt and grade."
            )
        return Drawn(ladder, list((await players.by_ids(tx, ids)).values()), puzzle, cap)


async def meant(app: App, actor: Actor, name: str | None) -> Ladder:
    """The ladder whose pool is meant: the named one, else the puzzle ladder, else the channel's."""
    async with app.db.read() as tx:
        known = await ladders.of_guild(app, tx, actor.guild_id)
    if not known:
        raise Refusal("This server has no puzzles yet. The first /puzzle play brings a starter pool.")
    default = None if name else _default(known, actor)
    return default or await ladders.find(app, actor.guild_id, name, actor.channels)


async def stats(app: App, actor: Actor, ladder_id: int) -> Stats:
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        pool = await puzzles.pool(tx, (await owner(app, tx, ladder) or ladder).id)
        if not pool:
            raise Refusal(f"{ladder.name} has no puzzles yet. Try /puzzle play, or /puzzle import.")
        me = await players.by_discord_id(tx, ladder.id, actor.id)
        return Stats(
            ladder,
            Counter(row.grade for row in pool if row.answer),
            Counter(row.grade for row in pool if not row.answer),
            *await caps(app, tx, ladder, [me.id if me else None]),
        )


async def bring_in(app: App, actor: Actor, name: str | None, data: bytes, *, replace: bool) -> Changed:
    """Add a file's puzzles. One whose prompt is in the pool takes that one's place."""
    ladders.require_manager(actor)
    new = [_row(puzzle) for puzzle in await asyncio.to_thread(read_puzzles, data)]
    with_answers = new[0].answer is not None
    named = (
        None if with_answers and not name else await ladders.find(app, actor.guild_id, name, actor.channels)
    )
    async with app.db.write() as tx:
        ladder = named if named and not with_answers else await puzzle_ladder(app, tx, actor, named)
        pool = await _owner_for_writing(app, tx, ladder)
        old = [row for row in await puzzles.pool(tx, pool.id) if bool(row.answer) == with_answers]
        codes, prompts = {row.code for row in new}, {folded(row.prompt) for row in new}
        gone = [row for row in old if row.code not in codes and (replace or folded(row.prompt) in prompts)]
        added = len(codes - {row.code for row in old})
        if (size := len(old) - len(gone) + added) > MAX_PUZZLES:
            raise Refusal(f"That would make {size:,} puzzles, and a pool holds at most {MAX_PUZZLES:,}.")
        await puzzles.put(tx, pool.id, new)
        await puzzles.ask_for_grading(tx, pool.id, app.now())
        removed = await _take_out(app, tx, actor, pool, gone, added)
        return Changed(pool, added, len(new) - added, removed, size, with_answers)


async def remove(app: App, actor: Actor, ladder_id: int, prompt: str | None) -> Changed:
    """Without a prompt, the whole pool."""
    ladders.require_manager(actor)
    async with app.db.write() as tx:
        pool = await _owner_for_writing(app, tx, await ladders.load(app, tx, ladder_id, actor))
        old = await puzzles.pool(tx, pool.id)
        gone = [row for row in old if prompt is None or folded(row.prompt) == folded(prompt)]
        if not gone:
            raise Refusal(f"{pool.name} has no such puzzle. Give its whole prompt, or name another ladder.")
        removed = await _take_out(app, tx, actor, pool, gone, 0)
        return Changed(pool, 0, 0, removed, len(old) - len(gone), bool(gone[0].answer))


async def require_no_round(app: App, ladder: Ladder) -> None:
    """Before a whole pool is handed to someone."""
    async with app.db.read() as tx:
        await _require_unplayed(tx, ladder, await puzzles.pool(tx, ladder.id))


async def _require_unplayed(tx: Session, pool: Ladder, shown: list[PuzzleRow]) -> None:
    if any(row.answer for row in shown) and any(
        game.state == "playing" for game in await puzzles.open_in_guild(tx, pool.guild_id)
    ):
        raise Refusal(
            "A puzzle game is being played, and this would show its answers. Try again in a few minutes."
        )


async def _take_out(
    app: App, tx: Session, actor: Actor, pool: Ladder, gone: list[PuzzleRow], added: int
) -> list[Puzzle]:
    pool.require_open()
    # What is taken out is handed back with its answers, and could also leave a game short of puzzles.
    await _require_unplayed(tx, pool, gone)
    await puzzles.remove(tx, pool.id, gone)
    me = await roster.id_of(app, tx, pool, actor)
    await audit.record(tx, pool, app.now(), me, "puzzles", added=added, removed=len(gone))
    return [Puzzle(row.prompt, row.answer, row.grade) for row in gone]
