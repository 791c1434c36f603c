"""Work that is cut short by SIGKILL at a random moment, and what must hold after a restart.

Each trial takes a running club and leaves it running. It returns how far the work had got.
"""

import asyncio
from datetime import UTC, datetime
from time import perf_counter

from db.schema import migrations
from tests.loopback.club import DAY, MOD, club_in
from tests.loopback.discord import words
from tests.loopback.process import until


async def _kill_during(club, work, seconds, has_begun=lambda: True):
    task = asyncio.ensure_future(work)
    await until(has_begun)
    await asyncio.sleep(seconds)
    await club.bot.stop(kill=True)
    task.cancel()
    (outcome,) = await asyncio.gather(task, return_exceptions=True)
    assert not isinstance(outcome, AssertionError), outcome
    await club.bot.start()


async def _timed(work):
    """A step takes time in proportion to the one before it, however busy the machine is."""
    start = perf_counter()
    return await work, perf_counter() - start


async def _apply_across_a_kill(club, random, previewing, is_done, has_begun=lambda: True):
    preview, seconds = await _timed(previewing)
    button = dict(preview)
    await _kill_during(club, club.press(preview, "Apply"), random.uniform(0, 2.5 * seconds), has_begun)
    was_done = is_done()
    assert was_done or "✅" not in words(preview)
    await club.assert_sound()
    again = await club.press(button, "Apply")
    assert is_done()
    assert ("✅" in words(again)) != was_done, words(again)
    return "after it" if was_done else "before it counted"


async def confirmations(club, random):
    pairs = [club.pair() for _ in range(6)]
    cards, seconds = await _timed(asyncio.gather(*map(club.report, pairs)))
    buttons = [dict(card) for card in cards]
    presses = asyncio.gather(*(club.press(card, "Confirm") for card in cards))
    await _kill_during(club, presses, random.uniform(0, seconds))
    done = [club.statuses(pair) == ["confirmed"] for pair in pairs]
    for pair, card, button, was_done in zip(pairs, cards, buttons, done, strict=True):
        assert was_done or "Confirmed" not in words(card)
        assert ("already confirmed" in words(await club.press(button, "Confirm"))) == was_done
        assert club.statuses(pair) == ["confirmed"]
    return "after it" if all(done) else "midway" if any(done) else "before it counted"


async def correction(club, random):
    (number,) = club.column("SELECT min(number) FROM matches WHERE status = 'confirmed'")
    sql = "SELECT status FROM matches WHERE number = ?"
    previewing = club.run(MOD, "match void", match=number, reason="Never played")
    return await _apply_across_a_kill(
        club, random, previewing, lambda: club.column(sql, number) == ["voided"]
    )


async def importing(club, random):
    name, rows = f"{club.pair()[0]}.csv", 200
    day = datetime.fromtimestamp(club.bot.now() - 27 * DAY, UTC).date()
    lines = [f"{day},{name} a{row % 7},{name} b{row % 31}\n" for row in range(rows)]
    file = club.discord.attachment(name, "".join(["date,winner,loser\n", *lines]).encode())

    def is_done():
        sql = (
            "SELECT number FROM matches JOIN imports i ON id = import_id WHERE state = 'live' AND source = ?"
        )
        found = len(club.column(sql, name))
        assert found in (0, rows)
        return bool(found)

    def is_staged():
        return club.column("SELECT 1 FROM imports WHERE source = ?", name)

    previewing = club.run(MOD, "ladder import", file=file)
    return await _apply_across_a_kill(club, random, previewing, is_done, is_staged)


async def daily_post(club, random):
    await club.play()
    before, midnight = len(club.posts()), club.bot.now() + DAY
    sending = "SELECT 1 FROM posts WHERE started_at >= ?"
    await club.bot.set_clock(midnight)
    # Most of the time goes on the chart, before anything is at stake.
    if random.random() < 0.8:
        await until(lambda: club.column(sending, int(midnight) - 1))
    await asyncio.sleep(random.uniform(0, 0.004))
    await club.bot.stop(kill=True)
    states = club.column("SELECT state FROM posts WHERE started_at >= ?", int(midnight) - 1)
    arrived = len(club.posts()) > before
    club.discord.forget_nonces()
    await club.bot.start()
    await until(lambda: club.column(f"{sending} AND state = 'sent'", int(midnight) - 1))
    await club.bot.tick()
    assert len(club.posts()) == before + 1
    return "after it" if states == ["sent"] else "midway" if arrived else "before it counted"


async def migration(club, random):
    folder = club.bot.folder / str(club.pair()[0])
    folder.mkdir()
    async with club_in(folder) as new:
        await new.bot.launch()
        await until(new.database.exists)
        await asyncio.sleep(random.uniform(0, 0.015))
        await new.bot.stop(kill=True)
        (version,), tables = new.column("PRAGMA user_version"), "SELECT name FROM sqlite_schema"
        assert bool(version) == bool(new.column(tables))
        await new.assert_sound()
        assert set(new.column(tables)) == set(club.column(tables))
    return "after it" if version == len(migrations()) else "before it counted"


TRIALS = confirmations, correction, importing, daily_post, migration
