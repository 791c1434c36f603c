"""What runs in the drawing process. The bot imports this too, so matplotlib loads only on first use."""

import pickle

from bot.charts.specs import Chart, RankChart, RatingChart


def render(chart: Chart) -> bytes:
    from bot.charts import calibration_chart, rank_chart, rating_chart

    if isinstance(chart, RatingChart):
        return rating_chart.draw(chart).png()
    if isinstance(chart, RankChart):
        return rank_chart.draw(chart).png()
    return calibration_chart.draw(chart).png()


def render_pickled(chart: bytes) -> bytes:
    return render(pickle.loads(chart))
