import json

import pytest

from bot.services import privacy
from tests.server import words


async def decay(server):
    return (await server.standings())["Alice"].decay


@pytest.fixture
async def played(server):
    await server.set(divisions="off")
    await server.play(server.alice, server.bob)


@pytest.mark.usefixtures("played")
async def test_days_on_leave_neither_count_nor_restart_the_count(server):
    await server.days_pass(2)
    assert "Sun 8 Feb 2026. You have 9 days" in words(await server.run(server.alice, "me away", days=5))
    assert "On leave" in words(await server.run(server.alice, "rank"))
    await server.days_pass(5)
    assert (await decay(server), (await server.standings())["Bob"].decay) == (0, 250)
    await server.days_pass(1)
    assert await decay(server) == 70


@pytest.mark.usefixtures("played")
async def test_the_allowance_is_for_a_season_and_coming_back_early_returns_the_rest(server):
    assert "you have 14 of" in await server.refused(server.alice, "me away", days=15)
    await server.run(server.alice, "me away", days=14)
    await server.days_pass(4)
    assert "10 days of leave left" in words(await server.run(server.alice, "me away", days=0))
    assert "you have 10 of" in await server.refused(server.alice, "me away", days=11)
    server.clock.set("2026-03-22T10:00Z")
    assert "paused" in words(await server.run(server.alice, "me away", days=24))


@pytest.mark.usefixtures("played")
async def test_only_those_who_asked_are_warned_once_before_decay_starts(server):
    await server.run(server.alice, "me notify")
    received = []
    for _ in range(10):
        await server.days_pass(0.5)
        received.append(len(server.alice.user.dm_channel.history()))
    assert received == [0, 0, 0, 0, 1, 1, 1, 1, 1, 1]
    assert "lose 70 points" in server.alice.user.dm_channel.last_message.content
    assert server.bob.user.dm_channel.history() == []


@pytest.mark.usefixtures("played")
async def test_export_gives_a_player_their_data_and_nobody_elses_id(server):
    await server.play(server.carol, server.dave)
    reply = await server.run(server.alice, "me export")
    raw = await reply.response.attachments[0].read()
    (match,) = json.loads(raw)["ladders"][0]["matches"]
    assert reply.response.ephemeral
    assert [side["players"] for side in match["sides"]] == [["Alice"], ["Bob"]]
    assert match["your_ratings_after"]["season"] == (await server.standings())["Alice"].points
    assert str(server.bob.id).encode() not in raw


async def test_export_has_what_a_player_said_to_a_report(server):
    card = await server.report(server.alice, server.bob)
    await server.bob.submit_modal(await server.press(server.bob, card, "Dispute"), {"reason": "I won"})
    for member, said in ((server.bob, "disputed: I won"), (server.alice, None)):
        raw = await (await server.run(member, "me export")).response.attachments[0].read()
        assert [match["your_response"] for match in json.loads(raw)["ladders"][0]["matches"]] == [said]


def on_disk(server):
    return b"".join(file.read_bytes() for file in server.path.parent.iterdir() if file.is_file()).lower()


async def forget(server, member, label="Erase me here"):
    await server.press(member, await server.run(member, "me forget"), label)


async def test_forget_erases_name_and_id_and_leaves_others_as_they_were(server):
    leaver = server.member("Zebediah")
    await server.play(leaver, server.bob)
    await server.correct(
        "player adjust", reason=f"zebediah, {leaver.mention}, cheated", player=leaver, points=-5
    )
    await server.report(server.bob, leaver, "loss")
    before = (await server.standings())["Bob"]
    await forget(server, leaver)
    for trace in (b"zebediah", str(leaver.id).encode(), leaver.id.to_bytes(8).lower()):
        assert trace not in on_disk(server)
    assert (await server.standings())["Bob"] == before
    assert "Former player" in words(await server.run(server.bob, "leaderboard"))
    assert "Nothing is stored" in await server.refused(leaver, "me export")


@pytest.mark.usefixtures("played")
async def test_forget_is_no_way_out_of_a_suspension_nor_to_a_quiet_fresh_start(server):
    await server.run(server.mod, "player suspend", player=server.alice, days=3, reason="x")
    await forget(server, server.alice)
    assert "suspended" in words(await server.report(server.alice, server.carol))
    await server.days_pass(3)
    assert "had an earlier record here" in words(await server.report(server.alice, server.carol))
    assert "Alice is back" in words(await server.run(server.mod, "audit"))


@pytest.mark.usefixtures("played")
async def test_other_servers_are_erased_only_if_asked(server):
    channel, eve = server.elsewhere()
    abroad = channel.guild.add_member(server.alice.user)
    await server.run(eve, "report", channel, opponent=abroad, result="win")
    await forget(server, server.alice)
    assert (await server.run(abroad, "me export", channel)).response.attachments
    await forget(server, server.alice, "Erase me on every server")
    assert "Nothing is stored" in words(await server.run(abroad, "me export", channel))


async def test_a_server_that_removed_the_bot_is_erased_after_30_days_unless_it_comes_back(server):
    async def after(days, present):
        server.clock.now += days * 86_400
        await privacy.note_servers(server.app, present, server.app.now())

    channel, eve = server.elsewhere()
    await server.run(eve, "ladder create", channel, name="theirs")
    await server.play(server.member("Zebediah"), server.bob)
    both, theirs = [server.guild.id, channel.guild.id], [channel.guild.id]
    for days, present in ((0, both), (1, theirs), (29, both), (1, theirs), (29, theirs)):
        await after(days, present)
    assert "Zebediah" in await server.standings("lifetime")
    await after(1, theirs)
    await server.tick()
    assert b"zebediah" not in on_disk(server)
    assert "no ladder yet" in await server.refused(server.bob, "leaderboard")
    assert "theirs" in words(await server.run(eve, "leaderboard", channel))
