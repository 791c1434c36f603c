"""Faults that one process lives through. All these tests share it, and each leaves it as it found it."""

import asyncio
import os
import resource
import signal
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
import pytest_asyncio
from discord import Permissions

from bot.client import PERMISSIONS
from tests.loopback import payloads
from tests.loopback.club import DAY, MOD, club_in
from tests.loopback.discord import words
from tests.loopback.payloads import User
from tests.loopback.process import until

pytestmark = pytest.mark.asyncio(loop_scope="module")

BOARD, WINNERS = "Season", "🏁"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running(tmp_path_factory):
    async with club_in(tmp_path_factory.mktemp("faults")) as club:
        await club.bot.start()
        await club.play()
        yield club
        assert await club.bot.stop() == 0
        assert (await club.bot.command("check"))[0] == 0


@pytest_asyncio.fixture(loop_scope="module")
async def club(running):
    since = len(running.bot.log)
    running.discord.messages.clear()
    yield running
    await running.assert_sound()
    assert "Traceback" not in running.bot.log[since:], running.bot.log[since:]


async def next_day(club):
    await club.play()
    await club.bot.tick(club.bot.now() + DAY)


async def later(club):
    """After the longest wait between two tries."""
    club.discord.forget_nonces()
    await club.bot.tick(club.bot.now() + 700)


async def lose_the_card(club, pair):
    since = len(club.bot.log)
    club.discord.fail("POST", "callback", 404, code=10062)
    reporting = asyncio.create_task(club.report(pair))
    await until(lambda: "Could not answer" in club.bot.log[since:])
    reporting.cancel()


@pytest.mark.parametrize("is_resumed", [True, False])
async def test_buttons_work_after_the_gateway_drops(club, is_resumed):
    card, socket = await club.report(pair := club.pair()), club.discord.sockets[0]
    sessions = club.bot.log.count("Connected as")
    await (socket.close(code=4000) if is_resumed else socket.send_json({"op": 9, "d": False}))
    await until(lambda: club.discord.sockets[0] is not socket)
    await until(lambda: club.bot.log.count("Connected as") == sessions + (not is_resumed))
    await club.press(card, "Confirm")
    assert club.statuses(pair) == ["confirmed"]
    await next_day(club)
    assert len(club.posts(BOARD)) == 1


async def test_answers_outlast_errors_from_discord(club):
    # Side by side, as each server error costs a second.
    faults = [(429, False), (500, False), (503, False), (500, True), (503, True)]
    for status, took_effect in faults:
        club.discord.fail("POST", "callback", status, after_doing_it=took_effect)
    pairs = [club.pair() for _ in faults]
    cards = await asyncio.gather(*map(club.report, pairs))
    await until(lambda: {int(card["id"]) for card in cards} <= {*club.column("SELECT message_id FROM cards")})
    assert len(club.discord.messages[club.guild + 1]) == len(faults)
    await asyncio.gather(*(club.press(card, "Confirm") for card in cards))
    assert [club.statuses(pair) for pair in pairs] == [["confirmed"]] * len(faults)


async def test_a_retry_after_a_lost_card_is_the_same_match_and_a_rematch_still_counts(club):
    await lose_the_card(club, pair := club.pair())
    card = await club.report(pair)
    assert club.statuses(pair) == ["pending"]
    await club.press(await club.press(card, "I meant a rematch", pair[0]), "Confirm")
    await club.press(card, "Confirm")
    await club.play(pair)
    assert club.statuses(pair) == ["confirmed"] * 3


async def test_a_retry_is_the_same_match_though_a_moderator_confirmed_it_meanwhile(club):
    await lose_the_card(club, pair := club.pair())
    waiting = await club.run(MOD, "match pending")
    labels = [each["label"] for row in waiting["components"] for each in row["components"]]
    await club.press(waiting, next(label for label in labels if label.startswith("Confirm")))
    assert "It is confirmed" in words(await club.report(pair))
    assert club.statuses(pair) == ["confirmed"]


@pytest.mark.parametrize(("status", "took_effect"), [(429, False), (500, True), (503, False), (503, True)])
async def test_the_board_is_posted_once_through_errors_from_discord(club, status, took_effect):
    club.discord.fail("POST", "/channels/", status, after_doing_it=took_effect)
    await next_day(club)
    await later(club)
    assert len(club.posts()) == 1


async def test_a_deleted_card_does_not_stop_its_match(club):
    card = await club.report(pair := club.pair())
    del club.discord.messages[club.guild + 1][card["id"]]
    await until(lambda: club.column("SELECT 1 FROM cards WHERE message_id = ?", int(card["id"])))
    await club.run(pair[1], "report", opponent=User(pair[0]), result="loss")
    await until(lambda: "Could not update message" in club.bot.log)
    await club.press(card, "Confirm")
    assert club.statuses(pair) == ["confirmed"]


@pytest.mark.parametrize("lost", ["channel", "permissions"])
async def test_a_board_with_nowhere_to_go_is_explained_and_posted_once_that_is_mended(club, lost):
    guild, channel = club.guild, payloads.channel(club.guild)

    def role(permissions):
        return {"guild_id": str(guild), "role": payloads.role(guild + 2, permissions, 9)}

    fault, mend, why = {
        "channel": (("CHANNEL_DELETE", channel), ("CHANNEL_CREATE", channel), "is gone"),
        "permissions": (
            ("GUILD_ROLE_UPDATE", role(Permissions.none())),
            ("GUILD_ROLE_UPDATE", role(PERMISSIONS)),
            "I lack",
        ),
    }[lost]
    await club.discord.dispatch(guild, *fault)
    await next_day(club)
    assert not club.posts()
    assert why in str(await club.run(MOD, "ladder doctor"))
    await club.discord.dispatch(guild, *mend)
    await later(club)
    await later(club)
    assert len(club.posts(BOARD)) == 1


async def test_a_deleted_role_is_told_of_once_and_never_asked_for_again(club):
    def grants():
        return sum(method == "PUT" and "/roles/" in path for method, path in club.discord.requests)

    await club.run(MOD, "ladder roles", reward="first", action="create")
    await club.bot.tick()
    await until(grants)
    gone = {"guild_id": str(club.guild), "role_id": str(club.guild + 3)}
    await club.discord.dispatch(club.guild, "GUILD_ROLE_DELETE", gone)
    await club.play(pair := club.pair())
    before = grants()
    await club.play(pair)
    await later(club)
    await later(club)
    assert (len(club.posts("are failing")), grants()) == (1, before)


async def test_a_dead_chart_worker_costs_one_chart(club):
    await club.play(pair := club.pair())
    assert (await club.run(pair[0], "rank"))["attachments"]
    for task in Path(f"/proc/{club.bot.process.pid}/task").iterdir():  # noqa: ASYNC240
        for child in (task / "children").read_text().split():
            if b"spawn_main" in Path(f"/proc/{child}/cmdline").read_bytes():  # noqa: ASYNC240
                os.kill(int(child), signal.SIGKILL)
    bare = await club.run(pair[1], "rank")
    assert words(bare)
    assert not bare["attachments"]
    assert (await club.run(pair[1], "rank"))["attachments"]


async def test_a_full_disk_refuses_writes_and_nothing_else(club):
    card, pid = await club.report(pair := club.pair()), club.bot.process.pid
    await until(lambda: club.column("SELECT 1 FROM cards WHERE message_id = ?", int(card["id"])))
    limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        assert "disk is full" in words(await club.press(card, "Confirm"))
        assert "Player" in words(await club.run(1, "leaderboard", live=True))
        await club.bot.tick()
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)
    assert club.statuses(pair) == ["pending"]
    await club.press(card, "Confirm")
    assert club.statuses(pair) == ["confirmed"]


async def test_a_locked_database_delays_writes_and_nothing_else(club):
    def callbacks():
        return sum(path.endswith("callback") for _, path in club.discord.requests)

    with closing(sqlite3.connect(club.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "Player" in words(await club.run(1, "leaderboard", live=True))
        before, pair = callbacks(), club.pair()
        # Even if the answer to the deferral is lost.
        club.discord.fail("POST", "callback", 500, after_doing_it=True)
        reporting = asyncio.create_task(club.report(pair))
        await until(lambda: callbacks() > before)
        assert not reporting.done()
    await club.press(await reporting, "Confirm")
    assert club.statuses(pair) == ["confirmed"]


async def test_a_clock_that_goes_back_repeats_no_board(club):
    await next_day(club)
    now = club.bot.now()
    await club.bot.tick(now - 2 * DAY)
    await club.play()
    club.discord.forget_nonces()
    await club.bot.tick(now - DAY)
    await club.bot.tick(now)
    assert len(club.posts(BOARD)) == 1


async def test_a_clock_that_leaps_thirty_years_stalls_nothing(club):
    now = club.bot.now()
    await club.bot.tick(now - 30 * 365 * DAY)
    await club.bot.tick(now)
    await club.play()


async def test_a_season_that_a_wrong_clock_ended_goes_on_and_ends_again(club):
    now, end = club.bot.now(), datetime.fromisoformat("2026-04-05T12:00Z").timestamp()
    await club.bot.tick(end + 30 * DAY)
    (early,) = club.column("SELECT games FROM finals")
    await club.bot.tick(now)
    assert club.column("SELECT games FROM finals") == [early]
    club.discord.messages.clear()
    club.discord.forget_nonces()
    await next_day(club)
    assert not club.column("SELECT 1 FROM finals UNION SELECT 1 FROM final_places")
    assert len(club.posts(BOARD)) == 1
    await club.bot.tick(end)
    await later(club)
    assert club.column("SELECT games FROM finals") == [early + 1]
    assert len(club.posts(WINNERS)) == 1
