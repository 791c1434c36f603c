"""Scales from data to pixels, their ticks, and room for labels at the ends of lines."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import TypeVar

from bot.charts import theme
from bot.charts.canvas import Canvas, Floats, label, polyline
from bot.charts.lettering import letter
from bot.charts.wording import day_and_month, full_date

Values = TypeVar("Values", float, Floats)
Ticks = list[tuple[float, str]]

# Pixels between the middles of two dates: the widest, "Jan 2026", and some air. Days and years need less.
DATE_PITCH = 165


@dataclass(frozen=True, slots=True)
class Scale:
    """Maps `low` to the pixel `start` and `high` to the pixel `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: Values) -> Values:
        return self.start + (value - self.low) * ((self.end - self.start) / (self.high - self.low))


def round_values(low: float, high: float, decimals: int, most: int = 5) -> list[float]:
    """At most `most` round values in the range, which still differ when written with `decimals`."""
    for power in range(-decimals, 308):
        for step in (10.0**power * leading for leading in (1, 2, 5)):
            first, last = math.ceil(low / step), math.floor(high / step)
            if last - first < most:
                return [n * step for n in range(first, last + 1)]
    return []


def date_ticks(scale: Scale) -> Ticks:
    """The finest round times that have room for their labels."""
    pitch = DATE_PITCH * (scale.high - scale.low) / (scale.end - scale.start)
    for ticks in _calendars(scale.low, scale.high, pitch):
        shown = [(day, text) for day, text in ticks if scale.low <= day <= scale.high]
        if len(shown) >= 2:
            return shown
    return [((scale.low + scale.high) / 2, full_date(scale.high))]


def _calendars(low: float, high: float, pitch: float) -> Iterator[Ticks]:
    """Ticks at least `pitch` days apart, finest first."""
    first, last = date.fromordinal(int(low)), date.fromordinal(int(high))
    for minutes in (10, 15, 30, 60, 120, 180, 360, 720):
        if minutes >= pitch * 1440 and high - low < 2:
            times = range(int(low) * 1440, int(high * 1440) + 1, minutes)
            yield [(time / 1440, _clock(time)) for time in times]
    for step in (1, 2, 3, 7, 14, 21):
        if step >= pitch * 0.85:
            # Counted back from the end, since the latest day is the one people look for.
            yield [(day, day_and_month(day)) for day in reversed(range(int(high), int(low) - 1, -step))]
    for step in (1, 2, 3, 6):
        if step * 35 >= pitch:
            months = [date(y, m, 1) for y in range(first.year, last.year + 1) for m in range(1, 13, step)]
            yield [(x.toordinal(), f"{x:%b} {x.year}" if x.month == 1 else f"{x:%b}") for x in months]
    for step in (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 2000):
        if step * 365 >= pitch * 0.8:
            years = range(first.year + -first.year % step, last.year + 1, step)
            yield [(date(year, 1, 1).toordinal(), str(year)) for year in years]


def _clock(minute: int) -> str:
    day, rest = divmod(minute, 1440)
    return f"{rest // 60:02}:{rest % 60:02}" if rest else day_and_month(day)


def draw_dates(canvas: Canvas, ticks: Ticks, y: float) -> None:
    """Writes ticks, given in pixels, under the height `y`."""
    for x, text in reversed(ticks):
        lettering = letter(text, theme.SMALL_SIZE)
        edge = theme.MARGIN / 2 + lettering.width / 2
        placed = label(lettering, min(max(x, edge), theme.WIDTH - edge), y + 40, theme.MUTED, "centre")
        if canvas.is_free(placed.box.grown(8)):
            canvas.stroke(polyline([round(x)] * 2, [y, y + 12]), theme.MUTED, 2)
            canvas.write(placed)


def spread(wanted: Sequence[float], heights: Sequence[float], top: float, bottom: float) -> list[float]:
    """Middles for labels of these heights, in the same order and as near those wanted as avoids overlap."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    if not order:
        return []
    offsets = [heights[order[0]] / 2]
    for above, below in pairwise(order):
        offsets.append(offsets[-1] + (heights[above] + heights[below]) / 2)
    # With the offsets taken out, no overlap means never decreasing: pool neighbours until that holds.
    pools: list[list[float]] = []
    for index, offset in zip(order, offsets, strict=True):
        pools.append([wanted[index] - offset])
        while len(pools) > 1 and _mean(pools[-2]) > _mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    starts = [max(top, min(_mean(pool), bottom - sum(heights))) for pool in pools for _ in pool]
    middles = {index: start + offset for index, start, offset in zip(order, starts, offsets, strict=True)}
    return [middles[index] for index in range(len(wanted))]


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)
