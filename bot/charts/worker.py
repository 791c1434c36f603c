"""What runs in the drawing process. The bot imports this too, so matplotlib loads only on first use."""

import multiprocessing
import os
import pickle
import signal
import threading

from bot.charts.specs import Chart, RankChart, RatingChart


def start() -> None:
    # Ctrl-C reaches the whole process group, and it is for the bot to end its worker.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Nothing here multiplies large matrices, so numpy need not start a thread for each core.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def render(chart: Chart) -> bytes:
    from bot.charts import calibration_chart, rank_chart, rating_chart

    if isinstance(chart, RatingChart):
        return rating_chart.draw(chart).png()
    if isinstance(chart, RankChart):
        return rank_chart.draw(chart).png()
    return calibration_chart.draw(chart).png()


def render_pickled(chart: bytes) -> bytes:
    return render(pickle.loads(chart))
