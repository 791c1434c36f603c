"""The awards of a season or a year, from one pass over its log. docs/seasons.md defines each."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from statistics import fmean, median_low
from typing import Literal, NamedTuple

from bot.ladder.career import Career
from bot.ladder.divisions import MASTER
from bot.ladder.matches import Match, Player
from bot.ladder.merit import Vantage, merit_of

Kind = Literal["steady", "top", "climb", "upset", "beaten", "games", "streak"]

# Whoever has played stays on the board, so a short visit could otherwise look steady all season.
STEADY_DAYS_PLAYED = 3
_SHORTEST_STREAK = 2


class Award(NamedTuple):
    kind: Kind
    player: Player
    # Places off the usual rank, days, places gained, the winner's chance, games, or wins.
    value: float
    # Where a climb began and ended. `best` is also the steadiest player's usual rank.
    worst: int | None = None
    best: int | None = None
    # The match of an upset.
    number: int | None = None


class Chronicle:
    """Is told each entry of the period in order, and closes the days between them."""

    def __init__(self, end: Vantage) -> None:
        """The replay stands before the period, and has to recall each player before their first entry."""
        self._end, self._replay, self._hidden = end, end.replay, end.hidden
        self._span, self._calendar = end.span, end.replay.rules.calendar
        self.games = 0
        # From the day of the first game.
        self._open_day = 0
        self._sizes: list[int] = []
        self._careers: dict[Player, Career] = {}
        self._merits: dict[Player, int] = {}
        # Those whose points may differ at the next close.
        self._moving: set[Player] = set()
        self._order: list[Player] = []
        self._ranks: dict[Player, array[int]] = {}
        self._days_played: dict[Player, set[int]] = defaultdict(set)
        self._streaks: Counter[Player] = Counter()
        self._upset: list[Award] = []

    def enter(self, number: int, match: Match, points: float | None = None) -> None:
        """A match, or with points an adjustment."""
        replay, day, players = self._replay, self._calendar.day(match.at), match.players
        self._close_before(day)
        replay.turn_to(match.at)
        if points is not None:
            replay.adjust(match.at, players[0], points)
        else:
            replay.admit(players, match.at)
            odds = replay.tables["lifetime"].system.odds(match)
            if not replay.play(match):
                return
            self.games += 1
            self._open_day = day
            if not any(player in self._hidden for player in players):
                self._weigh_upset(number, match, odds)
        for player in players:
            career = replay.career(player)
            if player not in self._hidden and career.last_played >= self._span.first:
                self._careers[player] = career
                self._moving.add(player)
                self._days_played[player].add(career.last_played)
                self._streaks[player] = max(self._streaks[player], career.form(self._end.scope).streak)

    def finish(self) -> list[Award]:
        self._close_before(self._end.day + 1)
        scope = self._end.scope
        return [
            *self._steadiest(),
            *_most("top", {player: ranks.count(1) for player, ranks in self._ranks.items()}),
            *self._climb(),
            *self._upset,
            *_most("games", {player: career.form(scope).games for player, career in self._careers.items()}),
            *_most("streak", self._streaks, _SHORTEST_STREAK),
        ]

    def ranks(self, player: Player) -> tuple[int | None, ...]:
        """On each day from that of the first game; None before the player's own."""
        ranks = self._ranks.get(player, ())
        return (None,) * (len(self._sizes) - len(ranks)) + tuple(ranks)

    def _close_before(self, day: int) -> None:
        while 0 < self._open_day < day:
            self._close(self._open_day)
            self._open_day += 1

    def _close(self, day: int) -> None:
        decay, has_decay, scope = self._replay.decay, self._end.has_decay, self._end.scope
        moving, self._moving = self._moving, set()
        for player in moving:
            career = self._careers[player]
            steps = decay.steps(player, career, day, self._span) if has_decay else 0
            self._merits[player] = merit_of(career.progress, career.form(scope).rating, decay.totals[steps])
            if has_decay and career.progress >= MASTER and steps < decay.most:
                self._moving.add(player)
            if player not in self._ranks:
                self._ranks[player] = array("I")
                self._order.append(player)
        # Nearly in order from the day before, which sorts in close to linear time.
        self._order.sort(key=self._merits.__getitem__)
        rank, last = 0, None
        for position, player in enumerate(self._order, 1):
            if (merit := self._merits[player]) != last:
                rank, last = position, merit
            self._ranks[player].append(rank)
        self._sizes.append(len(self._order))

    def _weigh_upset(self, number: int, match: Match, odds: list[float]) -> None:
        first = min(side.place for side in match.sides)
        for (one, other), chance in zip(combinations(match.sides, 2), odds, strict=True):
            won, lost, given = (one, other, chance) if one.place < other.place else (other, one, 1 - chance)
            record = self._upset[0].value if self._upset else 0.5
            if given < record and won.place == first < lost.place and not lost.forfeit:
                self._upset = [Award("upset", player, given, number=number) for player in won.players]
                self._upset += [Award("beaten", player, given, number=number) for player in lost.players]

    def _steadiest(self) -> Iterator[Award]:
        weeks = {player: {(day - 1) // 7 for day in days} for player, days in self._days_played.items()}
        all_weeks, candidates = len(set().union(*weeks.values())), []
        for player, ranks in self._ranks.items():
            if len(self._days_played[player]) < STEADY_DAYS_PLAYED or 2 * len(weeks[player]) < all_weeks:
                continue
            sizes = self._sizes[-len(ranks) :]
            days_high = sum(2 * rank <= size + 1 for rank, size in zip(ranks, sizes, strict=True))
            if 2 * days_high >= len(self._sizes):
                usual = median_low(ranks)
                candidates.append(Award("steady", player, fmean(abs(r - usual) for r in ranks), best=usual))
        return _firsts(candidates, lambda award: (award.value, award.best or 0))

    def _climb(self) -> Iterator[Award]:
        climbs = [
            Award("climb", player, worst - ranks[-1], worst, ranks[-1])
            for player, ranks in self._ranks.items()
            if (worst := max(ranks)) > ranks[-1]
        ]
        return _firsts(climbs, lambda award: (-award.value, award.best or 0))


def _firsts(awards: list[Award], order: Callable[[Award], tuple[float, ...]]) -> Iterator[Award]:
    first = min(map(order, awards), default=None)
    return (award for award in awards if order(award) == first)


def _most(kind: Kind, counts: Mapping[Player, int], least: int = 1) -> Iterator[Award]:
    awards = [Award(kind, player, count) for player, count in counts.items() if count >= least]
    return _firsts(awards, lambda award: (-award.value,))
