import asyncio
from math import log

import pytest

from bot.ladder.refusal import Refusal
from bot.ladder.systems.table import SYSTEMS
from bot.services import ladders
from bot.services.app import Actor
from bot.services.rankings import comparing
from tests.server import words


async def test_a_young_ladder_is_told_that_it_is_too_soon(server, tiny_chunks):
    await server.set(system="elo")
    assert "nothing to compare yet" in await server.refused(server.boss, "ladder compare")
    await server.play(server.alice, server.bob)
    await server.play(server.alice, server.carol, "abandoned")
    await server.report(server.bob, server.dave)
    await server.play(server.alice, server.dave)
    reply = await server.run(server.boss, "ladder compare")
    assert reply.response.ephemeral
    assert not reply.response.attachments
    said = " ".join(words(reply).split())
    assert said.startswith("Too few games to tell")
    assert f"elo 100.0% {log(1 + 10 ** (-16 / 400)):.4f}" in said
    assert "main uses elo: These results give no reason to change" in said
    assert "Scored: 1 of 2" in said


async def test_a_clear_lead_comes_with_a_chart_and_the_way_to_switch(server, monkeypatch):
    monkeypatch.setattr(comparing, "FEWEST_MATCHES", 5)
    monkeypatch.setattr("cogs.compare.FEWEST_MATCHES", 5)
    await server.set(system="zone")
    await server.play(server.alice, server.bob, times=10)
    reply = await server.run(server.boss, "ladder compare")
    best = server.studio.charts[-1].lines[0].name
    assert best != "zone"
    assert f"`/ladder set system {best}`" in words(reply)
    assert "Scored: 5 of 10" in words(reply)
    assert all(f"{system}: given " in reply.response.attachments[0].description for system in SYSTEMS)


async def test_only_a_manager_of_the_ladders_own_server_may_compare(server):
    await server.play(server.alice, server.bob)
    assert "Manage Server" in await server.refused(server.alice, "ladder compare")
    channel, eve = server.elsewhere()
    assert "no ladder yet" in words(await server.run(eve, "ladder compare", channel, ladder="main"))
    ladder = await ladders.find(server.app, server.guild.id, None)
    with pytest.raises(Refusal, match="not on this server"):
        await comparing.compare(server.app, Actor(1, 1, "Eve", is_manager=True), ladder.id)


async def test_too_long_a_history_is_sent_to_the_command_line(server, monkeypatch):
    monkeypatch.setattr(comparing, "MAX_PAIRS", 1)
    await server.play(server.alice, server.bob, times=2)
    assert "topseed compare" in await server.refused(server.boss, "ladder compare")


async def test_while_one_runs_a_second_is_refused_and_play_goes_on(server, monkeypatch):
    await server.play(server.alice, server.bob)
    began, may_go_on = asyncio.Event(), asyncio.Event()

    async def held(app, _, work, *arguments):
        compared = await work(app, *arguments)
        began.set()
        await may_go_on.wait()
        return compared

    monkeypatch.setattr(comparing, "aside", held)
    ladder = await ladders.find(server.app, server.guild.id, None)
    boss = Actor(server.guild.id, server.boss.id, "Boss", is_manager=True)
    first = asyncio.create_task(comparing.compare(server.app, boss, ladder.id))
    try:
        await began.wait()
        assert "already running" in await server.refused(server.mod, "ladder compare")
        await server.play(server.carol, server.dave)
    finally:
        may_go_on.set()
    assert (await first)[1].played == 1
    assert "Scored: 1 of 2" in words(await server.run(server.mod, "ladder compare"))
