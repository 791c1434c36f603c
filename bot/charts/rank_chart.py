"""The top players' daily ranks, as a bump chart that ends in the standings."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.path import Path

from bot.charts import theme
from bot.charts.axes import Scale, date_ticks, draw_dates, spread
from bot.charts.canvas import Canvas, Floats, label, polyline, tint
from bot.charts.lettering import letter
from bot.charts.specs import RankChart
from bot.charts.wording import day_and_month, full_date

TOP = 200
# Ten rows and the basement make a picture of 4:3, the tallest that Discord shows at full width.
ROW = 58
# All ranks below the rows share this many pixels, so that a climb from 400th leaves the top ten readable.
BASEMENT = 92
ROWS = 10
NAME_ROOM = 310
# How far apart the lines of a shared rank run.
TIE_GAP = 11


def draw(chart: RankChart) -> Canvas:
    lines = [line for line in chart.lines if any(line.ranks)]
    if not lines:
        canvas = Canvas(2 * TOP, chart.title, chart.subtitle)
        canvas.say("Nobody is on the board yet")
        return canvas
    ranks = np.array([line.ranks for line in lines], float)
    worst = int(np.nanmax(ranks))
    # A rank or two past the last row reads better as rows of its own.
    rows = max(len(lines), worst if worst <= ROWS + 1 else ROWS)
    last_row = TOP + ROW * (rows - 1)
    bottom = last_row + (BASEMENT if worst > rows else ROW // 2)
    canvas = Canvas(bottom + 86, chart.title, chart.subtitle)

    names = [letter(line.name, theme.LABEL_SIZE, room=NAME_ROOM) for line in lines]
    places = [letter(str(line.ranks[-1] or "–"), theme.LABEL_SIZE, bold=True) for line in lines]
    name_left = theme.WIDTH - theme.MARGIN - max(name.width for name in names)
    place_right = name_left - 16
    right = place_right - max(place.width for place in places) - 40
    left = _draw_rows(canvas, rows, worst, right)
    if len(chart.days) > 1:
        x = Scale(chart.days[0], chart.days[-1], left + 14, right)
        columns = x(np.array(chart.days, float))
        few = len(chart.days) <= 4
        ticks = [(float(day), day_and_month(day)) for day in chart.days] if few else date_ticks(x)
        draw_dates(canvas, [(x(day), text) for day, text in ticks], bottom)
    else:
        columns = np.array([right], float)
        draw_dates(canvas, [(right, full_date(chart.days[0]))], bottom)

    heights = _heights(ranks, rows, worst)
    colours = [theme.RANK_COLOURS[n % len(theme.RANK_COLOURS)] for n in range(len(lines))]
    width = float(np.interp(len(chart.days), (14, 92), (8, 5)))
    # The leader goes on top.
    for ys, colour in reversed(list(zip(heights, colours, strict=True))):
        _draw_line(canvas, columns, ys, colour, width)

    ends = np.nan_to_num(heights[:, -1], nan=bottom).tolist()
    middles = spread(ends, [ROW - 4] * len(lines), TOP - ROW / 2, bottom + 10)
    for n, (end, middle, colour) in enumerate(zip(ends, middles, colours, strict=True)):
        if lines[n].ranks[-1] is not None:
            if abs(end - middle) > TIE_GAP:
                canvas.stroke(polyline([right + 8, right + 34], [end, middle]), colour, 3)
            canvas.dot(right, end, 11, colour)
        canvas.write(label(places[n], place_right, middle, colour, "right"))
        canvas.write(label(names[n], name_left, middle, colour))
    return canvas


def _draw_rows(canvas: Canvas, rows: int, worst: int, right: float) -> float:
    """Draws the rank axis, and returns the plot's left edge."""
    ticks = [(str(rank), TOP + ROW * (rank - 1.0)) for rank in range(1, rows + 1)]
    if worst > rows:
        ticks.append((f"{rows + 1}+", ticks[-1][1] + (ROW / 2 + BASEMENT) / 2))
    left = theme.MARGIN + letter(ticks[-1][0], theme.SMALL_SIZE).width + 18
    for text, y in ticks:
        canvas.write(label(letter(text, theme.SMALL_SIZE), left - 18, y, theme.MUTED, "right"))
    for _, y in ticks[:rows]:
        canvas.rule(left, right, y)
    if worst > rows:
        top, bottom = ticks[rows - 1][1] + ROW / 2, ticks[rows - 1][1] + BASEMENT
        basement = polyline([left, right, right, left], [top, top, bottom, bottom])
        canvas.fill(basement, tint(theme.GRID, 0.55))
    return left


def _heights(ranks: Floats, rows: int, worst: int) -> Floats:
    """Each line's pixel row on each day; NaN while it is off the board."""
    depth = np.log(np.maximum(ranks - rows, 1)) / math.log(max(worst - rows, 2))
    below = ROW * (rows - 0.3) + depth * (BASEMENT - 0.7 * ROW - 10)
    heights = TOP + np.where(ranks > rows, below, ROW * (ranks - 1))
    # Lines that share a rank run side by side, or one would hide the rest.
    same = ranks[:, None] == ranks[None, :]
    sharing = same.sum(axis=1)
    ahead = (same & np.tri(len(ranks), k=-1, dtype=bool)[:, :, None]).sum(axis=1)
    gap = np.minimum(TIE_GAP, np.where(ranks > rows, 16, 0.8 * ROW) / np.maximum(sharing, 1))
    return np.asarray(heights + (ahead - (sharing - 1) / 2) * gap)


def _draw_line(canvas: Canvas, xs: Floats, ys: Floats, colour: str, width: float) -> None:
    present = np.flatnonzero(~np.isnan(ys))
    runs = np.split(present, np.flatnonzero(np.diff(present) > 1) + 1)
    for run in runs:
        path = _curve(xs[run], ys[run])
        # A rim of background shows which line passes over which.
        canvas.stroke(path, theme.BACKGROUND, width + 5)
        canvas.stroke(path, colour, width)
    ends: Sequence[int] = sorted({day for run in runs for day in (run[0], run[-1])} - {len(xs) - 1})
    for day in ends:
        canvas.dot(xs[day], ys[day], width + 1, colour)


def _curve(xs: Floats, ys: Floats) -> Path:
    """Leaves and reaches each day level, so that a rank held and a rank changed look different."""
    # Days in the middle of a level stretch add nothing but work.
    turning = np.ones(len(ys), bool)
    turning[1:-1] = (ys[1:-1] != ys[:-2]) | (ys[1:-1] != ys[2:])
    xs, ys = xs[turning], ys[turning]
    middles = (xs[:-1] + xs[1:]) / 2
    controls = np.column_stack([middles, ys[:-1], middles, ys[1:], xs[1:], ys[1:]]).reshape(-1, 2)
    return Path(np.vstack([[xs[0], ys[0]], controls]), [Path.MOVETO] + [Path.CURVE4] * len(controls))
