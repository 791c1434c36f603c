import pytest

from tests.server import labels, words


def sides(message):
    fields = getattr(message, "response", message).embeds[0].fields
    return sorted("".join(sorted(name[0] for name in field.value.split("\n"))) for field in fields)


@pytest.fixture
async def four(server):
    """Under Elo: Alice 1631, Carol 1616, Dave 1584, Bob 1569."""
    await server.set(system="elo")
    await server.play(server.alice, server.bob, times=2)
    await server.play(server.carol, server.dave)
    return f"{server.alice.mention}{server.bob.mention} carol Dave"


async def test_the_fairest_split_then_the_next_and_its_match(server, four):
    offer = await server.run(server.alice, "teams", players=four)
    assert (sides(offer), words(offer).count("50%")) == (["AB", "CD"], 2)
    await server.restart()
    await server.press(server.bob, offer, "Next best")
    assert (sides(offer), "52%" in words(offer)) == (["AD", "BC"], True)
    for label in ("Next best", "Start the match"):
        assert "Only these players" in words(await server.press(server.member("Eve"), offer, label))
    answers = await server.together(*((each, offer, "Start the match") for each in (server.bob, server.mod)))
    assert sum("used already" in words(answer) for answer in answers) == 1
    assert (sides(offer), "In progress" in words(offer)) == (["AD", "BC"], True)
    assert "Bob & Carol beat Alice & Dave" in words(await server.press(server.dave, offer, "Team 2 won"))


async def test_players_are_kept_together_or_apart(server, four):
    assert sides(await server.run(server.mod, "teams", players=four, together="Alice & Carol")) == [
        "AC",
        "BD",
    ]
    only = await server.run(server.mod, "teams", players=four, apart="Alice Bob, Alice Dave")
    assert (sides(only), labels(only)) == (["AC", "BD"], ["Start the match"])


async def test_wishes_that_cannot_be_met_say_why(server, four):
    for options, why in (
        ({"together": "Alice Bob Carol"}, "even size"),
        ({"together": "Alice Bob", "apart": "Bob Alice"}, "can't all be kept"),
        ({"apart": "Alice Bob Carol"}, "Give pairs"),
        ({"together": "Alice, Bob"}, "two players or more"),
        ({"together": "Alice Mod"}, "Mod is not one of"),
        ({"players": "Alice Alice"}, "2 to 64"),
        ({"players": "Alice Zed"}, "called “Zed”"),
        ({"players": "x " * 65}, "at most 64"),
    ):
        assert why in await server.refused(server.alice, "teams", **{"players": four} | options)


async def test_without_a_list_it_splits_the_callers_voice_channel(server):
    assert "Join a voice channel" in await server.refused(server.alice, "teams")
    lobby, other = (server.guild.create_voice_channel(name) for name in ("Lobby", "Other"))
    await server.alice.join_voice(lobby)
    await server.dave.join_voice(other)
    await server.restart()
    for member in (server.bob, server.carol):
        await member.join_voice(lobby)
    assert sorted("".join(sides(await server.run(server.alice, "teams")))) == list("ABC")
