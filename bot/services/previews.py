"""Who would move if a change were made."""

import asyncio
from typing import NamedTuple

from bot.ladder.board import Standing, Vantage, standings
from bot.ladder.calendar import Scope
from bot.ladder.matches import Player
from bot.services import boards
from bot.services.app import App
from bot.services.ladders import load
from bot.services.replaying import Draft, career_of, derive, replay_before
from db import history, players
from db.matches import END, START


class Move(NamedTuple):
    name: str
    player: Player
    # None for someone who is not on the board.
    before: Standing | None
    after: Standing | None

    @property
    def points(self) -> float:
        """Infinite for someone who joins or leaves the board."""
        if self.before and self.after:
            return self.after.points - self.before.points
        return float("inf") if self.after else float("-inf")

    @property
    def shows(self) -> bool:
        # Under `bayes` a correction nudges everyone who played later, by too little to be worth a line.
        if self.before is None or self.after is None:
            return True
        was, now = self.before, self.after
        return abs(self.points) >= 1 or (was.rank, was.division) != (now.rank, now.division)


class Preview(NamedTuple):
    # For the main board, then lifetime if that is another; the largest moves first.
    moves: dict[Scope, list[Move]]
    rows: dict[Scope, list[Standing]]


async def preview(app: App, draft: Draft) -> Preview:
    changed, now = draft.ladder, app.now()
    today = changed.calendar.day(now)
    async with app.db.read_at_length() as tx:
        ladder = await load(app, tx, changed.id)
        since = draft.since if ladder.generation == changed.generation else START
        earlier = await history.everyone_before(tx, ladder.id, changed.generation, since, START[0])
        latest = {player: career for player, _, career in earlier}
        replay = await replay_before(tx, changed, since, latest)
        while since != END:
            entries, since = await draft.entries(tx, since)
            _, rows = await asyncio.to_thread(derive, replay, entries)
            latest.update(row[2:] for row in rows)
        names = {player: row.name for player, row in (await players.by_ids(tx, latest)).items()}
        careers = [(player, names[player], career_of(changed, career)) for player, career in latest.items()]
        result = Preview({}, {})
        scopes: tuple[Scope, ...] = (changed.settings.main_scope, "lifetime")
        for scope in dict.fromkeys(scopes):
            after = await asyncio.to_thread(standings, Vantage(replay, scope, today, now), careers)
            old_scope: Scope = scope if scope in ladder.settings.scopes else "lifetime"
            before = (await boards.ranking(app, tx, ladder, old_scope, today, now)).rows
            result.moves[scope], result.rows[scope] = _moves(before, after), after
    return result


def _moves(before: list[Standing], after: list[Standing]) -> list[Move]:
    old, new = ({row.player: row for row in rows} for rows in (before, after))
    moves = (Move(row.name, player, old.get(player), new.get(player)) for player, row in (old | new).items())
    return sorted((move for move in moves if move.shows), key=lambda move: -abs(move.points))
