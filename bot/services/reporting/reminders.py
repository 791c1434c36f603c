"""Reports that are left waiting: one reminder each, and confirmation by time where a ladder wants it."""

from typing import NamedTuple

from bot.services import ladders
from bot.services.app import App
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.ledger.changes import Change, commit
from bot.services.reporting import cards, decisions
from bot.services.reporting.cards import Card
from db import players, waiting
from db.players import PlayerRow

# What fits in one message. The rest follow on the next tick.
_REMINDED_AT_ONCE = 10


class Reminder(NamedTuple):
    ladder: Ladder
    cards: list[Card]
    # The members who can confirm one of them themselves, and whether any needs a moderator.
    members: list[int]
    needs_moderator: bool
    last_moderator: PlayerRow | None


async def overdue(app: App, now: int) -> list[int]:
    async with app.db.read() as tx:
        return await waiting.ladders_overdue(tx, now)


async def confirm_overdue(app: App, ladder_id: int, now: int) -> list[int]:
    async def edit(change: Change) -> list[int]:
        ladder, confirmed = change.ladder, []
        for row, seats in await waiting.of_ladder(change.tx, ladder_id):
            if row.status == "pending" and row.counts_at is not None and row.counts_at <= now:
                await waiting.stop_clock(change.tx, ladder_id, row.number)
                if ladder.settings.auto_confirm_hours and ladder.suspended(now).isdisjoint(
                    seat[1] for seat in seats
                ):
                    await decisions.decide(change, now, None, row, "confirmed", "Nobody disputed it in time")
                    confirmed.append(row.number)
        return confirmed

    return await commit(app, ladder_id, None, edit)


async def take_reminder(app: App, ladder_id: int, now: int) -> Reminder:
    async with app.db.write() as tx:
        ladder = await ladders.load(app, tx, ladder_id)
        numbers = await waiting.take_unreminded(
            tx, ladder_id, now - ladder.settings.reminder_hours * 3600, _REMINDED_AT_ONCE
        )
        due = [await cards.read(tx, ladder, *await log.get(tx, ladder, number), now) for number in numbers]
        moderator = await players.last_moderator(
            tx, ladder_id, [player for card in due for player in card.match.players]
        )
    members, needs_moderator = [], False
    for card in due:
        backers = {card.row.reporter_id, *(said.player_id for said in card.said)}
        silent = [
            [card.people[p].discord_id for p in side.players]
            for side in card.match.sides
            if backers.isdisjoint(side.players)
        ]
        if (
            card.row.status == "pending"
            and ladder.settings.confirmation == "opponent"
            and silent
            and all(map(any, silent))
        ):
            members += [member for side in silent for member in side if member]
        else:
            needs_moderator = True
    return Reminder(ladder, due, list(dict.fromkeys(members)), needs_moderator, moderator)


async def put_back(app: App, reminder: Reminder) -> None:
    async with app.db.write() as tx:
        for card in reminder.cards:
            await waiting.remind_again(tx, reminder.ladder.id, card.row.number)
