"""What is done to a match in progress: its result, calling it off, a substitute, and time running out."""

import re
from typing import NamedTuple

from bot.files.texts import folded
from bot.ladder import typed_results
from bot.ladder.matches import Match, Side, places_from
from bot.ladder.refusal import Refusal
from bot.services import audit, ladders, roster
from bot.services.app import Actor, App
from bot.services.ledger.changes import Change, commit
from bot.services.managing import events
from bot.services.play import games, games_holds
from bot.services.play.games import Game
from bot.services.reporting import reports
from bot.services.roster import Who
from db import games as game_rows
from db import players, queue
from db.connection import Session
from db.players import PlayerRow

# Short enough for a hundred players to fit a form.
_HANDLE_LENGTH = 32


class Won(NamedTuple):
    # None for a draw.
    side: int | None


class Score(NamedTuple):
    # The first side's first.
    typed: str


class Order(NamedTuple):
    typed: str


class Upkeep(NamedTuple):
    changed: list[Game]
    to_remind: list[Game]


async def _live(app: App, tx: Session, actor: Actor, ladder_id: int, game_id: int) -> tuple[Game, int | None]:
    """The game, and this person's player unless they are there only as a moderator."""
    ladder = await ladders.load(app, tx, ladder_id, actor)
    game, me = await games.read(tx, ladder, game_id), await players.by_discord_id(tx, ladder_id, actor.id)
    if game.row.number:
        raise Refusal(f"This game is reported already, as match #{game.row.number}. Answer on that card.")
    if game.row.state == "cancelled":
        raise Refusal("This game was called off. If it was played all the same, use /report.")
    if game.row.state == "expired" or game.row.expires_at <= app.now():
        raise Refusal("This game has expired. If it was played, use /report.")
    if me and me.id in game.people:
        return game, me.id
    if not ladder.is_moderator(actor):
        raise Refusal("Only this game's players and the moderators can do that.")
    return game, None


async def to_report(app: App, actor: Actor, ladder_id: int, game_id: int) -> Game:
    """The game, if this person could report it."""
    async with app.db.read() as tx:
        return (await _live(app, tx, actor, ladder_id, game_id))[0]


def _handles(game: Game) -> dict[int, str]:
    """A form takes no mentions, so each player gets a name that is theirs alone and reads as nothing else."""
    handles: dict[int, str] = {}
    for seat in game.seats:
        handle = "_".join(re.findall(r"\w+", game.people[seat.player_id].name))[:_HANDLE_LENGTH] or "player"
        while folded(handle) in map(folded, handles.values()) or not re.search(r"[^\W\d]", handle):
            handle += "x"
        handles[seat.player_id] = handle
    return handles


def line_up(game: Game) -> list[str]:
    """The sides, as lines to be put in order."""
    handles = _handles(game)
    return [" ".join(f"@{handles[player]}" for player in side) for side in game.sides]


def _in_order(game: Game, typed: str) -> tuple[Side, ...]:
    ids = {folded(handle): player for player, handle in _handles(game).items()}
    sides = typed_results.group(typed, game.ladder.settings.score_order, lambda name: folded(name) in ids)
    return tuple(
        side._replace(players=tuple(ids.get(folded(str(who))) for who in side.players)) for side in sides
    )


async def report(app: App, actor: Actor, ladder_id: int, game_id: int, result: Won | Score | Order) -> int:
    """Returns the number of the report."""
    async with app.db.write() as tx:
        game, _ = await _live(app, tx, actor, ladder_id, game_id)
        if len(game.people) < len(game.seats):
            raise Refusal("Two of this game's players have been merged into one. Call it off.")
        if isinstance(result, Order):
            sides = _in_order(game, result.typed)
        else:
            sides = reports.with_kills(game.ladder, _two_sides(game, result))
        is_each_once = sum(len(side.players) for side in sides) == len(game.seats)
        if not is_each_once or {frozenset(side.players) for side in sides} != set(map(frozenset, game.sides)):
            raise Refusal("List each of this game's sides once, with the names as the form has them.")
        match = events.valued(
            game.ladder, Match(app.now(), tuple(sorted(sides, key=lambda side: side.place)))
        )
        return await reports.enter(app, tx, actor, game.ladder, match, game.row)


def _two_sides(game: Game, result: Won | Score) -> tuple[Side, ...]:
    if isinstance(result, Score):
        scores = typed_results.pair(result.typed, f"{game.people[game.sides[0][0]].name}'s side first")
        places = places_from(scores, game.ladder.settings.score_order)
        return tuple(map(Side, game.sides, places, scores))
    return tuple(Side(ids, 1 if result.side in (None, side) else 2) for side, ids in enumerate(game.sides))


async def call_off(app: App, actor: Actor, ladder_id: int, game_id: int, *, wanted: bool) -> None:
    """A moderator who is not playing cancels it. A player asks to, or ends every request to."""
    async with app.db.write() as tx:
        game, me = await _live(app, tx, actor, ladder_id, game_id)
        if me is None and not wanted:
            raise Refusal("Only this game's players can take that back.")
        mine = {seat.side for seat in game.seats if seat.player_id == me}
        chosen = [seat.seat for seat in game.seats if seat.player_id == me or not wanted]
        await game_rows.set_calls_off(tx, game_id, chosen, wanted)
        willing = mine | {seat.side for seat in game.seats if seat.calls_off}
        # A side of guests has nobody to press the button.
        asked = {seat.side for seat in game.seats if game.people[seat.player_id].discord_id}
        # Nobody is kept out of the queue by a game that they never agreed to.
        is_off = wanted and (me is None or game.row.is_unasked or asked <= willing)
        await game_rows.save(tx, game.row._replace(state="cancelled") if is_off else game.row)
        if me is None:
            moderator = await roster.id_of(app, tx, game.ladder, actor)
            await audit.record(
                tx,
                game.ladder,
                app.now(),
                moderator,
                "call-off",
                game=game_id,
                players=[seat.player_id for seat in game.seats],
            )


async def substitute(
    app: App, actor: Actor, ladder_id: int, leaving: Who, joining: Who, game_id: int | None
) -> tuple[Game, PlayerRow]:
    """Returns the game as it was, and who left it."""
    async with app.db.write() as tx:
        ladder = await ladders.load_as_moderator(app, tx, ladder_id, actor)
        old, new = await roster.find(tx, ladder, leaving), await roster.enrol(app, tx, ladder, joining)
        theirs = [
            row.id for row in await game_rows.live_of(tx, ladder_id, old.id) if game_id in (None, row.id)
        ]
        if not theirs:
            raise Refusal(
                f"{old.name} is not in {'that' if game_id else 'a'} game in progress. See /playing."
            )
        if theirs[1:]:
            raise Refusal(f"Say which of {old.name}'s games, with the game option: {str(theirs)[1:-1]}.")
        game, me = await _live(app, tx, actor, ladder_id, theirs[0])
        moderator = await roster.id_of(app, tx, ladder, actor)
        if me is not None or new.id == moderator:
            raise Refusal("That game is, or would be, your own, so it takes another moderator.")
        if new.id in game.people:
            raise Refusal(f"{new.name} is in that game already. Pick someone else.")
        await games.require_free(app, tx, ladder, [new.id])
        seat = next(seat for seat in game.seats if seat.player_id == old.id)
        await game_rows.put(
            tx, ladder_id, game.id, [seat._replace(player_id=new.id, joined_at=app.now(), calls_off=0)]
        )
        await game_rows.save(tx, game.row)
        await queue.remove_players(tx, ladder_id, [new.id])
        await audit.record(
            tx, ladder, app.now(), moderator, "substitute", subject=old.id, game=game.id, players=[new.id]
        )
        return game, old


async def ladders_due(app: App, now: int, guild_id: int | None) -> list[int]:
    async with app.db.read() as tx:
        return await game_rows.ladders_due(tx, now, guild_id)


async def keep_up(app: App, ladder_id: int, now: int) -> Upkeep:
    """Expire games, take the reminders that are due, and make decay follow every game that has changed."""

    async def edit(change: Change) -> Upkeep:
        tx, ladder, reminded = change.tx, change.ladder, set()
        for row in await game_rows.due(tx, ladder_id, now):
            if row.expires_at <= now:
                await game_rows.save(tx, row._replace(state="expired"))
            else:
                await game_rows.save(tx, row._replace(due_at=row.expires_at))
                reminded.add(row.id)
        changed = []
        for row in await game_rows.take_stale(tx, ladder_id):
            if (day := await games_holds.store(tx, ladder, row)) is not None:
                change.replay_from((ladder.calendar.instant(day + 1), 0))
            changed.append(await games.read(tx, ladder, row.id, now))
        return Upkeep(
            changed, [game for game in changed if game.id in reminded and not ladder.settings.closed]
        )

    return await commit(app, ladder_id, None, edit)


async def remind_again(app: App, game: Game) -> None:
    async with app.db.write() as tx:
        row = (await games.read(tx, game.ladder, game.id)).row
        await game_rows.save(tx, row._replace(due_at=min(app.now() + 1, row.expires_at)))
