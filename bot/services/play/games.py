"""A match in progress: starting one, reading it, and tying it to the report that ends it."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from bot.ladder.matches import MAX_PLAYERS, Match, Player, Side
from bot.ladder.refusal import Refusal
from bot.services import ladders, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.play import games_holds
from bot.services.rankings.stakes import ready
from db import games, players, queue
from db.connection import Session
from db.games import GameRow, Seat
from db.players import PlayerRow

# Time to put a cancelled report right, in a game that would have expired meanwhile.
_REOPENED_SECONDS = 3600
# The reminder comes when a quarter of the time is left, but no sooner than this before the end.
_LONGEST_NOTICE = 3 * 86_400


class Game(NamedTuple):
    ladder: Ladder
    row: GameRow
    seats: list[Seat]
    people: dict[Player, PlayerRow]
    # While it is played: each side's mean chance of finishing ahead of another.
    chances: Sequence[float] = ()

    @property
    def id(self) -> int:
        return self.row.id

    @property
    def sides(self) -> list[tuple[int, ...]]:
        count = self.seats[-1].side + 1
        return [tuple(seat.player_id for seat in self.seats if seat.side == side) for side in range(count)]


def unplayed(sides: Sequence[Sequence[Player]], at: int) -> Match:
    """What a rating system needs to give odds."""
    return Match(at, tuple(Side(tuple(side), 1) for side in sides))


def _reminder_time(starts: int, ends: int) -> int:
    return ends - min((ends - starts) // 4, _LONGEST_NOTICE)


async def busy(tx: Session, ladder: Ladder) -> set[int]:
    """The players who are in as many games as the ladder allows."""
    return await games.in_at_least(tx, ladder.id, ladder.settings.games_at_once)


async def require_free(app: App, tx: Session, ladder: Ladder, ids: Sequence[int]) -> None:
    ladder.require_taking_results()
    await roster.require_unmerged(tx, ids)
    await roster.require_in_play(app, tx, ladder.id, ids)
    for player in sorted((await busy(tx, ladder)).intersection(ids)):
        name, most = (await roster.find(tx, ladder, player)).name, ladder.settings.games_at_once
        raise Refusal(
            f"{name} is already in {'a game' if most == 1 else f'{most} games'} on {ladder.name}. "
            "A game has to be reported or called off first; /playing shows it."
        )


async def start(
    app: App,
    tx: Session,
    ladder: Ladder,
    sides: Sequence[Sequence[int]],
    *,
    best_of: int | None = None,
    is_unasked: bool = False,
) -> int:
    """Inside the caller's write transaction, so that nobody can be seated twice at once."""
    ids = [player for side in sides for player in side]
    if len(sides) < 2 or not all(sides) or len(set(ids)) < len(ids) or len(ids) > MAX_PLAYERS:
        raise Refusal(f"A game needs two sides or more, of up to {MAX_PLAYERS} different players in all.")
    await require_free(app, tx, ladder, ids)
    now, settings = app.now(), ladder.settings
    seconds = settings.game_hours * 3600
    # Or anyone could hide from decay behind a game that the other side has never heard of.
    hold_days = settings.game_hold_days if settings.decay and not is_unasked else 0
    row = GameRow(
        0, "playing", best_of, now, now + seconds, hold_days, _reminder_time(now, now + seconds), is_unasked
    )
    row = row._replace(id=await games.add(tx, ladder.id, row, sides))
    await queue.remove_players(tx, ladder.id, ids)
    # These days are yet to close, so there is nothing to replay.
    await games_holds.store(tx, ladder, row)
    return row.id


async def read(tx: Session, ladder: Ladder, game_id: int, now: int | None = None) -> Game:
    """With the odds, if given the time."""
    row = await games.get(tx, ladder.id, game_id)
    if row is None:
        raise Refusal(f"{ladder.name} has no game {game_id}.")
    seats = await games.seats(tx, game_id)
    found = Game(ladder, row, seats, await players.by_ids(tx, [seat.player_id for seat in seats]))
    if now is None or row.state != "playing":
        return found
    replay, at = await ready(tx, ladder, list(found.people), now)
    sides = found.sides
    odds, sums = replay.tables["lifetime"].system.odds(unplayed(sides, at)), [0.0] * len(sides)
    for (one, other), chance in zip(combinations(range(len(sides)), 2), odds, strict=True):
        sums[one] += chance
        sums[other] += 1 - chance
    return found._replace(chances=[each / (len(sides) - 1) for each in sums])


async def game(app: App, actor: Actor | None, ladder_id: int, game_id: int) -> Game:
    async with app.db.read() as tx:
        return await read(tx, await ladders.load(app, tx, ladder_id, actor), game_id, app.now())


async def playing(app: App, actor: Actor, ladder_id: int, who: roster.Who) -> list[Game]:
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        player = await roster.find(tx, ladder, who)
        rows = await games.live_of(tx, ladder_id, player.id)
        if not rows:
            raise Refusal(f"{player.name} has no game in progress. Find one with /queue join.")
        return [await read(tx, ladder, row.id, app.now()) for row in rows]


async def remember(app: App, game_id: int, channel_id: int, message_id: int) -> None:
    """The message that is kept up to date as the game's card."""
    async with app.db.write() as tx:
        await games.set_message(tx, game_id, channel_id, message_id)


async def ended_by(tx: Session, ladder: Ladder, match: Match) -> GameRow | None:
    """The oldest game in progress between exactly these sides, unless the match is from a day before it."""
    sides, day = {frozenset(side.players) for side in match.sides}, ladder.calendar.day
    for row in await games.live_of(tx, ladder.id, match.players[0]):
        seated = (await read(tx, ladder, row.id)).sides
        if day(match.at) >= day(row.started_at) and sides == set(map(frozenset, seated)):
            return row
    return None


async def close(tx: Session, row: GameRow, match: Match, number: int) -> None:
    if row.best_of and not match.abandoned and not any(side.forfeit for side in match.sides):
        needed, (won, lost) = row.best_of // 2 + 1, (side.score for side in match.sides)
        if won != needed or lost not in range(needed):
            raise Refusal(
                f"This is a best of {row.best_of}, which ends when one side has won {needed}. "
                f"Give the set's score, like {needed}-{needed - 1}."
            )
    await games.save(tx, row._replace(state="reported", number=number))


async def overrule(tx: Session, ladder: Ladder, match: Match, number: int) -> None:
    """A moderator's result ends the game between its sides, whose card would otherwise count it again."""
    if row := await ended_by(tx, ladder, match):
        await games.save(tx, row._replace(state="reported", number=number))


async def reopen(tx: Session, ladder: Ladder, number: int, now: int) -> None:
    """The game whose report this was, if any, has no result again. It is over if a player has no room for it."""
    for row in await games.reported_as(tx, ladder.id, number):
        if await busy(tx, ladder) & {seat.player_id for seat in await games.seats(tx, row.id)}:
            await games.save(tx, row._replace(state="expired", number=None))
            continue
        ends = max(row.expires_at, now + _REOPENED_SECONDS)
        remind_at = _reminder_time(row.started_at, ends)
        due_at = remind_at if remind_at > now else ends
        await games.save(tx, row._replace(state="playing", number=None, expires_at=ends, due_at=due_at))
