"""Why a match moved its players as it did."""

from typing import NamedTuple

from bot.files.results import Person
from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.ladder.systems.base import Part
from bot.services import ladders, roster
from bot.services.app import Actor, App
from bot.services.ledger import log
from bot.services.ledger.replaying import replay_before
from bot.services.reporting import cards
from bot.services.reporting.cards import Card
from db import matches


class Explanation(NamedTuple):
    card: Card
    # For each pair of sides: by lifetime ratings, and by those of the main board.
    odds: list[float]
    main_odds: list[float]
    parts: dict[Player, list[Part]]


async def explain(app: App, actor: Actor, ladder_id: int, number: int | None) -> Explanation:
    """Without a number, the actor's latest match."""
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        if number is None:
            me = await roster.find(tx, ladder, Person(actor.name, actor.id))
            number = await matches.last_rated(tx, ladder.id, ladder.generation, me.id)
            if number is None:
                raise Refusal("You have no confirmed games yet. Give the number of a match.")
        row, match = await log.get(tx, ladder, number)
        card = await cards.read(tx, ladder, row, match, app.now())
        if not card.effects:
            state = (
                f"is {row.status}"
                if row.status != "confirmed"
                else "was abandoned"
                if match.abandoned
                else "was past the day's repeat limit"
            )
            raise Refusal(f"Match #{number} {state}, so it has moved no rating.")
        replay = await replay_before(tx, ladder, row.position, match.players)
    replay.turn_to(match.at)
    replay.admit(match.players, match.at)
    main = replay.tables[ladder.settings.main_scope].system
    return Explanation(
        card, replay.tables["lifetime"].system.odds(match), main.odds(match), main.explain(match)
    )
