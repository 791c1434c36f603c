"""The one order of players: Masters by points, then everyone else by points."""

from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Literal, NamedTuple, overload

from bot.ladder.calendar import Scope, Span
from bot.ladder.career import Career, Form
from bot.ladder.divisions import MASTER, Division, division
from bot.ladder.matches import Match, Player
from bot.ladder.replay import Replay
from bot.ladder.systems.base import Reading

# The leaderboard is the Masters', and the best of the rest fill it up to this many rows.
SHORTEST_LEADERBOARD = 10

# Two ratings that differ only by rounding in the arithmetic are equal.
_DECIMALS = 6

Section = Literal["Master", "Gold", "Silver", "Bronze", "everyone"]
_Merit = tuple[bool, float]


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


@dataclass(frozen=True, slots=True)
class Vantage:
    """A scope as it stands at one moment: during a day, or at its close."""

    replay: Replay
    scope: Scope
    day: int
    # None for the close of the day.
    now: int | None = None

    @property
    def span(self) -> Span:
        return self.replay.rules.calendar.span(self.scope, self.day)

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
        at = self.replay.rules.calendar.instant(self.day + 1) - 1
        return self.replay.tables[self.scope].system.read(form.skill, at)


def merit_of(progress: int, points: float) -> _Merit:
    return progress < MASTER, -round(points, _DECIMALS)


# Merit, name, player, points, decay, progress and form.
_Entry = tuple[_Merit, str, Player, float, int, int, Form]
_MERIT, _PLACE = itemgetter(0), itemgetter(0, 1)


class Standings(Sequence[Standing]):
    """Everyone who has played in a scope, in order. Equal points share a rank, and are listed by name.

    Ranks are looked up and not stored, so a game moves two entries of a large board and leaves the rest.
    """

    def __init__(self, entries: Iterable[_Entry] = ()) -> None:
        self._entries = sorted(entries, key=_PLACE)
        self._by_player = {entry[2]: entry for entry in self._entries}

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int) -> Standing: ...
    @overload
    def __getitem__(self, index: slice) -> list[Standing]: ...
    def __getitem__(self, index: int | slice) -> Standing | list[Standing]:
        if isinstance(index, slice):
            return [self._standing(entry) for entry in self._entries[index]]
        return self._standing(self._entries[index])

    def of(self, player: Player) -> Standing | None:
        return self._standing(self._by_player[player]) if player in self._by_player else None

    def ratings(self) -> list[float]:
        """Everyone's, before decay."""
        return [entry[6].rating for entry in self._entries]

    def position(self, player: Player) -> int:
        entry = self._by_player[player]
        return self._entries.index(entry, bisect_left(self._entries, _PLACE(entry), key=_PLACE))

    def positions(self, section: Section | None) -> Sequence[int]:
        """Without a section, those of the leaderboard."""
        masters = bisect_left(self._entries, (True,), key=_MERIT)
        if section in (None, "Master"):
            return range(masters if section else min(len(self), max(masters, SHORTEST_LEADERBOARD)))
        if section == "everyone":
            return range(len(self))
        return [index for index in range(masters, len(self)) if division(self._entries[index][5]) == section]

    def updated(
        self, vantage: Vantage, careers: Collection[tuple[Player, str, Career | None]]
    ) -> "Standings":
        """A copy in which these players have these careers, or none."""
        if len(careers) > len(self) // 4:
            kept = self._by_player.keys() - {player for player, _, _ in careers}
            return Standings([*(self._by_player[player] for player in kept), *_entries(vantage, careers)])
        new = Standings()
        new._entries, new._by_player = self._entries.copy(), self._by_player.copy()
        for player, _, _ in careers:
            if player in new._by_player:
                del new._entries[new.position(player)], new._by_player[player]
        for entry in _entries(vantage, careers):
            insort(new._entries, entry, key=_PLACE)
            new._by_player[entry[2]] = entry
        return new

    def _standing(self, entry: _Entry) -> Standing:
        merit, name, player, points, lost, progress, form = entry
        return Standing(
            bisect_left(self._entries, merit, key=_MERIT) + 1, player, name, points, lost, progress, form
        )


def _entries(vantage: Vantage, careers: Iterable[tuple[Player, str, Career | None]]) -> Iterator[_Entry]:
    span, closed, has_decay, decay = vantage.span, vantage.closed, vantage.has_decay, vantage.replay.decay
    for player, name, career in careers:
        if career and career.last_played >= span.first:
            form = career.form(vantage.scope)
            lost = decay.points(player, career, closed, span) if has_decay else 0
            points = form.rating - lost
            yield merit_of(career.progress, points), name, player, points, lost, career.progress, form


def standings(vantage: Vantage, careers: Iterable[tuple[Player, str, Career | None]]) -> Standings:
    return Standings(_entries(vantage, careers))


def as_ranked(rows: Iterable[Standing]) -> Standings:
    """Standings whose ranks were settled earlier."""
    return Standings(
        ((progress < MASTER, rank), name, player, points, lost, progress, form)
        for rank, player, name, points, lost, progress, form in rows
    )


def standings_after(
    replay: Replay, matches: Iterable[Match], names: Mapping[Player, str], day: int
) -> tuple[Vantage, Standings]:
    """Play a whole history under a replay of one scope, and rank everyone at the close of this day."""
    (scope,) = replay.scopes
    end = replay.rules.calendar.instant(day + 1)
    for match in matches:
        if match.at >= end:
            break
        if not match.abandoned:
            replay.play(match)
    vantage = Vantage(replay, scope, day)
    players = replay.tables[scope].tallies
    return vantage, standings(vantage, ((player, names[player], replay.career(player)) for player in players))


def daily_ranks(
    vantage: Vantage, first_day: int, history: Iterable[tuple[Player, Career]], followed: list[Player]
) -> list[tuple[int | None, ...]]:
    """Each followed player's rank on every day up to the vantage's.

    `history` is in the order of the log, and reaches back to everyone's last career before the first day.
    """
    span, has_decay, decay = vantage.span, vantage.has_decay, vantage.replay.decay
    # Of each career only the rating and what decay needs, as there may be thousands.
    careers: dict[Player, tuple[float, Career]] = {}
    undecayed: dict[Player, _Merit] = {}
    entries = iter(history)
    entry = next(entries, None)

    def merit(player: Player, closed: int) -> _Merit:
        rating, career = careers[player]
        lost = decay.points(player, career, closed, span) if has_decay else 0
        return merit_of(career.progress, rating - lost) if lost else undecayed[player]

    days = []
    for day in range(first_day, vantage.day + 1):
        while entry and entry[1].day <= day:
            player, career = entry
            if career.last_played >= span.first:
                rating = career.form(vantage.scope).rating
                careers[player] = rating, career._replace(figures=())
                undecayed[player] = merit_of(career.progress, rating)
            entry = next(entries, None)
        closed = min(day, vantage.closed)
        own = {player: merit(player, closed) for player in followed if player in careers}
        worst = max(own.values(), default=(False, float("-inf")))
        # Decay only lowers, so most players cannot be ahead of anyone followed.
        rivals = sorted(merit(player, closed) for player, best in undecayed.items() if best < worst)
        days.append([1 + bisect_left(rivals, own[p]) if p in own else None for p in followed])
    return list(zip(*days, strict=True))
