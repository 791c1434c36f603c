"""A ladder's confirmed matches, for a results file."""

from typing import NamedTuple

from bot.files.results import Person
from bot.ladder.matches import Match, Player
from bot.services import ladders, log
from bot.services.app import App
from db import players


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
