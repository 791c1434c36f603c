"""What a moderator can change in a ladder's past. Each is plain data, so that it can wait for Apply."""

from dataclasses import dataclass
from typing import Any, Protocol

from bot.ladder.matches import LOSS, WIN, Match, Player, Side, outcomes
from bot.ladder.refusal import Refusal
from bot.services import audit, roster
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.ledger.changes import Change
from bot.services.play import games
from db import audit as audit_rows
from db import history, ladders, matches, merges, players, terms
from db.connection import Session
from db.matches import END, START, MatchRow, Status


@dataclass(frozen=True)
class Signed:
    """Who stands behind an amendment."""

    now: int
    moderator: int
    reason: str
    # The players whose agreement stood in for a second moderator.
    agreed: tuple[int, ...] = ()


class Amendment(Protocol):
    def concerns(self) -> list[Player]:
        """The players that it is about."""

    def is_against(self, player: Player) -> bool:
        """Whether it plainly goes against a player that it concerns."""

    def other_sides(self, player: Player) -> list[tuple[Player, ...]]:
        """The sides whose agreement can stand in for a second moderator."""

    async def make(self, change: Change, signed: Signed) -> list[int]:
        """Edit the log, and return the numbers of the entries that now read differently."""


@dataclass(frozen=True)
class MatchChange:
    """An added, edited, voided or restored match."""

    action: audit.Action
    number: int | None
    # As it was when previewed.
    status: Status | None
    before: Match | None
    after: Match | None

    def _versions(self) -> list[Match]:
        return [match for match in (self.before, self.after) if match]

    def concerns(self) -> list[Player]:
        return list(dict.fromkeys(player for match in self._versions() for player in match.players))

    def is_against(self, player: Player) -> bool:
        # A report that still waits is a claim against its losers, so removing it helps them too.
        counts = self.status in ("confirmed", "pending", "disputed")
        before, after = _outcome(self.before if counts else None, player), _outcome(self.after, player)
        if self.status != "confirmed" and after not in (None, LOSS):
            return False
        return before != after and (before == WIN or after == LOSS)

    def other_sides(self, player: Player) -> list[tuple[Player, ...]]:
        mates = {
            mate
            for match in self._versions()
            for side in match.sides
            if player in side.players
            for mate in side.players
        }
        sides = [
            side.players for match in self._versions() for side in match.sides if player not in side.players
        ]
        return [tuple(set(side) - mates) or side for side in sides]

    async def make(self, change: Change, signed: Signed) -> list[int]:
        tx, ladder, number = change.tx, change.ladder, self.number
        if self.after:
            await roster.require_unmerged(change.tx, self.after.players)
        if number is None:
            assert self.after
            number = await ladders.take_numbers(tx, ladder.id, 1)
            await matches.add(tx, ladder.id, [log.stored(number, self.after, "confirmed")])
        else:
            row, match = await log.get(tx, ladder, number, or_adjustment=True)
            if (row.status, match) != (self.status, self.before):
                raise Refusal(f"Match #{number} has changed since this preview. Run the command again.")
            change.touch(row.position)
            if self.after:
                await matches.rewrite(tx, ladder.id, log.stored(number, self.after, "confirmed"))
        await matches.set_status(
            tx, ladder.id, number, "confirmed" if self.after else "voided", signed.moderator
        )
        if self.after:
            change.touch((self.after.at, number))
            if self.status in (None, "cancelled"):
                await games.overrule(tx, ladder, self.after, number)
        versions: dict[str, Any] = (
            {"before": self.before, "after": self.after} if self.action == "edit" else {}
        )
        await audit.record(
            tx,
            ladder,
            signed.now,
            signed.moderator,
            self.action,
            number=number,
            reason=signed.reason,
            players=signed.agreed,
            **versions,
        )
        return [number]


def _outcome(match: Match | None, player: Player) -> int | None:
    side = match.side_of(player) if match and not match.abandoned else None
    return None if match is None or side is None else outcomes(match.sides)[side]


@dataclass(frozen=True)
class Adjustment:
    """Points from now on, or else the rating that a player began with."""

    player: int
    points: float | None
    start: float | None

    def concerns(self) -> list[Player]:
        return [self.player]

    def is_against(self, player: Player) -> bool:
        return self.points is not None and self.points < 0

    def other_sides(self, player: Player) -> list[tuple[Player, ...]]:
        return []

    async def make(self, change: Change, signed: Signed) -> list[int]:
        tx, ladder = change.tx, change.ladder
        await roster.require_unmerged(change.tx, [self.player])
        if self.points is None:
            await terms.set_start(tx, self.player, self.start)
            await replay_career(change, self.player)
            await audit.record(
                tx,
                ladder,
                signed.now,
                signed.moderator,
                "start",
                subject=self.player,
                reason=signed.reason,
                rating=self.start,
            )
            return []
        mark = await history.mark_before(tx, ladder.generation, END)
        number = await ladders.take_numbers(tx, ladder.id, 1)
        at = max(signed.now, mark.at) if mark else signed.now
        row, seats = log.stored(number, Match(at, (Side((self.player,), 1),)), "confirmed")
        await matches.add(
            tx, ladder.id, [(row._replace(points=self.points, decider_id=signed.moderator), seats)]
        )
        change.touch(row.position)
        await audit.record(
            tx,
            ladder,
            signed.now,
            signed.moderator,
            "adjust",
            number=number,
            subject=self.player,
            reason=signed.reason,
            points=self.points,
        )
        return [number]


async def replay_career(change: Change, player: int) -> None:
    """Something that holds for a player's whole career has changed."""
    await ladders.touch(change.tx, change.ladder.id)
    if (first := await history.next_at(change.tx, change.ladder.generation, player, START[0])) is not None:
        change.replay_from((first, 0))


@dataclass(frozen=True)
class Merge:
    """One player's games become another's. Games in which both played are voided."""

    source: int
    target: int
    undo: bool = False

    def concerns(self) -> list[Player]:
        return [self.source, self.target]

    def is_against(self, player: Player) -> bool:
        return False

    def other_sides(self, player: Player) -> list[tuple[Player, ...]]:
        return []

    async def make(self, change: Change, signed: Signed) -> list[int]:
        for player in (self.source, self.target):
            await replay_career(change, player)
        detail = await (self._split(change) if self.undo else self._join(change, signed))
        await audit.record(
            change.tx,
            change.ladder,
            signed.now,
            signed.moderator,
            "unmerge" if self.undo else "merge",
            subject=self.source,
            reason=signed.reason,
            players=[self.target],
            **detail,
        )
        return [number for number, *_ in detail["voided"]]

    async def clashes(self, tx: Session, ladder: Ladder) -> list[MatchRow]:
        """The matches in which both played, and which count or may yet."""
        shared = await matches.numbers_of(tx, self.source) & await matches.numbers_of(tx, self.target)
        found = await matches.by_numbers(tx, ladder.id, ladder.imports, shared)
        return [row for row, _ in found if row.status in ("confirmed", "pending", "disputed")]

    async def _join(self, change: Change, signed: Signed) -> dict[str, Any]:
        tx, ladder = change.tx, change.ladder
        await roster.require_unmerged(change.tx, self.concerns())
        theirs, ours = await matches.numbers_of(tx, self.source), await matches.numbers_of(tx, self.target)
        voided = []
        for row in await self.clashes(tx, ladder):
            await matches.set_status(tx, ladder.id, row.number, "voided", signed.moderator)
            voided.append((row.number, row.status, row.decider_id))
        aliases, moved = await merges.aliases(tx, ladder.id, self.source), sorted(theirs - ours)
        await merges.move_games(tx, ladder.id, moved, self.source, self.target)
        await merges.point(tx, [self.source, *aliases], self.target)
        change.numbers |= theirs
        return {"moved": moved, "voided": voided, "aliases": aliases}

    async def _split(self, change: Change) -> dict[str, Any]:
        tx, ladder = change.tx, change.ladder
        merged = audit.details(await audit_rows.last_merge(tx, ladder.id, self.source))
        if (await players.by_ids(tx, [self.source]))[self.source].merged_into != self.target:
            raise Refusal("That merge has been undone already.")
        if merged["players"] != [self.target]:
            raise Refusal("That player was merged again later. Undo the later merge first.")
        await merges.move_games(tx, ladder.id, merged["moved"], self.target, self.source)
        await merges.point(tx, merged["aliases"], self.source)
        await merges.point(tx, [self.source], None)
        voided = {number: was for number, *was in merged["voided"]}
        for row, seats in await matches.by_numbers(tx, ladder.id, ladder.imports, voided):
            if row.status == "voided":
                await roster.require_unmerged(change.tx, [seat[1] for seat in seats])
                await matches.set_status(tx, ladder.id, row.number, *voided[row.number])
                change.touch(row.position)
        change.numbers |= {*merged["moved"]}
        return {"voided": merged["voided"]}


_KINDS: dict[str, Any] = {kind.__name__: kind for kind in (MatchChange, Adjustment, Merge)}


def to_json(amendment: Amendment) -> list[Any]:
    return [type(amendment).__name__, vars(amendment)]


def from_json(stored: list[Any]) -> Amendment:
    kind, fields = stored
    amendment: Amendment = _KINDS[kind](
        **{
            name: log.match_from_json(value) if isinstance(value, list) else value
            for name, value in fields.items()
        }
    )
    return amendment
