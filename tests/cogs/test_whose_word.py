"""Being on the ladder, or in a match, gives a member no say beyond their own part."""

import discord

from cogs.kit.screens import Screen
from tests.server import labels, words


def id_of(reply, label):
    return next(
        each.custom_id for row in reply.message.components for each in row.children if each.label == label
    )


async def press(server, member, custom_id):
    """Presses a button of someone else's private message, as if it had been copied."""
    copy = Screen(content="Copied", buttons=[discord.ui.Button(label="Press", custom_id=custom_id)])
    sent = await server.client.get_channel(server.channel.id).send(**copy.for_sending())
    return await server.press(member, sent, "Press")


async def test_a_player_of_the_ladder_cannot_report_a_game_of_others(server):
    await server.play(server.carol, server.dave)
    standings = f"{server.alice.mention}, {server.bob.mention}"
    assert "that you played in" in await server.refused(server.carol, "report-group", standings=standings)


async def test_the_winner_cannot_cancel_the_losers_report(server):
    card = await server.report(server.alice, server.bob, "loss")
    assert "Only the reporter" in words(await server.press(server.bob, card, "Cancel"))
    assert "Confirm" in labels(card)


async def test_only_its_reporter_can_call_a_game_a_rematch(server):
    await server.play(server.alice, server.bob)
    asked, label = await server.report(server.bob, server.alice, "loss"), "No, this was a rematch"
    assert "someone else's" in words(await press(server, server.alice, id_of(asked, label)))
    assert "Confirm" in labels(await server.press(server.bob, asked, label))


async def test_a_correction_cannot_be_applied_through_another_servers_ladder(server):
    await server.play(server.alice, server.bob)
    preview = (await server.run(server.mod, "match void", match=1, reason="A mistake")).response
    home, (server.channel, eve) = server.channel, server.elsewhere()
    await server.run(eve, "ladder create", name="main")
    assert "used already" in words(await press(server, eve, id_of(preview, "Apply").replace(":1:", ":2:")))
    server.channel = home
    await server.press(server.mod, preview, "Apply")
    assert "Applied" in words(preview)
