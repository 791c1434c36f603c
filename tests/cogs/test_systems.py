import re

import pytest

from bot.ladder.presets import PRESETS
from bot.ladder.systems.table import SYSTEMS
from tests.server import labels, words


def number(text):
    return float(text.replace("−", "-").replace("±", ""))


@pytest.mark.parametrize(
    "settings", [*({"system": name} for name in SYSTEMS), {"system": "glicko2", "scale": "glicko2"}], ids=str
)
async def test_every_command_works_and_every_explanation_adds_up(server, settings):
    await server.set(**settings)
    a, b, c, d = (each.mention for each in (server.alice, server.bob, server.carol, server.dave))
    cards = [
        await server.play(server.alice, server.bob, score="10-4"),
        await server.play_group(server.alice, f"{c} 7/2 {a} 5/4, {b} 4/6 {d} 2/6"),
        await server.play_group(server.alice, f"{d} 30, {a} 20, {b} 20, {c} 1"),
        await server.play(server.alice, server.bob, "draw"),
    ]
    for match, card in enumerate(cards, 1):
        for field in (await server.run(server.bob, "explain", match=match)).response.embeds[0].fields:
            movement = field.value.splitlines()[-1]
            assert re.search(f"{field.name}.* {re.escape(movement)}", card.embeds[0].description)
            parts = map(number, re.findall(r"`(.+?)`", field.value))
            assert sum(parts) == pytest.approx(number(re.search(r"\((.+)\)", movement)[1]))
    await server.days_pass()
    for scope in ("season", "year", "lifetime"):
        assert "1 won" in words(await server.run(server.carol, "rank", scope=scope))
        assert "Carol" in words(await server.run(server.carol, "leaderboard", scope=scope))
    assert "Alice 2–0 Bob, with 2 draws" in words(
        await server.run(server.alice, "versus", opponent=server.bob)
    )


async def test_changing_system_previews_and_replays(server):
    await server.play(server.alice, server.bob)
    preview = await server.run(server.boss, "ladder set", setting="system", value="Elo")
    assert "→ 1616" in words(preview)
    await server.press(server.boss, preview, "Apply")
    assert [row.points for row in (await server.standings()).values()] == [1616, 1584]


async def test_each_preset_sets_a_ladder_up(server):
    for name in PRESETS:
        await server.run(server.boss, "ladder create", name=name, preset=name)
        await server.play(server.alice, server.bob, ladder=name, score="10-0")
    points = {
        name: (await server.standings(ladder=name))["Alice"].points for name in ("elo", "combat", "glicko2")
    }
    assert points == pytest.approx({"elo": 1616, "combat": 1616, "glicko2": 1662.31}, abs=0.01)


async def test_a_match_keeps_the_value_that_its_event_had(server):
    await server.set(system="elo", event_value=16)
    await server.run(server.boss, "ladder events", name="100-point game", value=8)
    assert [
        each["value"] for each in await server.alice.autocomplete(server.channel, "report", "event", "")
    ] == ["100-point game"]
    assert "100-point game, worth 8" in words(
        await server.play(server.alice, server.bob, event="100-POINT game")
    )
    await server.play(server.carol, server.dave)
    await server.run(server.boss, "ladder events", name="100-point game", remove=True)
    await server.set(event_value=32, win_bonus=1)
    assert {name: row.points for name, row in (await server.standings()).items()} == {
        "Carol": 1609,
        "Alice": 1605,
        "Bob": 1596,
        "Dave": 1592,
    }
    assert "no event called" in await server.refused(
        server.alice, "report", opponent=server.bob, result="win", event="Final"
    )


async def test_kills_deaths_and_a_mode(server):
    await server.set(system="zone")
    a, b = server.alice.mention, server.bob.mention
    card = await server.play_group(server.alice, f"{a} 15/0, {b} 15 / 30", mode="free_for_all")
    assert "Alice 15/0" in words(card)
    assert [row.points for row in (await server.standings()).values()] == [1616, 1584]
    assert "for every player" in await server.refused(
        server.alice, "report-group", standings=f"{a} 15/3, {b}"
    )


async def test_the_glicko2_scale_is_centred_on_zero(server):
    await server.set(system="Glicko-2", scale="glicko2")
    assert "Alice 0.00 → 0.93 (+0.93)" in words(await server.play(server.alice, server.bob))
    await server.run(server.alice, "rank")
    assert server.studio.charts[-1].lines[0].ratings == pytest.approx((0, 0.934), abs=1e-3)


async def test_explain_gives_the_odds_beforehand_and_defaults_to_ones_latest(server):
    await server.set(system="elo")
    await server.play(server.alice, server.bob, times=2)
    await server.report(server.alice, server.carol)
    shown = words(await server.run(server.bob, "explain"))
    assert "Alice: *Chance of winning: 55%*\n`+15` the result against the odds, in a game worth 32" in shown
    assert "is pending" in await server.refused(server.bob, "explain", match=3)
    assert "no match #9" in await server.refused(server.bob, "explain", match=9)
    offered = await server.bob.autocomplete(server.channel, "explain", "match", "")
    assert [each["name"] for each in offered] == [
        "#3 Alice beat Carol",
        "#2 Alice beat Bob",
        "#1 Alice beat Bob",
    ]


async def test_a_large_match_is_explained_a_page_at_a_time(server):
    players = [server.member(f"P{index}") for index in range(8)]
    await server.play_group(players[0], ", ".join(player.mention for player in players))
    reply = await server.run(players[0], "explain")
    await server.press(players[0], reply, "▶")
    assert [field.name for field in reply.response.embeds[0].fields] == ["P6", "P7"]


async def test_versus_promises_what_the_next_game_pays(server):
    await server.set(divisions="off")
    await server.play(server.alice, server.bob, times=2)
    await server.days_pass(3)
    shown = words(await server.run(server.bob, "versus", opponent=server.alice))
    assert [line.name for line in server.studio.charts[-1].lines] == ["Bob", "Alice"]
    gain = re.search(r"Bob: a win (\S+) and 70 back from decay", shown)[1]
    cost = re.search(r"Alice: a win .*, a loss (\S+)", shown)[1]
    assert re.findall(r"\((\S+)\)", words(await server.play(server.bob, server.alice))) == [gain, cost]
    assert "two different players" in await server.refused(server.bob, "versus", opponent=server.bob)


async def test_history_is_paged_newest_first(server):
    await server.set(system="elo")
    await server.play(server.alice, server.bob)
    await server.play(server.alice, server.carol, "loss", times=10)
    reply = await server.run(server.bob, "history", player=server.alice)
    assert re.findall(r"#(\d+)", words(reply)) == [str(number) for number in range(11, 1, -1)]
    await server.press(server.bob, reply, "▶")
    assert "`W +16` Alice beat Bob" in words(reply)
    assert labels(await server.run(server.bob, "history")) == []
