import asyncio
import multiprocessing
import os
import signal
import subprocess
import sys
from multiprocessing.connection import wait
from pathlib import Path
from types import ModuleType

import pytest

from bot.charts import worker
from bot.charts.specs import RankChart
from bot.charts.studio import Studio
from tests.charts import stand_in
from tests.charts.samples import CHARTS

ROOT = Path(__file__).parents[2]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
async def make_studio(monkeypatch):
    monkeypatch.setattr(worker, "render_pickled", stand_in.render)
    # A spawned process imports the main module again, and pytest's is slow to load.
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    studios = []

    def make(**limits):
        studios.append(Studio(**limits))
        return studios[-1]

    yield make
    for studio in studios:
        await studio.close()


def chart(title, subtitle=""):
    return RankChart(title, subtitle, (), ())


def pid(picture):
    return int(picture.split()[0])


def serial(picture):
    return int(picture.split()[1])


def process_of(picture):
    return next(child for child in multiprocessing.active_children() if child.pid == pid(picture))


def ends(process):
    return bool(wait([process.sentinel], timeout=30))


async def test_the_real_worker_draws_the_same_picture_as_this_process():
    studio = Studio()
    try:
        assert await studio.draw(CHARTS["scripts"]) == worker.render(CHARTS["scripts"])
    finally:
        await studio.close()


async def test_equal_charts_are_drawn_once_whether_asked_for_together_or_later(make_studio):
    studio, word = make_studio(), "same"
    together = await asyncio.gather(*(studio.draw(chart(word, word)) for _ in range(5)))
    # Equal, but not built from one shared string.
    later = await studio.draw(chart(word, "SAME".lower()))
    assert {serial(picture) for picture in [*together, later]} == {1}
    assert serial(await studio.draw(chart("other"))) == 2


async def test_a_full_cache_forgets_the_picture_longest_unused(make_studio):
    studio = make_studio(cache_bytes=250)
    serials = [serial(await studio.draw(chart(title))) for title in "abacab"]
    assert serials == [1, 2, 1, 3, 1, 4]


async def test_a_cancelled_caller_does_not_take_the_picture_from_another(make_studio):
    studio = make_studio()
    first, second = (asyncio.create_task(studio.draw(chart("a"))) for _ in range(2))
    await asyncio.sleep(0)
    first.cancel()
    assert await second


async def test_a_crash_costs_one_chart_and_not_those_behind_it(make_studio, caplog):
    studio = make_studio()
    lost, behind = await asyncio.gather(studio.draw(chart("die")), studio.draw(chart("a")))
    assert lost is None
    assert behind
    assert [record.levelname for record in caplog.records] == ["WARNING"]


async def test_a_worker_killed_while_idle_is_replaced_and_the_failure_is_not_cached(make_studio):
    studio = make_studio()
    process = process_of(await studio.draw(chart("a")))
    process.kill()
    assert ends(process)
    assert await studio.draw(chart("b")) is None
    assert pid(await studio.draw(chart("b"))) != process.pid


async def test_a_hung_worker_is_ended_and_replaced(make_studio, monkeypatch, caplog):
    studio = make_studio()
    process = process_of(await studio.draw(chart("a")))
    with monkeypatch.context() as patch:
        patch.setattr(studio, "_timeout", 0.05)
        assert await studio.draw(chart("hang")) is None
    assert "TimeoutError" in caplog.text
    assert ends(process)
    assert await studio.draw(chart("b"))


async def test_a_fault_in_a_drawing_is_an_error_and_keeps_the_worker(make_studio, caplog):
    studio = make_studio()
    assert await studio.draw(chart("fail")) is None
    assert [record.levelname for record in caplog.records] == ["ERROR"]
    assert serial(await studio.draw(chart("a"))) == 1


async def test_charts_beyond_the_queue_limit_are_skipped(make_studio, caplog):
    studio = make_studio(queue_limit=2)
    pictures = await asyncio.gather(*(studio.draw(chart(title)) for title in "abca"))
    assert [picture is not None for picture in pictures] == [True, True, False, True]
    assert "waiting already" in caplog.text
    assert await studio.draw(chart("c"))


async def test_the_worker_ends_only_after_several_rests_in_a_row(make_studio):
    studio = make_studio(idle_rests=2)
    process = process_of(await studio.draw(chart("a")))
    for title in "bc":
        studio.rest()
        assert pid(await studio.draw(chart(title))) == process.pid
    studio.rest()
    studio.rest()
    assert ends(process)
    assert pid(await studio.draw(chart("d"))) != process.pid


async def test_closing_releases_those_who_wait_and_starts_no_new_worker(make_studio, caplog):
    studio = make_studio()
    process = process_of(await studio.draw(chart("a")))
    waiting = asyncio.gather(studio.draw(chart("hang")), studio.draw(chart("b")))
    for _ in range(3):
        await asyncio.sleep(0)
    await studio.close()
    assert await waiting == [None, None]
    assert ends(process)
    assert await studio.draw(chart("c")) is None
    assert not caplog.records


PARENT = """
import asyncio, signal, sys
from bot.charts import alt_text, specs, studio, worker
from tests.charts import stand_in

async def main():
    worker.render_pickled = stand_in.render
    signal.signal(signal.SIGINT, lambda *_: None)
    charts = studio.Studio()
    drawing = asyncio.create_task(charts.draw(specs.RankChart("a", "", (), ())))
    for _ in range(3):
        await asyncio.sleep(0)
    print("starting", flush=True)
    print(bool(await drawing), {"matplotlib", "numpy"} & set(sys.modules), flush=True)
    sys.stdin.readline()
    print(bool(await charts.draw(specs.RankChart("b", "", (), ()))), flush=True)
    await charts.close()

asyncio.run(main())
"""


@pytest.fixture
def parent():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", PARENT]
    with subprocess.Popen(command, cwd=ROOT, text=True, start_new_session=True, **pipes) as process:
        assert process.stdout.readline() == "starting\n"
        yield process
        process.kill()


@posix_only
def test_ctrl_c_disturbs_neither_a_starting_worker_nor_an_idle_one(parent):
    os.killpg(parent.pid, signal.SIGINT)
    assert parent.stdout.readline().startswith("True")
    os.killpg(parent.pid, signal.SIGINT)
    assert parent.communicate("\n", timeout=30) == ("True\n", "")


@posix_only
def test_the_worker_does_not_outlive_a_killed_parent(parent):
    parent.stdout.readline()
    parent.kill()
    # The worker shares these pipes, so they close only once it is gone.
    _, errors = parent.communicate(timeout=30)
    assert "Traceback" not in errors


def test_the_bots_own_process_loads_neither_matplotlib_nor_numpy(parent):
    assert parent.stdout.readline() == "True set()\n"
