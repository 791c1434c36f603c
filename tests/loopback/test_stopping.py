"""Signals, and the ways in which Discord ends a run."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from aiohttp import WSMsgType

from tests.loopback.club import MOD, club_in
from tests.loopback.discord import words
from tests.loopback.process import until


@pytest.fixture
async def club(tmp_path):
    async with club_in(tmp_path) as club:
        yield club
        assert "Traceback" not in club.bot.log


async def test_sigterm_lets_an_answer_finish_and_cuts_a_long_rebuild_short(club):
    await club.fill()
    await club.bot.start()
    card = await club.report(pair := club.pair())
    preview = await club.run(MOD, "match void", match=1, reason="Never played")
    # Its answer is kept waiting for a second.
    club.discord.fail("POST", "callback", 500)
    confirming = asyncio.create_task(club.press(card, "Confirm"))
    await until(lambda: club.statuses(pair) == ["confirmed"])
    applying = asyncio.create_task(club.press(preview, "Apply"))
    await until(lambda: club.column("SELECT 1 FROM generations WHERE state = 'building'"))
    with closing(sqlite3.connect(club.database, isolation_level=None)) as other:
        # The rebuild now lasts for as long as this does, and so does a tick.
        other.execute("BEGIN IMMEDIATE")
        was = club.column("SELECT status FROM matches WHERE number = 1")
        await club.bot.set_clock(club.bot.now() + 61)
        club.bot.process.terminate()
        assert "Confirmed" in words(await confirming)
        assert await club.bot.ended() == 0
    applying.cancel()
    assert club.column("SELECT status FROM matches WHERE number = 1") == was
    await club.assert_sound()


async def test_sigterm_during_start_up_is_a_clean_exit(club):
    await club.bot.launch()
    await until(club.database.exists)
    assert await club.bot.stop() == 0
    await club.assert_sound()


@pytest.mark.parametrize(("code", "why"), [(4004, "refused DISCORD_TOKEN"), (4014, "with code 4014")])
async def test_a_final_close_gets_one_line_and_the_status_of_a_refusal(club, code, why):
    await club.bot.launch()
    await until(lambda: club.discord.sockets)
    # Only the frame. `close` also drops the connection, and the bot may then miss the code and reconnect.
    await club.discord.sockets[0].send_frame(code.to_bytes(2), WSMsgType.CLOSE)
    assert await club.bot.ended() == 2
    assert why in club.bot.log.splitlines()[-1]


async def test_an_outage_at_start_up_exits_with_the_status_for_trying_again(club):
    club.discord.fail("GET", "/users/@me", 503)
    await club.bot.launch()
    assert await club.bot.ended() == 75
    assert "Cannot reach Discord" in club.bot.log.splitlines()[-1]
