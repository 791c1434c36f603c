import io
from dataclasses import replace
from datetime import date
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageColor

from bot.charts import calibration_chart, rank_chart, rating_chart, theme
from bot.charts.axes import Scale, date_ticks, round_values, spread
from bot.charts.specs import CalibrationChart, CalibrationLine, RankChart, RankLine, RatingChart, RatingLine
from tests.charts.samples import CHARTS, START, ranks, rating

pytestmark = pytest.mark.filterwarnings("error")

EMPTY = {"no matches": RatingChart("Ivo", "", (), START), "no board": RankChart("Chess", "", (), ())}


ODDS = {
    f"odds down to {lowest}": CalibrationChart(
        "Do the odds come true?",
        "Chess",
        tuple(
            CalibrationLine(name, ((0.5, lowest), (1.0, 1.0))) for name in ("bayes", "glicko2", "elo", "zone")
        ),
    )
    for lowest in (0.0, 0.3, 0.75)
}


def draw(chart):
    if isinstance(chart, CalibrationChart):
        return calibration_chart.draw(chart)
    return rating_chart.draw(chart) if isinstance(chart, RatingChart) else rank_chart.draw(chart)


def texts(canvas):
    return [label.lettering.text for label in canvas.labels]


def height_of(canvas, text):
    """The middle of the first label with this text. Axes are labelled first."""
    box = canvas.labels[texts(canvas).index(text)].box
    return (box.top + box.bottom) / 2


def painted(canvas, colour):
    """Rows and columns of the PNG that have this colour, labels apart."""
    pixels = np.asarray(Image.open(io.BytesIO(canvas.png())).convert("RGB"))
    found = (pixels == ImageColor.getrgb(colour)).all(axis=2)
    for _, box, _ in canvas.labels:
        found[box.top : box.bottom, box.left : box.right] = False
    return np.nonzero(found)


@pytest.mark.parametrize("name", CHARTS | EMPTY | ODDS)
def test_labels_stay_on_the_canvas_and_clear_of_each_other(name):
    canvas = draw((CHARTS | EMPTY | ODDS)[name])
    for lettering, box, _ in canvas.labels:
        assert 0 <= box.left < box.right <= theme.WIDTH, lettering.text
        assert 0 <= box.top < box.bottom <= canvas.height, lettering.text
    for one, other in combinations(canvas.labels, 2):
        assert not one.box.overlaps(other.box), (one.lettering.text, other.lettering.text)


def test_the_share_won_is_drawn_at_its_value_on_the_axis():
    canvas = draw(ODDS["odds down to 0.75"])
    rows, columns = painted(canvas, theme.ORANGE)
    assert rows[columns == columns.min()].mean() == pytest.approx(height_of(canvas, "75%"), abs=4)
    assert rows[columns == columns.max()].mean() == pytest.approx(height_of(canvas, "100%"), abs=4)


def test_rating_and_decay_are_drawn_at_their_values_on_the_axis():
    line = RatingLine("Ivo", (START, START + 2), (1400, 1600), decay=((START + 6, 100),))
    canvas = draw(rating(line, idle=8))
    rows, columns = painted(canvas, theme.BLUE)
    assert rows[columns == columns.min()].mean() == pytest.approx(height_of(canvas, "1400"), abs=3)
    assert rows[columns == columns.max()].mean() == pytest.approx(height_of(canvas, "1600"), abs=3)
    rows, decayed = painted(canvas, theme.DECAY)
    assert rows[decayed == decayed.max()].mean() == pytest.approx(height_of(canvas, "1500"), abs=3)
    assert (decayed.min() - columns.min()) / np.ptp(columns) == pytest.approx(0.57, abs=0.05)
    assert "after decay" in texts(canvas)


def test_a_newcomers_wide_band_does_not_flatten_the_line():
    line = RatingLine("Ivo", (START, START + 1), (1160, 1250), ((1170, 1830), (1256, 1860)))
    canvas = draw(rating(line, idle=1))
    assert np.ptp(painted(canvas, theme.BLUE)[0]) > 0.4 * (rating_chart.BOTTOM - rating_chart.TOP)
    assert "1256–1860" in texts(canvas)


def test_matches_in_one_minute_are_spread_across_the_plot():
    rows, columns = painted(draw(CHARTS["one minute"]), theme.BLUE)
    assert np.ptp(columns) > theme.WIDTH / 2
    assert max(np.ptp(rows[columns == column]) for column in set(columns)) < 40


def test_one_spike_in_20_000_points_is_not_thinned_away():
    ratings = [1500.0] * 20_000
    ratings[7777] = 1300
    canvas = draw(rating(RatingLine("Ivo", tuple(START + n / 50 for n in range(20_000)), tuple(ratings))))
    assert painted(canvas, theme.BLUE)[0].max() == pytest.approx(height_of(canvas, "1300"), abs=4)


def test_small_ratings_keep_their_decimals_and_sign():
    line = RatingLine("Ivo", (START, START + 1), (0.21, -0.37))
    assert {"−0.37", "−0.20", "0.00", "0.20"} <= set(texts(draw(rating(line, decimals=2))))


def test_two_players_are_named_in_the_colours_of_their_lines():
    colours = {label.lettering.text: label.colour for label in draw(CHARTS["versus"]).labels}
    assert (colours["Mirabel"], colours["kestrel_9"]) == (theme.BLUE, theme.ORANGE)


def test_a_rank_line_ends_beside_its_name_and_rank_400_stays_just_below_the_rows():
    canvas = draw(CHARTS["ties and gaps"])
    rows, columns = painted(canvas, theme.RANK_COLOURS[0])
    assert rows[columns == columns.max()].mean() == pytest.approx(height_of(canvas, "Climber"), abs=4)
    assert rows[columns == columns.min()].mean() == pytest.approx(height_of(canvas, "11+"), abs=30)
    assert height_of(canvas, "10") - height_of(canvas, "1") > canvas.height / 2


def test_days_off_the_board_break_the_line():
    _, columns = painted(draw(ranks(RankLine("Ivo", (1, 1, None, 1, 1)))), theme.RANK_COLOURS[0])
    assert np.diff(np.unique(columns)).max() > np.ptp(columns) / 3


def test_tied_lines_are_all_visible_for_their_whole_length():
    canvas = draw(ranks(*(RankLine(name, (1, 1, 1)) for name in "abc")))
    for colour in theme.RANK_COLOURS[:3]:
        assert set(range(200, 900)) <= set(painted(canvas, colour)[1])


def test_a_long_rank_chart_says_that_it_skips_days():
    assert "Season 4" in texts(draw(CHARTS["month"]))
    assert "Season 4 · every 5 days" in texts(draw(CHARTS["season"]))


def test_a_long_title_is_shortened():
    assert texts(draw(replace(CHARTS["master"], title="名" * 500)))[0].endswith("名…")


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        (0.25, ["1 Jan", "02:00", "04:00", "06:00"]),
        (3, ["1 Jan", "2 Jan", "3 Jan", "4 Jan"]),
        (365, ["Jan 1900", "Apr", "Jul", "Oct", "Jan 1901"]),
        (55_000, ["1900", "1925", "1950", "1975", "2000", "2025", "2050"]),
    ],
)
def test_dates_fall_on_round_times(days, expected):
    first = date(1900, 1, 1).toordinal()
    assert [text for _, text in date_ticks(Scale(first, first + days, 0, 820))] == expected


def test_ticks_are_never_finer_than_their_labels():
    assert round_values(1499.6, 1501.2, decimals=0) == [1500, 1501]


def test_crowded_labels_part_evenly_and_stay_in_bounds():
    assert spread([100, 100, 300], [40] * 3, 0, 400) == [80, 120, 300]
    assert spread([390, 5, 390], [40] * 3, 0, 400) == [340, 20, 380]
