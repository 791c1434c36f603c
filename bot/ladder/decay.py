"""Activity decay. Steps follow from dates by arithmetic, so no job visits each player on each day."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator
from itertools import accumulate

from bot.ladder.calendar import Span
from bot.ladder.career import Career
from bot.ladder.divisions import MASTER
from bot.ladder.matches import Player
from bot.ladder.rulebook import Rulebook

MAX_STEPS = 7


class Decay:
    def __init__(self, rules: Rulebook, played_days: list[int]) -> None:
        """`played_days` are the season's days with a match, in order; only quiet days need them."""
        settings = self._settings = rules.settings
        self._leave = rules.leave
        self.played_days = played_days
        sizes = (settings.decay_first_step - n * settings.decay_step_drop for n in range(MAX_STEPS))
        # The points lost with 0, 1, 2... steps standing.
        self.totals = [0, *accumulate(size for size in sizes if size > 0 and settings.decay)]
        self.most = len(self.totals) - 1

    @property
    def terms(self) -> Hashable:
        """Every setting that decay depends on."""
        settings = self._settings
        return (
            *self.totals,
            settings.decay_grace_days,
            settings.decay_freeze_days,
            settings.decay_skips_quiet_days,
        )

    @property
    def counted_days(self) -> list[int]:
        """The played days, if they make a difference."""
        return self.played_days if self._settings.decay_skips_quiet_days else []

    def grown(self, player: Player, steps: int, last_played: int, closed: int, season: Span) -> int:
        """A Master's steps once the day `closed` is over, given those that stood after their last match."""
        if last_played < season.first:
            return 0
        last = season.last - self._settings.decay_freeze_days
        if closed < last:
            last = closed
        if last - last_played < self._settings.decay_grace_days:
            return steps
        idle = self._count(last_played + 1, last)
        for away in self._leave.get(player, ()):
            idle -= self._count(max(away.first, last_played + 1), min(away.last, last))
        return min(self.most, steps + max(0, idle + 1 - self._settings.decay_grace_days))

    def steps(self, player: Player, career: Career, closed: int, season: Span) -> int:
        if career.progress < MASTER:
            return 0
        return self.grown(player, career.steps, career.last_played, closed, season)

    def points(self, player: Player, career: Career, closed: int, season: Span) -> int:
        return self.totals[self.steps(player, career, closed, season)]

    def ahead(self, player: Player, career: Career, days: Span, season: Span) -> Iterator[tuple[int, int]]:
        """Each of these days whose close takes a step if the player stays idle, with the points lost by then."""
        closes = range(days.first, days.last + 1)

        def steps_after(day: int) -> int:
            return self.steps(player, career, day, season)

        index = 0
        for steps in range(steps_after(days.first - 1) + 1, steps_after(days.last) + 1):
            # Most steps come the day after the last.
            if steps_after(closes[index]) < steps:
                index = bisect_left(closes, steps, index, key=steps_after)
            yield closes[index], self.totals[steps]
            index += 1

    def _count(self, first: int, last: int) -> int:
        if last < first:
            return 0
        if self._settings.decay_skips_quiet_days:
            return bisect_right(self.played_days, last) - bisect_left(self.played_days, first)
        return last - first + 1
