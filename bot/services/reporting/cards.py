"""All that the card of a match shows."""

from dataclasses import dataclass, field

from bot.ladder.effects import Effect, effect
from bot.ladder.matches import Match, Player
from bot.services import ladders
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.ledger.replaying import career_of, careers_before, replay_before
from bot.services.reporting.backdating import decay_undone
from bot.services.reporting.decisions import WAITING
from bot.services.reporting.suspicions import Suspicions, suspicions
from db import audit, history, players, responses, waiting
from db.audit import AuditRow
from db.connection import Session
from db.matches import MatchRow
from db.players import PlayerRow
from db.responses import ResponseRow

_CORRECTIONS = ("add", "edit", "void", "restore")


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
    suspicions: Suspicions = field(default_factory=Suspicions)
    # The latest by a moderator.
    correction: AuditRow | None = None

    @property
    def is_waiting(self) -> bool:
        return self.row.status in WAITING


async def card(app: App, actor: Actor | None, ladder_id: int, number: int) -> Card:
    async with app.db.read() as tx:
        return await card_in(app, tx, actor, ladder_id, number)


async def card_in(app: App, tx: Session, actor: Actor | None, ladder_id: int, number: int) -> Card:
    ladder = await ladders.load(app, tx, ladder_id, actor)
    return await read(tx, ladder, *await log.get(tx, ladder, number, or_adjustment=True), app.now())


async def pending(app: App, actor: Actor, ladder_id: int, first: int, limit: int) -> tuple[list[Card], int]:
    """The reports that wait, from a number on, and how many wait in all."""
    async with app.db.read() as tx:
        ladder = await ladders.load_as_moderator(app, tx, ladder_id, actor)
        found = await waiting.of_ladder(tx, ladder_id)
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
    if not card.is_waiting:
        last = await audit.page(tx, ladder.id, row.number, None, 0, 1)
        card.correction = next((each for each in last if each.action in _CORRECTIONS), None)
    if row.status == "confirmed":
        card.effects = await effects(tx, ladder, row)
    elif card.is_waiting:
        card.decay_undone = await decay_undone(tx, ladder, row.position, match, now)
        card.suspicions = await suspicions(tx, ladder, row, match)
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
