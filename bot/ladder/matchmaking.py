"""Choosing games from those who wait: even ones at first, and any at all once someone has waited long."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from math import inf
from statistics import fmean
from typing import NamedTuple

from bot.ladder import teams
from bot.ladder.formats import Format
from bot.ladder.matches import Match, Player, Side
from bot.ladder.systems.base import System

Sides = tuple[tuple[Player, ...], ...]

# How long anyone is held back for a closer game: until about this many more have come, within limits.
PATIENCE, _LONGEST_PATIENCE, _AWAITED = 300, 600, 8
# A queue is crowded when this many others, beyond one game's players, have joined in this time.
CROWD, CROWD_SECONDS = 10, 1800
# How far from even the odds may be for someone who has just joined, and for one whose patience is ending.
_FIRST_REACH, _LAST_REACH = 0.03, 0.2
# A game of nothing but rematches counts as this much further from even.
_REMATCH = 0.15
_RECENT_GAMES = 2
# Teams can be evened out across any gulf, but the weakest would then only watch the strongest.
_SPREAD = 0.1

# The bounds of one turn. Whoever they leave out moves up for the next.
MOST_CONSIDERED = 200
MOST_GAMES = 20
# In players whose odds are worked out.
_MOST_WORK = 40_000
_DUEL_CHOICES = 12
_TEAM_CHOICES, _QUICK_TO_SPLIT = 3, 12


class Waiting(NamedTuple):
    player: Player
    seconds: int
    recent_opponents: frozenset[Player] = frozenset()


def patience(shape: Format, arrivals: int, present: int) -> int:
    """How long it pays to wait, given how many joined lately, and how many are queued or playing now."""
    # Where few come, or the others have gone home, no closer game will.
    if arrivals < shape.players + CROWD or present <= shape.players:
        return 0
    return min(_LONGEST_PATIENCE, max(PATIENCE, _AWAITED * CROWD_SECONDS // arrivals))


def recent_opponents(newest_first: Iterable[Mapping[Player, int]]) -> defaultdict[Player, set[Player]]:
    """Whom each player faced in their last games. A game is each player's side."""
    met: defaultdict[Player, set[Player]] = defaultdict(set)
    seen: Counter[Player] = Counter()
    for game in newest_first:
        for player, side in game.items():
            if seen[player] < _RECENT_GAMES:
                met[player].update(other for other, theirs in game.items() if theirs != side)
        seen.update(game.keys())
    return met


def make_games(
    queue: Sequence[Waiting], shape: Format, system: System, at: int, patience: int
) -> list[Sides]:
    """The games to start now. The queue is in the order of joining, and the earlier choose first."""
    queue = queue[:MOST_CONSIDERED]
    if len(queue) < shape.players:
        return []
    search, games = _Search(queue, shape, system, at), list[Sides]()
    for chooser in queue:
        if len(search.free) < shape.players or len(games) == MOST_GAMES or search.work > _MOST_WORK:
            break
        if chooser.player in search.free:
            cost, sides = search.best_for(chooser.player)
            if cost <= _reach(chooser.seconds, patience):
                games.append(sides)
                search.free = [each for each in search.free if all(each not in side for side in sides)]
    return games


def _reach(seconds: int, patience: int) -> float:
    if seconds >= patience or not patience:
        return inf
    return _FIRST_REACH + (_LAST_REACH - _FIRST_REACH) * (max(0, seconds) / patience) ** 2


class _Search:
    def __init__(self, queue: Sequence[Waiting], shape: Format, system: System, at: int) -> None:
        self._shape, self._system, self._at = shape, system, at
        self._met = {each.player: each.recent_opponents for each in queue}
        self._place = {each.player: place for place, each in enumerate(queue)}
        self._judged: dict[tuple[Player, ...], tuple[float, Sides]] = {}
        self.work = 0
        # The chance against a newcomer puts everyone in one line, whatever the system.
        newcomer = object()
        self._strength = {player: self._odds(((player,), (newcomer,)))[0] for player in self._met}
        self.free = sorted(self._strength, key=self._strength.__getitem__)

    def best_for(self, player: Player) -> tuple[float, Sides]:
        """The best game with this player in it, and its cost. Of equal ones, that of the longest wait."""
        judged = [self._judge(group) for group in self._groups(player)]
        return min(judged, key=lambda game: (game[0], sum(self._place[p] for side in game[1] for p in side)))

    def _groups(self, player: Player) -> list[tuple[Player, ...]]:
        """A few promising sets of players, from among those nearest in strength."""
        size, strength, met = self._shape.players, self._strength, self._met[player]
        others = [other for other in self.free if other != player]
        others.sort(key=lambda other: (abs(strength[other] - strength[player]), self._place[other]))
        if size == 2:
            return [(player, other) for other in others[:_DUEL_CHOICES]]
        here = self.free.index(player)
        starts = range(max(0, here - size + 1), min(here, len(self.free) - size) + 1)
        runs = [tuple(self.free[start : start + size]) for start in starts]
        runs.sort(key=lambda run: strength[run[-1]] - strength[run[0]])
        # The nearest, and the nearest who are new to this player.
        near = [{player, *order[: size - 1]} for order in (others, sorted(others, key=met.__contains__))]
        groups = [tuple(each for each in self.free if each in group) for group in near]
        groups = list(dict.fromkeys([*groups, *runs]))
        if self._shape.side_size == 1:
            return groups
        return groups[: _TEAM_CHOICES if size <= _QUICK_TO_SPLIT else 1]

    def _judge(self, group: tuple[Player, ...]) -> tuple[float, Sides]:
        if group not in self._judged:
            if self._shape.side_size == 1:
                self._judged[group] = self._cost(tuple((player,) for player in group), 0)
            else:
                spread = self._strength[group[-1]] - self._strength[group[0]]
                self._judged[group] = self._cost(self._split(group), spread)
        return self._judged[group]

    def _split(self, group: tuple[Player, ...]) -> Sides:
        def sides(*seats: teams.Team) -> Sides:
            return tuple(tuple(group[seat] for seat in team) for team in seats)

        (best,) = teams.fairest(range(len(group)), lambda *seats: self._odds(sides(*seats))[0], 1).best
        return sides(best.first, best.second)

    def _cost(self, sides: Sides, spread: float) -> tuple[float, Sides]:
        rematches = fmean(
            other in self._met[player] or player in self._met[other]
            for ours, theirs in combinations(sides, 2)
            for player in ours
            for other in theirs
        )
        distance = fmean(abs(chance - 0.5) for chance in self._odds(sides))
        return distance + _REMATCH * rematches + _SPREAD * spread, sides

    def _odds(self, sides: Sides) -> list[float]:
        self.work += sum(map(len, sides)) * (len(sides) - 1)
        return self._system.odds(Match(self._at, tuple(Side(side, 1) for side in sides)))
