"""All that the card of a match shows."""

from dataclasses import dataclass, field

from bot.ladder.effects import Effect, effect
from bot.ladder.matches import Match, Player
from bot.services import ladders, log
from bot.services.app import Actor, App
from bot.services.backdating import decay_undone
from bot.services.decisions import WAITING
from bot.services.ladders import Ladder
from bot.services.replaying import career_of, careers_before, replay_before
from bot.services.reports import same_result
from db import history, matches, players, responses
from db.connection import Session
from db.matches import MatchRow
from db.players import PlayerRow
from db.responses import ResponseRow

# Another report between the same players this close in time may be the same game.
_NEARBY = 3 * 3600


@dataclass(slots=True)
class Card:
    ladder: Ladder
    row: MatchRow
    match: Match
    people: dict[Player, PlayerRow]
    said: list[ResponseRow]
    # The channel and message of each copy.
    messages: list[tuple[int, int]]
    effects: dict[Player, Effect] = field(default_factory=dict)
    decay_undone: dict[Player, int] = field(default_factory=dict)
    in_past_season: bool = False
    # The latest other report between the same players, and whether it has the same result.
    nearby: tuple[int, bool] | None = None

    @property
    def is_waiting(self) -> bool:
        return self.row.status in WAITING


async def card(app: App, actor: Actor | None, ladder_id: int, number: int) -> Card:
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        return await read(tx, ladder, *await log.get(tx, ladder, number), app.now())


async def waiting(app: App, actor: Actor, ladder_id: int, first: int, limit: int) -> tuple[list[Card], int]:
    """The reports that wait, from a number on, and how many wait in all."""
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        ladder.require_moderator(actor)
        found = await matches.waiting(tx, ladder_id)
        page = [(row, log.match_of(row, seats)) for row, seats in found if row.number >= first][:limit]
        return [await read(tx, ladder, row, match, app.now()) for row, match in page], len(found)


async def remember(app: App, card: Card, channel_id: int, message_id: int) -> None:
    async with app.db.write() as tx:
        await responses.add_card(tx, card.ladder.id, card.row.number, channel_id, message_id)


async def read(tx: Session, ladder: Ladder, row: MatchRow, match: Match, now: int) -> Card:
    people = await players.by_ids(tx, [*match.players, row.reporter_id, row.decider_id])
    card = Card(
        ladder,
        row,
        match,
        people,
        await responses.of_match(tx, ladder.id, row.number),
        await responses.cards(tx, ladder.id, row.number),
    )
    card.in_past_season = ladder.calendar.season(ladder.calendar.day(match.at)).last < ladder.calendar.day(
        now
    )
    if row.status == "confirmed":
        card.effects = await effects(tx, ladder, row)
    elif card.is_waiting:
        card.decay_undone = await decay_undone(tx, ladder, row.position, match, now)
        near = await matches.around(tx, ladder.id, match.players[0], match.at - _NEARBY, match.at + _NEARBY)
        for other_row, seats in near:
            other = log.match_of(other_row, seats)
            is_same = same_result(match, other)
            is_rival = other_row.status in WAITING and other_row.reporter_id != row.reporter_id
            if (
                other_row.number < row.number
                and {*other.players} == {*match.players}
                and (is_same or is_rival)
            ):
                card.nearby = other_row.number, is_same
    return card


async def effects(tx: Session, ladder: Ladder, row: MatchRow) -> dict[Player, Effect]:
    following = row.played_at, row.number + 1
    after = {
        player: career_of(ladder, career)
        for _, _, player, career in await history.between(tx, ladder.generation, row.position, following)
    }
    before = await careers_before(tx, ladder, row.position, after)
    replay = await replay_before(tx, ladder, row.position)
    return {player: effect(replay, player, before.get(player), career) for player, career in after.items()}
