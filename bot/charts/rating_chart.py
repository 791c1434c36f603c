"""A player's rating over time, with its confidence band and decay; or two players against each other."""

from dataclasses import dataclass

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from bot.charts import theme
from bot.charts.axes import Scale, date_ticks, draw_dates, round_values, spread
from bot.charts.canvas import Box, Canvas, Floats, label, tint
from bot.charts.lettering import Lettering, letter
from bot.charts.specs import RatingChart, RatingLine
from bot.charts.wording import figure

HEIGHT = 750
TOP, BOTTOM = 172, 664
NAME_ROOM = 270
# The least share of the plot's height that the lines keep, however wide the band is.
LINE_SHARE = 0.55
# Pixels that a rise or fall leans over, so that one evening's matches show one by one. Few matches get more.
MIN_LEAN, MAX_LEAN = 9, 36
# In days. A shorter history is one moment, and its matches are spaced evenly.
MOMENT = 10 / 1440
# Pixels over which a band that leaves the plot fades out, as a cut would pass for its edge.
FADE = 48


@dataclass(frozen=True, slots=True)
class Note:
    """Rows of text in the right margin, about what ends at `value`."""

    value: float
    rows: tuple[tuple[Lettering, str], ...]

    @property
    def height(self) -> float:
        return sum(1.2 * lettering.size for lettering, _ in self.rows) + 14


def draw(chart: RatingChart) -> Canvas:
    canvas = Canvas(HEIGHT, chart.title, chart.subtitle)
    lines = [line for line in chart.lines if line.days]
    if not lines:
        canvas.say("No matches yet")
        return canvas
    alone = len(lines) == 1
    colours = [(theme.BLUE, theme.ORANGE)[n % 2] for n in range(len(lines))]
    y = Scale(*_rating_range(lines, chart.decimals), BOTTOM, TOP)
    notes = _own_notes(lines[0], y, chart.decimals) if alone else _rival_notes(lines, colours, chart.decimals)

    values = round_values(y.low, y.high, chart.decimals)
    ticks = [letter(figure(value, chart.decimals), theme.SMALL_SIZE) for value in values]
    left = theme.MARGIN + max((tick.width for tick in ticks), default=0) + 18
    right = theme.WIDTH - theme.MARGIN - 28 - max(text.width for note in notes for text, _ in note.rows)
    first = min(line.days[0] for line in lines)
    last = max(chart.until, *(line.days[-1] for line in lines))
    x = Scale(first, max(last, first + MOMENT / 2), left, right)

    if alone and lines[0].band:
        _draw_band(canvas, lines[0], x, y)
    for value, tick in zip(values, ticks, strict=True):
        canvas.rule(left, right, y(value))
        canvas.write(label(tick, left - 18, y(value), theme.MUTED, "right"))
    draw_dates(canvas, [(x(day), text) for day, text in date_ticks(x)], BOTTOM)
    # The first line is the asker's, and goes on top.
    for line, colour in reversed(list(zip(lines, colours, strict=True))):
        _draw_line(canvas, line, colour, x, y, alone=alone)
    _draw_notes(canvas, notes, right + 28, y)
    if alone:
        _draw_peak(canvas, lines[0], x, y, chart.decimals)
    return canvas


def _rating_range(lines: list[RatingLine], decimals: int) -> tuple[float, float]:
    low, high = min(min(line.ratings) for line in lines), max(max(line.ratings) for line in lines)
    # Two players' chart shows ratings only: with bands and decay it would be six things crossing.
    line = lines[0] if len(lines) == 1 else RatingLine("", (), ())
    if line.decay:
        days = np.union1d(line.days, [day for day, _ in line.decay])
        low = min(low, float((_held(line.days, line.ratings, days) - _decay(line, days)).min()))
    # A change of a point or two should look small.
    least = 20 * 10.0**-decimals
    if line.band:
        band_low, band_high = line.band[-1]
        least = max(least, (band_high - band_low) / 8)
        below, above = max(0, low - band_low), max(0, band_high - high)
        if below + above:
            share = min(1, max(high - low, least) * (1 / LINE_SHARE - 1) / (below + above))
            low, high = low - below * share, high + above * share
    margin = max(0, least - (high - low)) / 2 + 0.08 * max(high - low, least)
    return low - margin, high + margin


def _held(starts: tuple[float, ...] | Floats, values: tuple[float, ...] | Floats, at: Floats) -> Floats:
    """The value standing at each of `at`, where each value holds from its start to the next."""
    return np.asarray(values, float)[np.maximum(np.searchsorted(starts, at, "right") - 1, 0)]


def _decay(line: RatingLine, days: Floats) -> Floats:
    starts, points = np.array([(-np.inf, 0), *line.decay]).T
    return _held(starts, points, days)


def _lean(changes: int, x: Scale) -> float:
    if x.high - x.low < MOMENT:
        return x.end - x.start
    return min(MAX_LEAN, (x.end - x.start) / (4 * changes))


def _columns(days: Floats, x: Scale) -> Floats:
    """Where each change ends. Changes too close to tell apart are eased away from each other."""
    if x.high - x.low < MOMENT:
        return np.linspace(x.start, x.end, len(days))
    offsets = _lean(len(days), x) * np.arange(len(days))
    wanted = x(days) - offsets
    eased = np.minimum(np.maximum.accumulate(wanted), x.end - offsets[-1])
    return np.asarray(eased + offsets)


def _steps(columns: Floats, rows: Floats, x: Scale) -> Floats:
    """The corners of a line that holds level, then leans into each new value."""
    starts = np.maximum(columns[1:] - max(MIN_LEAN, _lean(len(rows), x)), columns[:-1])
    xs = np.column_stack([columns, np.append(starts, x.end)]).ravel()
    corners = np.column_stack([xs, np.repeat(rows, 2)])
    return _thinned(corners) if len(rows) > theme.WIDTH else corners


def _thinned(corners: Floats) -> Floats:
    """The first, extreme and last corners of every two pixels: the same picture from far fewer points."""
    strips = corners[:, 0] // 2
    firsts = np.flatnonzero(np.diff(strips, prepend=-1))
    lasts = np.append(firsts[1:], len(strips)) - 1
    by_height = np.lexsort((corners[:, 1], strips))
    return corners.take(np.unique([firsts, lasts, by_height[firsts], by_height[lasts]]), axis=0)


def _between(upper: Floats, lower: Floats) -> Path:
    return Path(np.concatenate([upper, lower[::-1]]))


def _changes(line: RatingLine, x: Scale) -> tuple[Floats, NDArray[np.intp]]:
    """The day of each match or change of decay, and the entry that stands then. All shapes turn on these."""
    if not line.decay:
        return np.array(line.days, float), np.arange(len(line.days))
    extra = np.setdiff1d([day for day, _ in line.decay if line.days[0] < day <= x.high], line.days)
    days = np.concatenate([line.days, extra])
    order = np.argsort(days, kind="stable")
    return days[order], np.maximum.accumulate(np.where(order < len(line.days), order, 0))


def _draw_band(canvas: Canvas, line: RatingLine, x: Scale, y: Scale) -> None:
    days, entries = _changes(line, x)
    columns = _columns(days, x)
    lows, highs = (y(np.array([edges[side] for edges in line.band], float)[entries]) for side in (0, 1))
    # A cautious rating lies just under its band, and the sliver between would look like a flaw.
    ratings = y(np.array(line.ratings, float)[entries])
    lows = np.where(abs(ratings - lows) < 10, ratings, lows)
    lower, upper = _steps(columns, lows, x), _steps(columns, highs, x)
    top, bottom = TOP - 16, BOTTOM + 8
    canvas.fill(_between(upper, lower), theme.BLUE, 0.16, clip=Box(0, top, theme.WIDTH, bottom))
    if upper[:, 1].min() < top:
        canvas.fade(top, top + FADE)
    if lower[:, 1].max() > bottom:
        canvas.fade(bottom, bottom - FADE)


def _draw_line(canvas: Canvas, line: RatingLine, colour: str, x: Scale, y: Scale, *, alone: bool) -> None:
    days, entries = _changes(line, x)
    columns, ratings = _columns(days, x), np.array(line.ratings, float)[entries]
    rating = _steps(columns, y(ratings), x)
    # A thick line would blot out a long history.
    width = float(np.interp(len(line.days), (60, 600), (7, 3.5)))
    if not alone:
        canvas.stroke(Path(rating), theme.BACKGROUND, width + 4)
    elif line.decay:
        decay = _decay(line, days)
        points = _steps(columns, y(ratings - decay), x)
        canvas.fill(_between(rating, points), theme.DECAY, 0.3)
        canvas.stroke(Path(points), theme.DECAY, 0.6 * width)
        if decay[-1]:
            canvas.dot(x.end, points[-1, 1], 9, theme.DECAY)
    canvas.stroke(Path(rating), colour, width)
    canvas.dot(x.end, rating[-1, 1], 12, colour)


def _draw_peak(canvas: Canvas, line: RatingLine, x: Scale, y: Scale, decimals: int) -> None:
    """Marks the highest rating, unless that is the start or the present one."""
    peak = max(line.ratings)
    if round(peak, decimals) <= round(max(line.ratings[0], line.ratings[-1]), decimals):
        return
    days, entries = _changes(line, x)
    column = float(_columns(days, x)[np.searchsorted(entries, line.ratings.index(peak))])
    text = letter(f"peak {figure(peak, decimals)}", theme.SMALL_SIZE)
    middle = min(max(column, x.start + text.width / 2), x.end - text.width / 2)
    placed = label(text, middle, y(peak) - 36, theme.INK, "centre")
    if canvas.is_free(placed.box.grown(4)):
        canvas.dot(column, y(peak), 9, theme.INK)
        canvas.write(placed)


def _own_notes(line: RatingLine, y: Scale, decimals: int) -> list[Note]:
    def small(text: str, colour: str) -> tuple[Lettering, str]:
        return letter(text, theme.SMALL_SIZE), colour

    def large(value: float, size: int, colour: str) -> tuple[Lettering, str]:
        return letter(figure(value, decimals), size, bold=True), colour

    rating, notes = line.ratings[-1], []
    if line.band:
        low, high = line.band[-1]
        colour = tint(theme.BLUE, 0.86)
        dash = "–" if low >= 0 else " to "
        span = figure(low, decimals) + dash + figure(high, decimals)
        middle = (rating + min(high, y.high)) / 2 + 0.04 * (y.high - y.low)
        notes.append(Note(max(middle, rating), (small("true strength", colour), small(span, colour))))
    notes.append(Note(rating, (large(rating, theme.TITLE_SIZE, theme.INK),)))
    if line.decay and (decay := line.decay[-1][1]):
        rows = large(rating - decay, theme.LABEL_SIZE, theme.DECAY), small("after decay", theme.DECAY)
        notes.append(Note(rating - decay, rows))
    return notes


def _rival_notes(lines: list[RatingLine], colours: list[str], decimals: int) -> list[Note]:
    return [
        Note(
            line.ratings[-1],
            (
                (letter(figure(line.ratings[-1], decimals), theme.TITLE_SIZE, bold=True), colour),
                (letter(line.name, theme.LABEL_SIZE, room=NAME_ROOM), colour),
            ),
        )
        for line, colour in zip(lines, colours, strict=True)
    ]


def _draw_notes(canvas: Canvas, notes: list[Note], left: float, y: Scale) -> None:
    # A note's first row is level with what it is about.
    wanted = [y(note.value) + note.height / 2 - 7 - 0.6 * note.rows[0][0].size for note in notes]
    middles = spread(wanted, [note.height for note in notes], TOP - 14, BOTTOM + 24)
    for note, middle in zip(notes, middles, strict=True):
        top = middle - note.height / 2 + 7
        for lettering, colour in note.rows:
            canvas.write(label(lettering, left, top + 0.6 * lettering.size, colour))
            top += 1.2 * lettering.size
