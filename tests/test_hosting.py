"""Command syncs, health and the log, on the simulator."""

import asyncio
import re
from configparser import ConfigParser
from contextlib import AsyncExitStack
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import AsyncMock

import discord
import pytest
from aiohttp import ClientSession

from bot import command_log, command_sync, health

UNAVAILABLE = discord.HTTPException(SimpleNamespace(status=503, reason="Unavailable"), "")


async def test_commands_sync_when_they_or_the_application_change(server, monkeypatch):
    tree = server.client.tree
    monkeypatch.setattr(tree, "sync", AsyncMock())

    async def syncs(failure=None):
        tree.sync.reset_mock()
        tree.sync.side_effect = failure
        await command_sync.sync(tree, server.path)
        return tree.sync.called

    assert not await syncs()
    rank = tree.remove_command("rank")
    assert await syncs(UNAVAILABLE)
    # The failed one may have reached Discord.
    tree.add_command(rank)
    assert [await syncs(), await syncs()] == [True, False]

    monkeypatch.setattr(server.client._connection, "application_id", 77)
    with pytest.raises(discord.HTTPException):
        await syncs(UNAVAILABLE)
    assert [await syncs(), await syncs()] == [True, False]


async def test_health_fails_with_stopped_ticks_or_a_silent_database(server, monkeypatch):
    monkeypatch.setattr(health, "_FRESH_SECONDS", 0)
    site = await server.client.serve_pages("127.0.0.1", 0, None)

    async def failing():
        async with ClientSession() as session, session.get(f"{site.address}/healthz") as answer:
            return answer.status, [name for name, is_well in (await answer.json()).items() if not is_well]

    assert await failing() == (200, [])
    later = health.monotonic() + 181
    monkeypatch.setattr(health, "monotonic", lambda: later)
    assert await failing() == (503, ["ticks"])
    await server.tick()
    assert await failing() == (200, [])

    monkeypatch.setattr(health, "_DATABASE_SECONDS", 0.05)
    async with AsyncExitStack() as every_reader:
        with pytest.raises(TimeoutError):  # noqa: PT012
            while True:
                await asyncio.wait_for(every_reader.enter_async_context(server.app.db.read()), 0.2)
        assert await failing() == (503, ["database"])


async def test_a_slow_answer_is_logged_without_what_was_typed(server, monkeypatch, caplog):
    monkeypatch.setattr(command_log, "SLOW_SECONDS", 0)
    await server.run(server.boss, "ladder create", name="secret")
    await server.play(server.alice, server.bob)
    lines = [record.getMessage() for record in caplog.records if record.name == command_log.log.name]
    pattern = rf"Slow answer to (.+) in server {server.guild.id}, after \d+\.\d\d s"
    assert [re.fullmatch(pattern, line)[1] for line in lines] == ["/ladder create", "/report", "ts:confirm"]


async def test_a_failed_command_is_logged_by_name(server, monkeypatch, caplog):
    monkeypatch.setattr(server.client, "follow_ups", [])
    monkeypatch.setattr(server.app.db, "read", lambda: 1 / 0)
    await server.run(server.alice, "rank")
    monkeypatch.undo()
    server.expected_errors = 1
    assert re.search(rf"A command failed: /rank in server {server.guild.id}, after \d+\.\d\d s", caplog.text)


def test_the_units_restarts_stay_within_discords_logins_for_two_shards():
    unit = ConfigParser()
    unit.read(Path(__file__).parents[1] / "deploy" / "topseed.service")
    assert 2 * 86_400 / unit.getint("Service", "RestartSec") < 1000
