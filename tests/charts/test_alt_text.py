from dataclasses import replace

from bot.charts.alt_text import describe
from bot.charts.specs import RankChart, RankLine, RatingChart, RatingLine
from tests.charts.samples import CHARTS, START, ranks, rating


def test_a_rating_chart_gives_its_key_numbers():
    band = ((1170, 1830), (1310, 1800), (1260, 1700))
    line = RatingLine("Ivo", (START, START + 1, START + 2), (1160, 1300.4, 1250), band, ((START + 4, 70),))
    assert describe(rating(line, idle=3)) == (
        "Ivo. Chess · Season 4. Line chart of rating from 1 Oct 2026 to 6 Oct 2026. Ivo started at 1160, "
        "peaked at 1300 and is now rated 1250, with a true strength likely between 1260 and 1700; "
        "decay of 70 leaves 1180."
    )


def test_a_rank_chart_gives_each_players_move():
    assert describe(CHARTS["ties and gaps"]).endswith(
        "Climber is #1, up from #400. Twin A is #2, down from #1. Twin B is #2. Gap is #4, down from #3. "
        "New is #5, new. Gone is off the board."
    )


def test_ten_long_names_all_fit_discords_limit():
    chart = ranks(*(RankLine("W" * 200, (10_000, rank)) for rank in range(1, 11)))
    text = describe(replace(chart, title="T" * 500, subtitle="S" * 500))
    assert len(text) <= 1024
    assert text.endswith("is #10, up from #10000.")


def test_an_empty_chart_says_so():
    assert describe(RatingChart("Ivo", "", (), START)) == "Ivo. No matches yet."
    assert describe(RankChart("Chess", "", (), ())) == "Chess. Nobody is on the board yet."
