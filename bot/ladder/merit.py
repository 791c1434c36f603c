"""The one order of players: Masters by points, then everyone else by points."""

from array import array
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bot.ladder.calendar import Scope, Span
from bot.ladder.career import Form, glance
from bot.ladder.divisions import MASTER
from bot.ladder.matches import Player
from bot.ladder.replay import Replay
from bot.ladder.systems.base import Reading

# Two ratings that differ only by rounding in the arithmetic are equal.
_GRAINS = 1_000_000
# Further apart than any two ratings, in grains.
_BEHIND_MASTERS = 2**62
# Every Master's merit is below this, and nobody else's.
MASTERS_END = _BEHIND_MASTERS // 2


def merit_of(progress: int | float, rating: float, lost: int = 0) -> int:
    """Lower is better. One whole number, so that a large board is a small array."""
    return (0 if progress >= MASTER else _BEHIND_MASTERS) + lost * _GRAINS - round(rating * _GRAINS)


class Record(NamedTuple):
    """A player as a board needs them. The career stays packed, at a quarter of the memory."""

    name: str
    career: bytes


@dataclass(frozen=True, slots=True)
class Vantage:
    """A scope as it stands at one moment: during a day, or at its close."""

    replay: Replay
    scope: Scope
    day: int
    # None for the close of the day.
    now: int | None = None
    # Those who are on no board.
    hidden: frozenset[Player] = frozenset()

    @property
    def span(self) -> Span:
        return self.replay.calendar.span(self.scope, self.day)

    @property
    def closed(self) -> int:
        """The last day that is over."""
        return self.day if self.now is None else self.day - 1

    @property
    def has_decay(self) -> bool:
        settings = self.replay.rules.settings
        return settings.decay and self.scope == settings.main_scope

    def read(self, form: Form) -> Reading:
        # At the end of the day, so that every screen and chart of one day agrees.
        at = self.replay.calendar.instant(self.day + 1) - 1
        return self.replay.tables[self.scope].system.read(form.skill, at)


class Judge:
    """Turns packed careers into merits, as one vantage sees them."""

    def __init__(self, vantage: Vantage) -> None:
        replay = vantage.replay
        self.scope, self.scopes, self.hidden = vantage.scope, replay.scopes, vantage.hidden
        self.span, self.closed = vantage.span, vantage.closed
        self.decay = replay.decay if vantage.has_decay else None
        self.leave = replay.rules.leave if self.decay else {}
        width = replay.skill_width
        self.glance = glance(self.scopes.index(self.scope), width)
        # All else that a merit depends on, but for the days on which anyone played.
        self.terms: Hashable = self.scope, self.scopes, width, self.span, self.decay and self.decay.terms

    def lost(self, player: Player, steps: float, last_played: float, closed: int) -> int:
        """What decay has taken from a Master once a day is over."""
        if not (decay := self.decay):
            return 0
        return decay.totals[decay.grown(player, int(steps), int(last_played), closed, self.span)]

    def weigh(self, player: Player, career: bytes, closed: int) -> tuple[int, int, int] | None:
        """The merit, progress and decay of someone who is on the board."""
        _, last_played, progress, steps, rating = self.glance(career)
        if last_played < self.span.first or player in self.hidden:
            return None
        lost = self.lost(player, steps, last_played, closed) if progress >= MASTER else 0
        return merit_of(progress, rating, lost), int(progress), lost

    def disagreements(self, other: "Judge") -> set[Player] | None:
        """The players whom another may weigh otherwise, or None if that is anyone."""
        if (self.terms, self.closed, [*self._played_days()]) != (
            other.terms,
            other.closed,
            [*other._played_days()],
        ):
            return None
        players = set(self.hidden ^ other.hidden)
        if self.leave is not other.leave:
            players.update(player for player, _ in self.leave.items() ^ other.leave.items())
        return players

    def _played_days(self) -> Iterator[int]:
        return (day for day in (self.decay.counted_days if self.decay else ()) if day <= self.closed)


class Field:
    """Everyone's merits on one day after another, for far less than a board of each."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._settled: dict[Player, int] = {}
        # Masters' merits before decay, grouped by all that their decay depends on.
        self._idle: dict[tuple[Player, float, float], dict[Player, int]] = {}
        self._groups: dict[Player, dict[Player, int]] = {}

    def change(self, careers: Iterable[tuple[Player, bytes | None]]) -> None:
        judge, groups = self._judge, self._groups
        for player, career in careers:
            groups.pop(player, self._settled).pop(player, None)
            if career is None or player in judge.hidden:
                continue
            _, last_played, progress, steps, rating = judge.glance(career)
            if last_played >= judge.span.first:
                group = self._settled
                if judge.decay and progress >= MASTER:
                    key = player if player in judge.leave else None, steps, last_played
                    group = groups[player] = self._idle.setdefault(key, {})
                group[player] = merit_of(progress, rating)

    def merits(self, closed: int) -> "array[int]":
        """In order, once this day is over."""
        merits = [*self._settled.values()]
        for key, group in self._idle.items():
            if group:
                merits += map((self._judge.lost(*key, closed) * _GRAINS).__add__, group.values())
        merits.sort()
        return array("q", merits)
