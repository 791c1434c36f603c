"""Waiting in the queue: places, panels, and who is paired with whom."""

import discord
import pytest

from bot.ladder import matchmaking
from bot.services.play import queue
from tests.cogs.queueing import checks, join, matched, minutes_pass, now_showing, pinged, playing, status
from tests.cogs.test_game import duel
from tests.server import labels, words


async def test_two_alone_start_a_ladder_and_are_in_a_game_after_two_presses(server):
    first = await join(server, server.alice)
    assert "Alice joined the queue of main" in words(first)
    assert not first.response.ephemeral
    assert "A game is found" in words(await server.press(server.bob, first, "Join"))
    (check,) = checks(server)
    assert pinged(check) == {server.alice.id, server.bob.id}
    assert "for other players" in words(await server.press(server.carol, check, "Decline"))
    for _ in range(2):
        await server.press(server.alice, check, "Ready")
    assert "✅ Alice\n⏳ Bob" in words(now_showing(server, check))
    await server.press(server.bob, check, "Ready")
    card = now_showing(server, check)
    assert {"Alice won", "Bob won"} <= set(labels(card))
    assert await playing(server) == 2
    assert "not in the queue" in await status(server, server.alice)
    assert "already in a game" in await server.refused(server.alice, "queue join")
    await matched(server, server.carol, server.dave)
    await minutes_pass(server, 5)
    assert words(now_showing(server, check)) == words(card)


async def test_a_place_expires_unless_it_is_renewed_or_held_by_a_check(server):
    await server.set(format="ffa 3")
    await join(server, server.alice, server.bob)
    await minutes_pass(server, 30)
    assert "You are 1st" in words(await join(server, server.alice))
    await minutes_pass(server, 31)
    assert "1 waiting: Alice" in await status(server, server.bob)
    await minutes_pass(server, 28)
    await join(server, server.bob, server.carol)
    await minutes_pass(server, 2)
    await server.press(server.bob, checks(server)[0], "Decline")
    assert "2 waiting: Alice and Carol" in await status(server, server.bob)


async def test_a_slow_ladder_waits_for_days(server):
    await server.run(server.boss, "ladder create", name="go", preset="slow")
    await join(server, server.alice)
    await server.days_pass(6)
    await join(server, server.bob)
    await server.days_pass(1)
    (check,) = checks(server)
    await server.together((server.alice, check, "Ready"), (server.bob, check, "Ready"))
    assert "Ready" not in labels(now_showing(server, check))
    assert "Called off" not in words(now_showing(server, check))


async def test_a_panel_follows_the_queue_across_a_restart(server):
    panel = await server.run(server.mod, "queue panel")
    assert labels(panel) == ["Join", "Leave", "Status"]
    assert (await server.press(server.alice, panel, "Join")).response.ephemeral
    assert "1 waiting: Alice" in words(panel)
    await server.restart()
    assert "You are 1st" in words(await server.press(server.alice, panel, "Status"))
    await server.press(server.alice, panel, "Leave")
    assert "Nobody is waiting" in words(panel)
    await server.press(server.bob, panel, "Join")
    await minutes_pass(server, 59)
    assert "Bob" in words(panel)
    await minutes_pass(server, 1)
    assert "Nobody is waiting" in words(panel)
    await server.set(format="3 vs 3")
    await server.tick()
    assert "Queue · 3v3" in words(panel)


async def test_only_the_newest_panels_are_kept_and_a_deleted_one_is_forgotten(server):
    panels = [await server.run(server.mod, "queue panel") for _ in range(4)]
    assert "newer panel" in words(panels[0])
    await server.client.get_channel(server.channel.id).get_partial_message(panels[1].response.id).delete()
    await join(server, server.alice)
    assert all("Alice" in words(panel) for panel in panels[2:])
    assert len((await queue.panels(server.app, 1))[1]) == 2


@pytest.mark.parametrize("why", ["suspended", "merged", "erased"])
@pytest.mark.parametrize("is_in_check", [False, True])
async def test_someone_who_may_no_longer_play_leaves_the_queue(server, why, is_in_check):
    panel = await server.run(server.mod, "queue panel")
    await join(server, server.alice, *[server.bob] * is_in_check)
    await server.tick()
    if why == "suspended":
        await server.run(server.mod, "player suspend", player=server.alice, days=2, reason="x")
        assert "suspended" in await server.refused(server.alice, "queue join")
    elif why == "merged":
        await server.correct("player merge", player=server.alice, into=server.carol)
    else:
        asked = await server.run(server.alice, "me forget")
        await server.press(server.alice, asked, labels(asked)[0])
    await server.tick()
    assert checks(server) == []
    assert ("1 waiting: Bob" if is_in_check else "Nobody is waiting") in words(panel)
    assert all("Alice" not in words(post) for post in server.posts())


async def test_closing_a_ladder_empties_its_queue(server):
    panel = await server.run(server.mod, "queue panel")
    check = await matched(server, server.alice, server.bob)
    await join(server, server.carol)
    await server.set(closed="on")
    assert "closed" in words(await server.press(server.dave, panel, "Join"))
    await server.tick()
    assert "closed" in words(now_showing(server, check))
    assert labels(panel) == []
    await server.set(closed="off")
    await server.tick()
    assert "Nobody is waiting" in words(panel)


async def test_a_crowded_queue_waits_for_an_even_game_but_not_for_ever(server, monkeypatch):
    monkeypatch.setattr(matchmaking, "CROWD", 0)
    await server.set(system="elo")
    await duel(server, server.mod, server.boss)
    for member, start in (
        (server.alice, 2000),
        (server.bob, 1500),
        (server.carol, 2010),
        (server.dave, 1000),
    ):
        await server.correct("player adjust", player=member, start=start)
    await join(server, server.alice, server.bob, server.dave)
    assert checks(server) == []
    await join(server, server.carol)
    assert [pinged(check) for check in checks(server)] == [{server.alice.id, server.carol.id}]
    await minutes_pass(server, 9)
    assert checks(server) == []
    await minutes_pass(server, 1)
    assert [pinged(check) for check in checks(server)] == [{server.bob.id, server.dave.id}]


async def test_a_crowded_queue_passes_over_the_last_opponent(server, monkeypatch):
    monkeypatch.setattr(matchmaking, "CROWD", 0)
    await duel(server, server.mod, server.boss)
    await server.report(server.alice, server.bob)
    await join(server, server.alice, server.bob, server.carol)
    assert [pinged(check) for check in checks(server)] == [{server.alice.id, server.carol.id}]


async def test_joining_is_refused_where_nobody_could_be_pinged_or_the_queue_is_full(server, monkeypatch):
    mute = {server.guild.default_role: discord.PermissionOverwrite(embed_links=False)}
    reply = await server.run(
        server.alice, "queue join", server.guild.create_text_channel("x", overwrites=mute)
    )
    assert "Embed Links" in words(reply)
    monkeypatch.setattr(queue, "MAX_QUEUE", 1)
    await join(server, server.alice)
    assert "full" in await server.refused(server.bob, "queue join")
