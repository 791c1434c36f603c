"""A Ready check, from its posting to a game or its end."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

from bot.services import ladders
from bot.services.app import Actor
from bot.services.play import games, queue
from tests.cogs.queueing import checks, join, matched, minutes_pass, now_showing, pinged, playing, status
from tests.server import labels, words


@pytest.mark.parametrize("how", ["button", "command"])
async def test_declining_returns_the_others_ahead_of_those_who_came_later(server, how):
    await server.set(format="ffa 3")
    check = await matched(server, server.alice, server.bob, server.carol)
    await server.press(server.alice, check, "Ready")
    await join(server, server.dave)
    if how == "button":
        await server.press(server.bob, check, "Decline")
    else:
        await server.run(server.bob, "queue leave")
    assert "Bob declined" in words(now_showing(server, check))
    (second,) = checks(server)
    assert "⏳ Alice\n⏳ Carol\n⏳ Dave" in words(second)
    assert "not in the queue" in await server.refused(server.bob, "queue leave")


async def test_a_check_runs_out_across_a_restart_and_drops_only_the_silent(server):
    await server.set(format="2v2")
    check = await matched(server, server.alice, server.bob, server.carol, server.dave)
    await join(server, server.mod)
    await server.press(server.carol, check, "Ready")
    await server.restart()
    await server.press(server.alice, check, "Ready")
    await minutes_pass(server, 2)
    assert len(checks(server)) == 1
    await minutes_pass(server, 1)
    assert "Bob and Dave did not answer" in words(now_showing(server, check))
    assert "3 waiting: Alice, Carol and Mod" in await status(server, server.bob)
    assert "You are 2nd" in await status(server, server.carol)


async def test_a_late_press_starts_no_game_even_before_the_tick(server):
    check = await matched(server, server.alice, server.bob)
    await server.press(server.alice, check, "Ready")
    server.clock.now += 180
    await server.press(server.bob, check, "Ready")
    assert "Bob did not answer" in words(now_showing(server, check))
    assert await playing(server) == 0


async def test_a_new_format_calls_checks_off_and_keeps_everyones_place(server):
    old = await matched(server, server.alice, server.bob)
    await join(server, server.carol)
    await server.set(format="Free-for-all of 3")
    await server.tick()
    assert "format has changed" in words(now_showing(server, old))
    assert "free-for-all of 3\n⏳ Alice\n⏳ Bob\n⏳ Carol" in words(checks(server)[0])
    assert "such as 5v5" in await server.refused(server.boss, "ladder set", setting="format", value="2v3")


async def test_a_game_that_starts_elsewhere_calls_the_check_off(server):
    check = await matched(server, server.alice, server.bob)
    await join(server, server.carol)
    async with server.app.db.write() as tx:
        await games.start(server.app, tx, await ladders.load(server.app, tx, 1), [[1], [3]])
    await server.press(server.bob, check, "Ready")
    assert "Called off" in words(now_showing(server, check))
    assert "1 waiting: Bob" in await status(server, server.bob)


async def test_a_cancelled_report_takes_its_players_out_of_the_queue_and_back_to_their_game(server):
    check = await matched(server, server.alice, server.bob)
    await server.together((server.alice, check, "Ready"), (server.bob, check, "Ready"))
    report = await server.press(server.alice, check, "Alice won")
    assert "Alice won" not in labels(now_showing(server, check))
    second = await matched(server, server.alice, server.carol)
    await server.press(server.alice, report, "Cancel")
    await server.press(server.carol, second, "Ready")
    assert "Called off" in words(now_showing(server, second))
    assert "1 waiting: Carol" in await status(server, server.carol)


async def test_presses_at_one_moment_put_nobody_in_two_checks_or_games(server):
    panel = await server.run(server.mod, "queue panel")
    members = [server.member(f"P{number}") for number in range(7)]
    await server.together(*[(member, panel, "Join") for member in members * 2])
    found = checks(server)
    assert len(found) == 3
    assert len(set().union(*map(pinged, found))) == 6
    presses = [(each, check, "Ready") for check in found for each in members if each.id in pinged(check)]
    await server.together(*presses * 2)
    assert checks(server) == []
    assert await playing(server) == 6
    assert "1 waiting" in words(panel)


@pytest.mark.parametrize("order", [1, -1])
async def test_the_last_ready_and_a_decline_at_one_moment_have_one_outcome(server, order):
    check = await matched(server, server.alice, server.bob)
    await server.press(server.alice, check, "Ready")
    await server.together(*[(server.bob, check, "Ready"), (server.alice, check, "Decline")][::order])
    is_off = "Alice declined" in words(now_showing(server, check))
    assert await playing(server) == (0 if is_off else 2)
    assert ("You are 1st" in await status(server, server.bob)) == is_off


async def test_a_check_that_a_crash_left_unsent_is_posted_once(server):
    await join(server, server.alice)
    await queue.join(server.app, Actor(server.guild.id, server.bob.id, "Bob"), None)
    server.clock.now += 600
    await server.restart()
    await server.tick()
    assert [pinged(check) for check in checks(server)] == [{server.alice.id, server.bob.id}]


async def test_any_run_of_presses_leaves_whole_checks_and_nobody_both_queued_and_playing(server):
    await server.set(format="ffa 3")
    panel, random = await server.run(server.mod, "queue panel"), Random(7)
    members = [server.member(f"P{number}") for number in range(8)]
    for _ in range(25):
        presses = [
            (each, panel, random.choice(["Join"] * 4 + ["Leave"])) for each in random.sample(members, 3)
        ]
        for check in checks(server):
            label = random.choice(["Ready"] * 3 + ["Decline"])
            presses += [(each, check, label) for each in random.sample(members, 2)]
        await server.together(*random.sample(presses, len(presses)))
        await minutes_pass(server, random.choice([0, 1, 2]))
        with closing(sqlite3.connect(server.path)) as db:
            rows = db.execute("SELECT player_id, check_id FROM queue_entries").fetchall()
        seats = [check for _, check in rows if check]
        assert [seats.count(check) for check in set(seats)] == [3] * len(checks(server))
        async with server.app.db.read() as tx:
            assert not set(dict(rows)) & set(await games.busy(tx, await ladders.load(server.app, tx, 1)))


async def test_a_check_that_discord_fails_to_take_gets_its_full_time_from_the_next_tick(server):
    await join(server, server.alice)
    server.env.inject_error("POST", "/channels/*/messages", status=503, times=1)
    await join(server, server.bob)
    assert checks(server) == []
    await minutes_pass(server, 2)
    await minutes_pass(server, 2)
    assert len(checks(server)) == 1


async def test_a_check_that_discord_refuses_is_not_tried_for_ever(server):
    await join(server, server.alice)
    server.env.inject_error("POST", "/channels/*/messages", status=403, times=1)
    await join(server, server.bob)
    await server.tick()
    assert checks(server) == []
    assert "Nobody is waiting" in await status(server, server.alice)


async def test_players_from_two_channels_meet_in_the_ladders_own(server):
    await server.set(format="1v1")
    for member in (server.alice, server.bob):
        await server.run(member, "queue join", server.guild.create_text_channel(member.name.lower()))
    assert len(checks(server)) == 1
