"""Who would move if a change were made."""

import asyncio
from collections.abc import Iterable
from typing import NamedTuple

from bot.ladder.board import Standing, Standings, Vantage
from bot.ladder.calendar import Scope
from bot.ladder.career import Career
from bot.ladder.matches import Player
from bot.ladder.replay import Replay
from bot.services.app import App
from bot.services.ladders import load
from bot.services.ledger.replaying import Draft, career_of, careers_before, derive, replay_before
from bot.services.rankings import boards
from db import history, players
from db.connection import Session
from db.matches import END, START, Position

# Someone whose points stay is listed for a change of rank only this near the top.
_BYSTANDERS = 25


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
    rows: dict[Scope, Standings]


async def preview(app: App, draft: Draft) -> Preview:
    changed, now = draft.ladder, app.now()
    today, hidden = changed.calendar.day(now), changed.suspended(now)
    async with app.db.read_at_length() as tx:
        ladder = await load(app, tx, changed.id)
        # Otherwise only those who play from `since` on can move, and the rest of each board stands.
        is_whole = ladder.generation != changed.generation or ladder.settings != changed.settings
        since = START if is_whole else draft.since
        if is_whole or changed.settings.decay_skips_quiet_days:
            involved: set[Player] = {row.id for row in await players.of_ladder(tx, ladder.id)}
        else:
            involved = {*await history.players_from(tx, ladder.generation, since)}
        replay, latest = await _replayed(tx, draft, since, involved)
        people = await players.by_ids(tx, involved | latest.keys())
        careers = [
            (player, row.name, None if player in hidden else latest.get(player))
            for player, row in people.items()
        ]
        result = Preview({}, {})
        scopes: tuple[Scope, ...] = (changed.settings.main_scope, "lifetime")
        for scope in dict.fromkeys(scopes):
            old_scope: Scope = scope if scope in ladder.settings.scopes else "lifetime"
            before = (await boards.ranking(app, tx, ladder, old_scope, today, now)).rows
            after = result.rows[scope] = await asyncio.to_thread(
                before.updated, Vantage(replay, scope, today, now), careers
            )
            result.moves[scope] = await asyncio.to_thread(_moves, before, after, people)
    return result


async def _replayed(
    tx: Session, draft: Draft, since: Position, involved: set[Player]
) -> tuple[Replay, dict[Player, Career]]:
    """Play the draft from a position to its end, and return the last career of each who is involved."""
    start, known, stored = since, set[Player](), dict[Player, bytes]()
    replay = await replay_before(tx, draft.ladder, start, ())
    latest = await careers_before(tx, draft.ladder, start, involved)
    while since != END:
        entries, since = await draft.entries(tx, since)
        arriving = {player for entry in entries for player in entry.match.players} - known
        known |= arriving
        for player, career in (await careers_before(tx, draft.ladder, start, arriving)).items():
            replay.recall(player, career)
        stored.update(row[2:] for row in (await asyncio.to_thread(derive, replay, entries))[1])
    return replay, latest | {player: career_of(draft.ladder, career) for player, career in stored.items()}


def _moves(before: Standings, after: Standings, involved: Iterable[Player]) -> list[Move]:
    watched = dict.fromkeys(
        [*involved, *(row.player for rows in (before, after) for row in rows[:_BYSTANDERS])]
    )
    pairs = ((before.of(player), after.of(player)) for player in watched)
    moves = (Move(row.name, row.player, old, new) for old, new in pairs if (row := new or old))
    return sorted((move for move in moves if move.shows), key=lambda move: -abs(move.points))
