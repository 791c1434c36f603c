"""Being on the ladder, or in a match, gives a member no say beyond their own part."""

import discord

from cogs.kit.screens import Screen
from tests.server import labels, words


async def press_a_copy(server, member, reply, label):
    """Presses a button of someone else's private message."""
    (button,) = [each for row in reply.message.components for each in row.children if each.label == label]
    copy = Screen(content="Copied", buttons=[discord.ui.Button(label=label, custom_id=button.custom_id)])
    sent = await server.client.get_channel(server.channel.id).send(**copy.for_sending())
    return await server.press(member, sent, label)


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
    assert "someone else's" in words(await press_a_copy(server, server.alice, asked, label))
    assert "Confirm" in labels(await server.press(server.bob, asked, label))
