"""A board: everyone who has played in a scope, in order."""

from abc import abstractmethod
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import compress
from operator import itemgetter
from typing import Literal, NamedTuple, overload

from bot.ladder.career import Career, Form, unpack
from bot.ladder.divisions import MASTER, Division, division
from bot.ladder.matches import Match, Player
from bot.ladder.merit import MASTERS_END, Judge, Record, merit_of
from bot.ladder.merit import Vantage as Vantage
from bot.ladder.replay import Replay

# The leaderboard is the Masters', and the best of the rest fill it up to this many rows.
SHORTEST_LEADERBOARD = 10

Section = Literal["Master", "Gold", "Silver", "Bronze", "everyone"]
_BY_MERIT, _BY_NAME = itemgetter(0), itemgetter(1)


class Standing(NamedTuple):
    rank: int
    player: Player
    name: str
    points: float
    decay: int
    progress: int
    form: Form

    @property
    def division(self) -> Division:
        return division(self.progress)


class Place(NamedTuple):
    """As much of a standing as tells whether it moved, for a third of the work."""

    rank: int
    points: float
    progress: int

    @property
    def division(self) -> Division:
        return division(self.progress)


class Standings(Sequence[Standing]):
    """Equal points share a rank, and are listed by name.

    Only the order is kept. A row is made when it is read, so a large board is small, and a game moves little.
    """

    def __init__(self, entries: list[tuple[int, str, int, Player]]) -> None:
        """From each player's merit, name and progress."""
        entries.sort(key=_BY_NAME)
        entries.sort(key=_BY_MERIT)
        self.merits = array("q", map(_BY_MERIT, entries))
        self.players: list[Player] = [*map(itemgetter(3), entries)]
        self._progress = bytearray(map(itemgetter(2), entries))

    @abstractmethod
    def of(self, player: Player) -> Standing | None: ...

    def __len__(self) -> int:
        return len(self.players)

    def __iter__(self) -> Iterator[Standing]:
        return filter(None, map(self.of, self.players))

    @overload
    def __getitem__(self, index: int) -> Standing: ...
    @overload
    def __getitem__(self, index: slice) -> list[Standing]: ...
    def __getitem__(self, index: int | slice) -> Standing | list[Standing]:
        if isinstance(index, slice):
            return [*filter(None, map(self.of, self.players[index]))]
        row = self.of(self.players[index])
        assert row
        return row

    def positions(self, section: Section | None) -> Sequence[int]:
        """Without a section, those of the leaderboard."""
        masters = bisect_left(self.merits, MASTERS_END)
        if section in (None, "Master"):
            return range(masters if section else min(len(self), max(masters, SHORTEST_LEADERBOARD)))
        if section == "everyone":
            return range(len(self))
        return [*compress(range(masters, len(self)), self._progress[masters:].translate(_members(section)))]

    def _rank(self, merit: int) -> int:
        return bisect_left(self.merits, merit) + 1


@cache
def _members(section: Section) -> bytes:
    """For each progress, whether it is in this division."""
    return bytes(progress < MASTER and division(progress) == section for progress in range(256))


class Announcement(Standings):
    """Standings whose ranks were settled earlier."""

    def __init__(self, rows: Iterable[Standing] = ()) -> None:
        self._rows = {row.player: row for row in rows}
        super().__init__(
            [
                (merit_of(row.progress, -row.rank), row.name, row.progress, row.player)
                for row in self._rows.values()
            ]
        )

    def of(self, player: Player) -> Standing | None:
        row = self._rows.get(player)
        return row and row._replace(rank=self._rank(merit_of(row.progress, -row.rank)))


NOBODY = Announcement()


class Table(Standings):
    """The standings that follow from everyone's careers."""

    def __init__(self, judge: Judge, records: Mapping[Player, Record]) -> None:
        self.judge, self.records = judge, records
        weigh, closed = judge.weigh, judge.closed
        super().__init__(
            [
                (weight[0], name, weight[1], player)
                for player, (name, career) in records.items()
                if (weight := weigh(player, career, closed))
            ]
        )

    def of(self, player: Player) -> Standing | None:
        if not (weight := self._weight(player)):
            return None
        (merit, progress, lost), (name, career) = weight, self.records[player]
        form = Career.of(unpack(career), self.judge.scopes).form(self.judge.scope)
        return Standing(self._rank(merit), player, name, form.rating - lost, lost, progress, form)

    def place(self, player: Player) -> Place | None:
        if not (weight := self._weight(player)):
            return None
        return Place(self._rank(weight[0]), self._rating(player) - weight[2], weight[1])

    @cached_property
    def ratings(self) -> "array[float]":
        """Everyone's, before decay."""
        return array("d", map(self._rating, self.players))

    def unsettled(self, judge: Judge, changed: Collection[Player]) -> Collection[Player]:
        """Whoever may have other points under that judge, if these players' records change."""
        others = self.judge.disagreements(judge)
        return {*changed, *(self.records if others is None else others)}

    def updated(self, judge: Judge, records: Mapping[Player, Record], changed: Collection[Player]) -> "Table":
        """The standings from records that differ from ours only in these players."""
        if not (moving := self.unsettled(judge, changed)):
            # They agree, and the newer one will be quicker to compare with the next.
            self.judge = judge
            return self
        if len(moving) > len(self.records) // 5:
            return Table(judge, records)
        new = Table(judge, {})
        merits, players, progress = self.merits[:], self.players[:], self._progress[:]
        new.records, new.merits, new.players, new._progress = records, merits, players, progress
        for player in moving:
            if weight := self._weight(player):
                at = players.index(player, bisect_left(merits, weight[0]))
                del merits[at], players[at], progress[at]
        for player in moving:
            if weight := new._weight(player):
                at = bisect_left(merits, weight[0])
                if at < len(merits) and merits[at] == weight[0]:
                    tied = at, bisect_right(merits, weight[0])
                    at = bisect_right(players, records[player].name, *tied, key=lambda who: records[who].name)
                merits.insert(at, weight[0])
                players.insert(at, player)
                progress.insert(at, weight[1])
        return new

    def _weight(self, player: Player) -> tuple[int, int, int] | None:
        record = self.records.get(player)
        return record and self.judge.weigh(player, record.career, self.judge.closed)

    def _rating(self, player: Player) -> float:
        return self.judge.glance(self.records[player].career)[-1]


def standings(vantage: Vantage, careers: Iterable[tuple[Player, str, Career]]) -> Table:
    return Table(Judge(vantage), {player: Record(name, career.packed) for player, name, career in careers})


def standings_after(
    replay: Replay, matches: Iterable[Match], names: Mapping[Player, str], day: int
) -> tuple[Vantage, Table]:
    """Play a whole history under a replay of one scope, and rank everyone at the close of this day."""
    (scope,) = replay.scopes
    end = replay.calendar.instant(day + 1)
    for match in matches:
        if match.at >= end:
            break
        if not match.abandoned:
            replay.play(match)
    vantage = Vantage(replay, scope, day)
    players = replay.tables[scope].tallies
    return vantage, standings(vantage, ((player, names[player], replay.career(player)) for player in players))
