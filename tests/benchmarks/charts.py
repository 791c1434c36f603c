"""A fresh chart against the same picture by pyplot with a tight box, and what the worker adds.

Run with `make bench NAME=charts`. The two ways take turns, so that a busy machine slows both.
"""

import asyncio
import io
import time
from dataclasses import replace
from statistics import median

from bot.charts import theme
from bot.charts.specs import RankChart, RatingChart
from bot.charts.studio import Studio
from bot.charts.worker import render
from tests.charts.samples import CHARTS

ROUNDS = 11
CASES = ("master", "versus", "150 years", "20,000 points", "month", "season")


def by_pyplot(chart) -> bytes:
    # Imported here, as the spawned worker imports this module and its start is being timed.
    import matplotlib.pyplot as plt

    rating = isinstance(chart, RatingChart)
    figure, axes = plt.subplots(figsize=(12, 7.5 if rating else 9), dpi=100, facecolor=theme.BACKGROUND)
    axes.set_facecolor(theme.BACKGROUND)
    axes.spines[:].set_visible(False)
    axes.tick_params(colors=theme.MUTED, labelsize=24)
    axes.grid(axis="y", color=theme.MUTED, alpha=0.18)
    axes.set_title("Mirabel", loc="left", color=theme.INK, size=39, weight="bold", pad=56)
    axes.text(0, 1.03, chart.subtitle, transform=axes.transAxes, color=theme.MUTED, size=24)
    (_plot_ratings if rating else _plot_ranks)(axes, chart)
    axes.locator_params(axis="x", nbins=4)
    axes.xaxis.set_major_formatter(lambda day, _: f"{day % 30:.0f} Oct")
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", bbox_inches="tight")
    plt.close(figure)
    return buffer.getvalue()


def _note(axes, text, x, y, colour):
    axes.annotate(text, (x, y), (20, 0), textcoords="offset points", color=colour, size=28, va="center")


def _plot_ratings(axes, chart: RatingChart):
    import numpy as np

    alone = len(chart.lines) == 1
    axes.locator_params(axis="y", nbins=4)
    for line, colour in zip(chart.lines, (theme.BLUE, theme.ORANGE), strict=False):
        days, ratings = np.array([*line.days, chart.until]), np.array([*line.ratings, line.ratings[-1]])
        axes.plot(days, ratings, color=colour, lw=5 if len(days) < 200 else 2.5, marker="o", markevery=[-1])
        _note(axes, f"{ratings[-1]:.0f}" + ("" if alone else f"\n{line.name}"), days[-1], ratings[-1], colour)
        if alone and line.band:
            low, high = np.array([*line.band, line.band[-1]]).T
            axes.fill_between(days, low, high, color=colour, alpha=0.16, lw=0)
            _note(axes, f"true strength\n{low[-1]:.0f}–{high[-1]:.0f}", days[-1], high[-1] - 50, colour)
            _note(axes, f"peak {ratings.max():.0f}", days[ratings.argmax()], ratings.max(), theme.INK)
        if alone and line.decay:
            points = ratings - np.interp(days, *np.array(line.decay).T, left=0)
            axes.fill_between(days, points, ratings, color=theme.DECAY, alpha=0.3)
            axes.plot(days, points, color=theme.DECAY, lw=3)
            _note(axes, f"{points[-1]:.0f}\nafter decay", days[-1], points[-1], theme.DECAY)


def _plot_ranks(axes, chart: RankChart):
    axes.set_ylim(11.5, 0.5)
    axes.set_yticks(range(1, 12))
    step = 1 if len(chart.days) <= 32 else 5
    days = chart.days[::-step]
    for line, colour in zip(chart.lines, theme.RANK_COLOURS, strict=True):
        ranks = [min(rank, 11) for rank in line.ranks[::-step]]
        axes.plot(days, ranks, color=colour, lw=5, marker="o", markersize=14, markevery=[0, -1])
        # pyplot's own font has no Japanese.
        _note(axes, f"{ranks[0]}  {line.name.encode('ascii', 'replace').decode()}", days[0], ranks[0], colour)


def _fresh(chart) -> bytes:
    from bot.charts.lettering import letter

    letter.cache_clear()
    return render(chart)


def _milliseconds(draw, chart) -> float:
    start = time.perf_counter()
    draw(chart)
    return 1000 * (time.perf_counter() - start)


async def _through_the_studio() -> None:
    async def timed(chart) -> float:
        start = time.perf_counter()
        assert await studio.draw(chart)
        return 1000 * (time.perf_counter() - start)

    studio, chart = Studio(), CHARTS["master"]
    print(f"first chart, starting the worker  {await timed(chart):7.0f} ms")
    fresh = [await timed(replace(chart, title=f"Player {n}")) for n in range(ROUNDS)]
    print(f"fresh chart, through the worker   {median(fresh):7.1f} ms")
    print(f"unchanged chart                   {median([await timed(chart) for _ in range(ROUNDS)]):7.2f} ms")
    await studio.close()


def main() -> None:
    asyncio.run(_through_the_studio())
    import matplotlib

    matplotlib.use("agg")
    print(f"\n{'median of ' + str(ROUNDS):16}{'ours, ms':>10}{'pyplot, ms':>12}{'ratio':>8}{'KiB':>6}")
    for name in CASES:
        chart = CHARTS[name]
        size = len(render(chart))
        by_pyplot(chart)
        rounds = [(_milliseconds(_fresh, chart), _milliseconds(by_pyplot, chart)) for _ in range(ROUNDS)]
        ours, theirs = map(median, zip(*rounds, strict=True))
        print(f"{name:16}{ours:10.1f}{theirs:12.1f}{theirs / ours:7.1f}×{size / 1024:6.0f}")


if __name__ == "__main__":
    main()
