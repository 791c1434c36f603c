"""Inviting to a puzzle game, and each move in it. Whatever is pressed, the clock is looked at first."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.ladder.refusal import Refusal
from bot.services import ladders, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.ledger.changes import Change, commit
from bot.services.play import puzzle_pools
from bot.services.play.puzzle_rounds import INTERRUPTED, Course, Round, is_interrupted, rounds_of, watch_key
from bot.services.reporting import cards
from bot.services.reporting.cards import Card
from db import players, puzzles
from db.connection import Session
from db.players import PlayerRow
from db.puzzles import GameRow

INVITATION_SECONDS = 300
# Each game edits its message every few seconds, and Discord limits how often a bot may.
MAX_OPEN_GAMES = 25
_KEPT_SECONDS = 86_400


class Game(NamedTuple):
    ladder: Ladder
    row: GameRow
    # By seat. The bot has none.
    people: list[PlayerRow]
    rounds: list[Round]
    card: Card | None
    # Why the move was not taken. It is no `Refusal`, since the clock may have moved the game on.
    objection: str | None = None


async def _row(tx: Session, ladder_id: int, game_id: int) -> GameRow:
    if row := await puzzles.game(tx, ladder_id, game_id):
        return row
    raise Refusal("That game is over. Start another with /puzzle play.")


async def look(app: App, actor: Actor | None, ladder_id: int, game_id: int) -> Game:
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        row = await _row(tx, ladder_id, game_id)
        people = await players.by_ids(tx, row.humans)
    card = await cards.card(app, None, ladder_id, row.number) if row.number else None
    return Game(ladder, row, [people[player] for player in row.humans], rounds_of(row), card)


async def _require_free(app: App, tx: Session, ladder: Ladder, ids: list[int]) -> None:
    ladder.require_open()
    await roster.require_unmerged(tx, ids)
    await roster.require_in_play(app, tx, ladder.id, ids)
    games = await puzzles.open_in_guild(tx, ladder.guild_id)
    playing = [game for game in games if game.state == "playing" and not is_interrupted(app, game)]
    busy = await players.by_ids(tx, [player for game in playing for player in game.humans])
    for player in (await players.by_ids(tx, ids)).values():
        if player.is_erased:
            raise Refusal("Whoever invited you has left the ladder. Press Decline.")
        if any(other.discord_id == player.discord_id for other in busy.values()):
            raise Refusal(f"{player.name} is in a puzzle game already. Try again when it is over.")
    await puzzle_pools.stock(app, tx, ladder)


async def start(app: App, actor: Actor, name: str | None, opponent: roster.Who | None) -> Game:
    """Invite an opponent, or begin at once against the bot."""
    named = await ladders.find(app, actor.guild_id, name) if name else None
    async with app.db.write() as tx:
        ladder = await puzzle_pools.puzzle_ladder(app, tx, actor, named)
        me = await roster.id_of(app, tx, ladder, actor)
        them = await roster.enrol(app, tx, ladder, opponent) if opponent else None
        if them and them.id == me:
            raise Refusal("You can't play yourself. Leave out the opponent to play the bot.")
        now = app.now()
        games = [game for game in await puzzles.open_in_guild(tx, actor.guild_id) if game.deadline > now]
        if them and any(game.state == "invited" and game.first_id == me for game in games):
            raise Refusal("Your last invitation is still open. Press Decline on it to take it back.")
        if len(games) >= MAX_OPEN_GAMES:
            raise Refusal(f"This server has {MAX_OPEN_GAMES} puzzle games open, which is the most. Try soon.")
        row = GameRow(
            0,
            ladder.id,
            me,
            them.id if them else None,
            "invited",
            now + INVITATION_SECONDS,
            actor.channels[0],
        )
        await _require_free(app, tx, ladder, row.humans)
        await puzzles.clear_games(tx, ladder.id, now - _KEPT_SECONDS)
        row = await puzzles.add_game(tx, row)
        if not them:
            await Course(app, Change(tx, ladder), row).begin()
    return await look(app, actor, ladder.id, row.id)


async def _move(
    app: App,
    actor: Actor | None,
    ladder_id: int,
    game_id: int,
    step: Callable[[Course], Awaitable[str | None]],
) -> Game:
    async def edit(change: Change) -> str | None:
        return await step(Course(app, change, await _row(change.tx, ladder_id, game_id)))

    objection = await commit(app, ladder_id, actor, edit)
    game = await look(app, actor, ladder_id, game_id)
    if not game.row.is_open:
        app.under_way.discard(watch_key(game.row))
    return game._replace(objection=objection)


async def _seat(course: Course, actor: Actor) -> int:
    me = await players.by_discord_id(course.change.tx, course.row.ladder_id, actor.id)
    if me is None or me.id not in course.row.humans:
        raise Refusal("This game is someone else's. Start your own with /puzzle play.")
    await course.catch_up()
    return course.row.humans.index(me.id)


async def reply(app: App, actor: Actor, ladder_id: int, game_id: int, *, accepts: bool) -> Game:
    async def step(course: Course) -> str | None:
        seat = await _seat(course, actor)
        if course.row.state != "invited":
            return course.row.why_off or "This game has already begun."
        if not accepts:
            await course.call_off(
                "The invitation was declined." if seat else "The invitation was taken back."
            )
        elif seat == 0:
            return "It is for your opponent to accept."
        else:
            await _require_free(app, course.change.tx, course.change.ladder, course.row.humans)
            await course.begin()
        return None

    return await _move(app, actor, ladder_id, game_id, step)


def _objection(course: Course, seat: int, number: int) -> str | None:
    rounds = rounds_of(course.row)
    if course.row.state != "playing":
        return course.row.why_off or "This game is over."
    if number != len(rounds):
        return f"Round {number} is over. You still have your answer for the next."
    return "You have had your one answer this round." if seat in rounds[-1].spent else None


async def may_answer(app: App, actor: Actor, ladder_id: int, game_id: int, number: int) -> Game:
    async def step(course: Course) -> str | None:
        return _objection(course, await _seat(course, actor), number)

    return await _move(app, actor, ladder_id, game_id, step)


async def answer(
    app: App, actor: Actor, ladder_id: int, game_id: int, number: int, typed: str | None
) -> Game:
    """None is a pass."""

    async def step(course: Course) -> str | None:
        seat = await _seat(course, actor)
        if not (objection := _objection(course, seat, number)):
            await course.answer(seat, typed)
        return objection

    return await _move(app, actor, ladder_id, game_id, step)


async def catch_up(app: App, row: GameRow) -> Game:
    return await _move(app, None, row.ladder_id, row.id, Course.catch_up)


async def interrupt(app: App, row: GameRow) -> Game:
    return await _move(app, None, row.ladder_id, row.id, lambda course: course.call_off(INTERRUPTED))


async def remember(app: App, row: GameRow, message_id: int) -> Game:
    return await _move(app, None, row.ladder_id, row.id, lambda course: course.save(message_id=message_id))


async def open_games(app: App) -> list[GameRow]:
    async with app.db.read() as tx:
        return await puzzles.open_games(tx)
