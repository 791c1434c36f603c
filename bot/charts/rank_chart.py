"""The top players' daily ranks, as a bump chart that ends in the standings."""

import math
from dataclasses import replace

import numpy as np
from matplotlib.path import Path

from bot.charts import theme
from bot.charts.axes import Scale, date_ticks, draw_dates, spread
from bot.charts.canvas import Canvas, Floats, label, polyline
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
# Lines run level for this far after the last day, or their dots would cover the latest moves.
RUN_OUT = 22
# Beyond a month, daily swaps are narrower than the lines and read as noise, so fewer days are shown.
MAX_DAYS = 32
SAMPLED_DAYS = 19


def draw(chart: RankChart) -> Canvas:
    chart = _sampled(chart)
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
    place_width = max(place.width for place in places)
    last_ranks = [line.ranks[-1] for line in lines]
    # Lines that end together need room to fan out to their names.
    fan = 14 * max(map(last_ranks.count, last_ranks)) - 14
    name_left = theme.WIDTH - theme.MARGIN - max(name.width for name in names)
    place_left = name_left - 20 - place_width
    right = place_left - 30 - fan
    left = _draw_rows(canvas, rows, worst, right)
    if len(chart.days) > 1:
        x = Scale(chart.days[0], chart.days[-1], left + 14, right - RUN_OUT)
        columns = x(np.array(chart.days, float))
        few = len(chart.days) <= 4
        ticks = [(float(day), day_and_month(day)) for day in chart.days] if few else date_ticks(x)
        draw_dates(canvas, [(x(day), text) for day, text in ticks], bottom)
    else:
        columns = np.array([left + 14])
        draw_dates(canvas, [((left + right) / 2, full_date(chart.days[0]))], bottom)

    columns = np.append(columns, right)
    heights = _heights(np.column_stack([ranks, ranks[:, -1]]), rows, worst)
    colours = [theme.RANK_COLOURS[n % len(theme.RANK_COLOURS)] for n in range(len(lines))]
    width = float(np.interp(len(chart.days), (14, MAX_DAYS), (8, 6)))
    # A rim of background shows which line passes over which, but in a large tie it would hide the others.
    rim = 0 if (ranks[:, None] == ranks[None, :]).sum(axis=1).max() > 4 else 4
    # The leader goes on top.
    for ys, colour in reversed(list(zip(heights, colours, strict=True))):
        _draw_line(canvas, columns, ys, colour, width, rim)

    ends = np.nan_to_num(heights[:, -1], nan=bottom).tolist()
    middles = spread(ends, [ROW - 1] * len(lines), TOP - ROW / 2, bottom + 10)
    for n, (end, middle, colour) in reversed(list(enumerate(zip(ends, middles, colours, strict=True)))):
        if last_ranks[n] is not None:
            if abs(end - middle) > TIE_GAP:
                leader = _curve(np.array([right, place_left - 8]), np.array([end, middle]))
                canvas.stroke(leader, colour, 3)
            canvas.dot(right, end, 11, colour)
        canvas.write(label(places[n], place_left + place_width / 2, middle, colour, "centre"))
        canvas.write(label(names[n], name_left, middle, colour))
    return canvas


def _sampled(chart: RankChart) -> RankChart:
    count = len(chart.days)
    if count <= MAX_DAYS:
        return chart
    step = math.ceil(count / SAMPLED_DAYS)
    # Counted back from the last day. The first is kept too, in place of one that would crowd it.
    kept = [0, *reversed(range(count - 1, step // 2, -step))]
    return replace(
        chart,
        subtitle=" · ".join(filter(None, [chart.subtitle, f"every {step} days"])),
        days=tuple(chart.days[n] for n in kept),
        lines=tuple(replace(line, ranks=tuple(line.ranks[n] for n in kept)) for line in chart.lines),
    )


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
        canvas.fill(basement, theme.MUTED, 0.09)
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


def _draw_line(canvas: Canvas, xs: Floats, ys: Floats, colour: str, width: float, rim: float) -> None:
    present = np.flatnonzero(~np.isnan(ys))
    for run in np.split(present, np.flatnonzero(np.diff(present) > 1) + 1):
        path = _curve(xs[run], ys[run])
        if rim:
            canvas.stroke(path, theme.BACKGROUND, width + rim)
        canvas.stroke(path, colour, width)
        for day in (run[0], run[-1]):
            # A line that only begins on the last day is just its end dot.
            if day < len(xs) - 2 or day == 0:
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
