"""The one order of players: Masters by points, then everyone else by points."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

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
        at = self.replay.rules.calendar.instant(self.day + 1) - 1 if self.now is None else self.now
        return self.replay.tables[self.scope].system.read(form.skill, at)


def _merit(progress: int, points: float) -> _Merit:
    return progress < MASTER, -round(points, _DECIMALS)


def standings(vantage: Vantage, careers: Iterable[tuple[Player, str, Career]]) -> list[Standing]:
    """Everyone who has played in the scope, in order. Equal points share a rank, and are listed by name."""
    span, closed, has_decay, decay = vantage.span, vantage.closed, vantage.has_decay, vantage.replay.decay
    entries = []
    for player, name, career in careers:
        if career.last_played >= span.first:
            form = career.form(vantage.scope)
            lost = decay.points(player, career, closed, span) if has_decay else 0
            points = form.rating - lost
            entries.append(
                (_merit(career.progress, points), name, player, points, lost, career.progress, form)
            )
    entries.sort(key=lambda entry: entry[:2])
    rows, rank, previous = [], 0, None
    for position, (merit, name, player, points, lost, progress, form) in enumerate(entries, 1):
        if merit != previous:
            rank, previous = position, merit
        rows.append(Standing(rank, player, name, points, lost, progress, form))
    return rows


def standings_after(
    replay: Replay, matches: Iterable[Match], names: Mapping[Player, str], day: int
) -> tuple[Vantage, list[Standing]]:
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


def leaderboard(rows: list[Standing]) -> list[Standing]:
    masters = sum(row.progress >= MASTER for row in rows)
    return rows[: max(masters, SHORTEST_LEADERBOARD)]


def daily_ranks(
    vantage: Vantage, first_day: int, history: Iterable[tuple[Player, Career]], followed: list[Player]
) -> list[tuple[int | None, ...]]:
    """Each followed player's rank on every day up to the vantage's.

    `history` is in the order of the log, and reaches back to everyone's last career before the first day.
    """
    span, has_decay, decay = vantage.span, vantage.has_decay, vantage.replay.decay
    careers: dict[Player, Career] = {}
    undecayed: dict[Player, _Merit] = {}
    entries = iter(history)
    entry = next(entries, None)

    def merit(player: Player, closed: int) -> _Merit:
        career = careers[player]
        lost = decay.points(player, career, closed, span) if has_decay else 0
        return _merit(career.progress, career.form(vantage.scope).rating - lost)

    days = []
    for day in range(first_day, vantage.day + 1):
        while entry and entry[1].day <= day:
            player, career = entry
            if career.last_played >= span.first:
                careers[player] = career
                undecayed[player] = _merit(career.progress, career.form(vantage.scope).rating)
            entry = next(entries, None)
        closed = min(day, vantage.closed)
        own = {player: merit(player, closed) for player in followed if player in careers}
        worst = max(own.values(), default=(False, float("-inf")))
        # Decay only lowers, so most players cannot be ahead of anyone followed.
        rivals = [merit(player, closed) for player, best in undecayed.items() if best < worst]
        days.append([1 + sum(m < own[p] for m in rivals) if p in own else None for p in followed])
    return list(zip(*days, strict=True))
