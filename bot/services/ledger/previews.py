"""Who would move if a change were made."""

from collections.abc import Iterable
from contextlib import nullcontext
from heapq import nsmallest
from typing import NamedTuple

from bot.ladder.board import Place, Table, Vantage
from bot.ladder.calendar import Scope
from bot.ladder.matches import Player
from bot.ladder.merit import Judge
from bot.ladder.replay import Replay
from bot.services.app import App
from bot.services.aside import aside, is_long_stretch
from bot.services.ladders import Ladder, load
from bot.services.ledger.replaying import Draft, career_of, derived, replay_before
from bot.services.rankings import tables
from db import history
from db.connection import Session
from db.matches import END, START, Position

# Someone whose points stay is listed for a change of rank only this near the top.
_BYSTANDERS = 25
# Two teams of five, and those whom they pass.
_LISTED = 12


class Move(NamedTuple):
    name: str
    player: Player
    # None for someone who is not on the board.
    before: Place | None
    after: Place | None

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


class Moves(NamedTuple):
    # The largest first.
    listed: list[Move]
    unlisted: int
    # That of the player who was asked about, if they move.
    own: Move | None


# For the main board, then lifetime if that is another.
Preview = dict[Scope, Moves]


async def preview(app: App, draft: Draft, about: Player = None) -> Preview:
    async with app.db.read() as tx:
        ladder = await load(app, tx, draft.ladder.id)
        is_heavy = await is_long_stretch(tx, ladder.generation, _since(ladder, draft), END)
    # One at a time for each ladder, so that none can take all of the workers.
    async with app.rebuilding[ladder.id] if is_heavy else nullcontext():
        return await aside(app, is_heavy, _preview, draft, about)


def _since(ladder: Ladder, draft: Draft) -> Position:
    """Only those who play from here on get other careers."""
    is_whole = ladder.generation != draft.ladder.generation or ladder.settings != draft.ladder.settings
    return START if is_whole else draft.since


async def _preview(app: App, draft: Draft, about: Player) -> Preview:
    changed, now = draft.ladder, app.now()
    today, hidden = changed.calendar.day(now), changed.suspended(now)
    scopes: list[Scope] = [*dict.fromkeys((changed.settings.main_scope, "lifetime"))]
    async with app.db.read_at_length() as tx:
        ladder = await load(app, tx, changed.id)
        olds = [
            (
                await tables.ranking(
                    app, tx, ladder, each if each in ladder.settings.scopes else "lifetime", today, now
                )
            ).rows
            for each in scopes
        ]
        replay, careers = await _replayed(tx, ladder, draft, tables.end_of(changed, today))
        changes = await tables.named(tx, olds[0].records, careers)

    def compare() -> Preview:
        records, result = tables.with_changes(olds[0].records, changes), {}
        for scope, before in zip(scopes, olds, strict=True):
            judge = Judge(Vantage(replay, scope, today, now, hidden))
            result[scope] = _moves(
                before, before.updated(judge, records, changes), before.unsettled(judge, changes), about
            )
        return result

    # Each is weighed several times over.
    return await tables.worked_out(10 * len(changes), compare)


async def _replayed(
    tx: Session, ladder: Ladder, draft: Draft, end: Position
) -> tuple[Replay, dict[Player, bytes | None]]:
    """Play the draft up to `end`. Gives the last career of each who plays in that stretch, or did before."""
    start = since = min(_since(ladder, draft), end)
    replay = await replay_before(tx, draft.ladder, start, ())
    latest: dict[Player, bytes | None] = {}

    async def meet(players: set[Player]) -> None:
        earlier = await history.careers_before(tx, draft.ladder.generation, start, players)
        latest.update(dict.fromkeys(players) | earlier)
        for player, career in earlier.items():
            replay.recall(player, career_of(draft.ladder, career))

    await meet({*await history.players_from(tx, ladder.generation, start)})
    while since < end:
        entries, since = await draft.entries(tx, since)
        # After the clock has gone back, the log has matches that are on no board yet.
        entries = [entry for entry in entries if entry.match.at < end[0]]
        await meet({player for entry in entries for player in entry.match.players} - latest.keys())
        latest.update(row[2:] for row in (await derived(replay, entries))[1])
    return replay, latest


def _moves(before: Table, after: Table, involved: Iterable[Player], about: Player) -> Moves:
    moves = []
    for player in {*involved, *before.players[:_BYSTANDERS], *after.players[:_BYSTANDERS]}:
        old, new = before.place(player), after.place(player)
        if (
            old != new
            and (move := Move((after if new else before).records[player].name, player, old, new)).shows
        ):
            moves.append(move)
    listed = nsmallest(_LISTED, moves, key=lambda move: (-abs(move.points), move.name))
    return Moves(
        listed, len(moves) - len(listed), next((move for move in moves if move.player == about), None)
    )
