"""The odds that each system gave against what happened, in a panel each, as the lines would overlap."""

import math

from bot.charts import theme
from bot.charts.axes import Scale
from bot.charts.canvas import Align, Box, Canvas, label, polyline
from bot.charts.lettering import letter
from bot.charts.specs import CalibrationChart, CalibrationLine
from bot.charts.wording import percent

TOP = 222
COLUMNS = 2
# Two rows make a picture of 4:3, the tallest that Discord shows at full width.
ROW = 290
GUTTER = 56
# Room for the label of 100%.
LEFT = theme.MARGIN + 104
TICKS = (0.0, 0.25, 0.5, 0.75, 1.0)


def draw(chart: CalibrationChart) -> Canvas:
    rows = math.ceil(len(chart.lines) / COLUMNS)
    bottom = TOP + ROW * rows
    canvas = Canvas(bottom + 98, chart.title, chart.subtitle)
    lowest = min([0.5, *(observed for line in chart.lines for _, observed in line.points)])
    # A favourite that won a little under half the time fits in the margin below the lowest tick.
    floor = max(tick for tick in TICKS if tick <= lowest + 0.04)
    width = (theme.WIDTH - theme.MARGIN - LEFT - GUTTER * (COLUMNS - 1)) / COLUMNS
    for index, line in enumerate(chart.lines):
        row, column = divmod(index, COLUMNS)
        left, top = LEFT + column * (width + GUTTER), TOP + row * ROW
        panel = Box(left, top, left + width, top + ROW - 24)
        x = Scale(0.5, 1.0, panel.left + 20, panel.right - 20)
        y = Scale(floor, 1.0, panel.bottom - 28, panel.top + 20)
        _draw_panel(canvas, panel, x, y, line, theme.BLUE if index else theme.ORANGE)
        if column == 0:
            for tick in (tick for tick in TICKS if tick >= floor):
                _write(canvas, percent(tick), left - 16, y(tick), "right")
        if index + COLUMNS >= len(chart.lines):
            _write(canvas, "50%", panel.left, panel.bottom + 30, "left")
            _write(canvas, "75%", x(0.75), panel.bottom + 30, "centre")
            _write(canvas, "100%", panel.right, panel.bottom + 30, "right")
    _write(canvas, "How often the favourite won", theme.MARGIN, TOP - 32, "left", theme.INK)
    middle = (LEFT + theme.WIDTH - theme.MARGIN) / 2
    _write(canvas, "The chance it was given", middle, bottom + 58, "centre", theme.INK)
    return canvas


def _draw_panel(canvas: Canvas, panel: Box, x: Scale, y: Scale, line: CalibrationLine, colour: str) -> None:
    left, top, right, bottom = panel
    canvas.fill(polyline([left, right, right, left], [top, top, bottom, bottom]), theme.MUTED, 0.09)
    for tick in TICKS:
        if tick >= y.low:
            canvas.rule(left, right, y(tick))
    canvas.stroke(polyline([x(0.5), x(1.0)], [y(0.5), y(1.0)]), theme.MUTED, 4)
    xs, ys = [x(point[0]) for point in line.points], [y(point[1]) for point in line.points]
    canvas.stroke(polyline(xs, ys), colour, 6)
    for across, down in zip(xs, ys, strict=True):
        canvas.dot(across, down, 11, colour)
    name = letter(line.name, theme.LABEL_SIZE, bold=True, room=int(right - left) // 2)
    # The two corners that the grey line leaves empty.
    corners = label(name, left + 18, top + 50, colour), label(name, right - 18, bottom - 58, colour, "right")
    dots = [Box(across, down, across, down).grown(16) for across, down in zip(xs, ys, strict=True)]
    canvas.write(min(corners, key=lambda corner: sum(map(corner.box.overlaps, dots))))


def _write(canvas: Canvas, text: str, x: float, y: float, align: Align, colour: str = theme.MUTED) -> None:
    canvas.write(label(letter(text, theme.SMALL_SIZE), x, y, colour, align))
