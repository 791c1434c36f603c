"""Running the rules over part of a ladder's log, from the figures stored just before it."""

import asyncio
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from bot.ladder.calendar import Scope
from bot.ladder.career import Career, length, packer, unpack
from bot.ladder.matches import Player
from bot.ladder.replay import Replay
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.ledger.log import Entry
from db import history
from db.connection import Session
from db.history import HistoryRow, Mark, NewMark
from db.matches import Position

# Rating fewer seats than this takes a millisecond or two.
_BRIEF = 200


@dataclass(frozen=True, slots=True)
class Draft:
    """A ladder as a change would leave it, while the database still holds it as it is."""

    ladder: Ladder
    since: Position
    # The entries that the change touched; None for one that no longer counts.
    touched: dict[int, Entry | None] = field(default_factory=dict)

    def replays_like(self, other: "Draft") -> bool:
        ours, theirs = self.ladder, other.ladder
        return (ours.rules, ours.imports, self.touched) == (theirs.rules, theirs.imports, other.touched)

    async def entries(self, tx: Session, since: Position) -> tuple[list[Entry], Position]:
        """The next stretch of the log, and where the one after it begins."""
        entries, until = await log.entries(tx, self.ladder, since)
        return self.amended(entries, since, until), until

    def amended(self, entries: list[Entry], since: Position, until: Position) -> list[Entry]:
        """A stretch of the stored log, as the change would leave it."""
        if not self.touched:
            return entries
        entries = [entry for entry in entries if entry.number not in self.touched]
        entries += [entry for entry in self.touched.values() if entry and since <= entry.position < until]
        return sorted(entries, key=lambda entry: entry.position)


def career_of(ladder: Ladder, stored: bytes) -> Career:
    return Career.of(unpack(stored), ladder.settings.scopes)


async def careers_before(
    tx: Session, ladder: Ladder, position: Position, players: Iterable[Player]
) -> dict[Player, Career]:
    stored = await history.careers_before(tx, ladder.generation, position, players)
    return {player: career_of(ladder, career) for player, career in stored.items()}


async def replay_after(
    tx: Session, ladder: Ladder, mark: Mark | None, scopes: tuple[Scope, ...] | None = None
) -> Replay:
    """A replay that stands just after a mark, and knows no player yet."""
    replay = Replay(ladder.rules, scopes)
    if mark:
        days = []
        if ladder.settings.decay_skips_quiet_days:
            since = ladder.calendar.instant(ladder.calendar.season(ladder.calendar.day(mark.at)).first)
            days = await history.played_days(tx, ladder.generation, since, (mark.at, mark.number + 1))
        replay.resume(mark.at, unpack(mark.shared), days)
    return replay


async def replay_before(
    tx: Session,
    ladder: Ladder,
    position: Position,
    players: Collection[Player] | None = None,
    scopes: tuple[Scope, ...] | None = None,
) -> Replay:
    """A replay that stands just before a position. Given players, it is ready to play their matches."""
    mark = await history.mark_before(tx, ladder.generation, position)
    replay = await replay_after(tx, ladder, mark, scopes)
    if mark and players is not None:
        await remind(tx, ladder, replay, position, await careers_before(tx, ladder, position, players))
    return replay


async def remind(
    tx: Session, ladder: Ladder, replay: Replay, position: Position, careers: Mapping[Player, Career]
) -> None:
    """Tell a replay that was resumed just before a position of these players, and of who has met that day."""
    for player, career in careers.items():
        replay.recall(player, career)
    if ladder.settings.repeat_limit:
        async for found in log.stretches(tx, ladder, (ladder.calendar.instant(replay.day), 0), position):
            for entry in found:
                replay.meet(entry.match)


def derive(replay: Replay, entries: list[Entry]) -> tuple[list[NewMark], list[HistoryRow]]:
    """Apply entries, and return the rows that record them."""
    marks: list[NewMark] = []
    rows: list[HistoryRow] = []
    played_days = replay.decay.played_days
    keeps_days = replay.rules.settings.decay_skips_quiet_days
    numbers, shared = replay.numbers, replay.shared
    pack_career, pack_shared = packer(length(replay.scopes, replay.skill_width)), packer(len(shared()))
    for number, match, points in entries:
        at, known_days = match.at, len(played_days)
        if points is not None:
            replay.adjust(at, match.players[0], points)
        elif not replay.play(match):
            continue
        new_day = replay.day if keeps_days and len(played_days) > known_days else None
        marks.append((at, number, new_day, pack_shared(*shared())))
        for side in match.sides:
            for player in side.players:
                rows.append((at, number, player, pack_career(*numbers(player))))  # noqa: PERF401
    return marks, rows


async def derived(replay: Replay, entries: list[Entry]) -> tuple[list[NewMark], list[HistoryRow]]:
    """`derive`, in a thread if that saves the event loop more than it costs."""
    is_brief = sum(len(side.players) for entry in entries[:_BRIEF] for side in entry.match.sides) < _BRIEF
    return derive(replay, entries) if is_brief else await asyncio.to_thread(derive, replay, entries)
