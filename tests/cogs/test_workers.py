"""What a large ladder leaves to a worker process comes out as it does in the bot's own."""

import asyncio
import multiprocessing

import pytest

from bot import workers
from bot.services import aside, privacy
from tests.cogs.test_exporting import download
from tests.cogs.test_importing import DATED, bring, games, offer
from tests.loopback.process import until
from tests.server import words


@pytest.fixture
def started(monkeypatch):
    """Every worker that the bot's own process starts."""
    pools, new_worker = [], workers.new_worker
    monkeypatch.setattr(workers, "new_worker", lambda: pools.append(new_worker()) or pools[-1])
    return pools


async def readings(server):
    server.app.trails.clear()
    return [
        await download(server, "ladder export"),
        await download(server, "ladder archive"),
        await download(server, "me export"),
        words(await offer(server, "date,winner,loser\n2025-12-24,Cy,Ann\n")),
        words(await server.run(server.mod, "match void", match=1, reason="Wrong")),
        words(await server.run(server.boss, "season", season="Oct–Dec")),
    ]


async def test_a_worker_gives_the_same_files_previews_and_reports(server, monkeypatch, started):
    await bring(server, DATED)
    # A preview enrols its moderator, whom the archive then holds.
    await readings(server)
    here = await readings(server)
    assert not started
    monkeypatch.setattr(aside, "LONG_LOG", 0)
    monkeypatch.setattr(privacy, "_FEW_ENTRIES", -1)
    assert await readings(server) == here
    assert len(started) == len(here)


async def test_a_worker_imports_and_says_what_is_wrong_with_a_file(server, monkeypatch, started):
    await server.play(server.alice, server.bob)
    assert await games(server) == {"Alice": 1, "Bob": 1}
    monkeypatch.setattr(aside, "LONG_LOG", 0)
    refusal = await offer(server, "date,winner,loser\n2025-12-24,Cy,Ann\n" + "2025-12-24,Cy,Cy\n" * 7)
    assert "Line 3" in words(refusal)
    assert len((await refusal.response.attachments[0].read()).splitlines()) == 7
    await bring(server, DATED)
    assert await games(server) == {"Alice": 1, "Bob": 1, "Ann": 2, "Ben": 2, "Cy": 2}
    assert len(started) == 3


async def test_a_worker_that_is_killed_changes_nothing_and_the_next_one_works(server, monkeypatch, started):
    await server.play(server.alice, server.bob)
    preview, run = await offer(server, DATED), aside.Worker.run

    def killed(worker, *arguments):
        job = run(worker, *arguments)
        for process in started[-1]._processes.values():
            process.kill()
        return job

    monkeypatch.setattr(aside, "LONG_LOG", 0)
    with monkeypatch.context() as patch:
        patch.setattr(aside.Worker, "run", killed)
        assert "cut off" in words(await server.press(server.boss, preview, "Apply"))
    server.expected_errors = 1
    assert list(await games(server)) == ["Alice", "Bob"]
    await server.press(server.boss, preview, "Apply")
    assert len(await games(server)) == 5


async def test_work_that_is_cancelled_tidies_up_and_its_worker_ends(server, tmp_path):
    before, mark = set(multiprocessing.active_children()), tmp_path / "working"
    work = asyncio.create_task(aside.aside(server.app, True, _forever, mark))
    await until(mark.exists)
    (process,) = set(multiprocessing.active_children()) - before
    work.cancel()
    with pytest.raises(asyncio.CancelledError):
        await work
    assert not mark.exists()
    assert await asyncio.to_thread(multiprocessing.connection.wait, [process.sentinel], 20)


async def _forever(_, mark):
    try:
        mark.touch()
        await asyncio.Event().wait()
    finally:
        mark.unlink()
