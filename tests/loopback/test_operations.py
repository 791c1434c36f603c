"""Starting, guarding, backing up and restoring, on the real process."""

import asyncio
import re
import socket

import pytest
from aiohttp import ClientSession

from db import schema
from tests.db.damage import DAMAGES, query, spoil
from tests.loopback.discord import words
from tests.loopback.payloads import BOT, User
from tests.loopback.process import TOKEN

MOD = 1_000_000


async def play(discord):
    (guild,) = discord.guilds
    card = (await discord.slash(guild, 1, "report", opponent=User(2), result="win")).message
    await discord.press(guild, MOD, card, "Confirm")
    assert "Confirmed" in words(card)


def syncs(discord):
    return discord.requests.count(("PUT", f"/api/applications/{BOT}/commands"))


def configure(bot, text):
    with (bot.folder / "config.toml").open("a") as config:
        config.write(f"\n{text}\n")


async def health_turns(port, status):
    async with ClientSession() as session, asyncio.timeout(20):
        while True:
            async with session.get(f"http://127.0.0.1:{port}/healthz") as answer:
                if answer.status == status:
                    return await answer.json()
            await asyncio.sleep(0.02)


async def test_one_bot_to_a_file_is_backed_up_killed_restored_and_started_again(discord, bot):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    configure(bot, f"[web]\nport = {port}")
    await bot.start()
    assert await health_turns(port, 200) == {"gateway": True, "ticks": True, "database": True}
    (daily,) = bot.folder.glob("backups/*-daily.db")
    await play(discord)

    logins = discord.requests.count(("GET", "/api/users/@me"))
    second, restore, backup, check = await asyncio.gather(
        bot.command("run"),
        bot.command("restore", daily),
        bot.command("backup", "one.db"),
        bot.command("check"),
    )
    for code, said in (second, restore):
        assert (code, said.count("\n")) == (2, 1)
        assert re.match(r"Another Topseed is running on .*topseed.db. Stop it", said)
    assert (backup[0], check[0]) == (0, 0)
    assert discord.requests.count(("GET", "/api/users/@me")) == logins
    assert {file.stat().st_mode & 0o777 for file in bot.folder.rglob("*.db*")} == {0o600}

    await discord.slash(discord.guilds[0], 3, "report", opponent=User(4), result="win")
    await bot.stop(kill=True)
    assert (await bot.command("restore", "one.db"))[0] == 0
    await bot.start()
    assert query(bot.folder / "topseed.db", "SELECT number, status FROM matches") == [(1, "confirmed")]
    (replaced,) = bot.folder.glob("backups/*-replaced.db")
    assert query(replaced, "SELECT number, status FROM matches") == [(1, "confirmed"), (2, "pending")]
    assert syncs(discord) == 1

    await health_turns(port, 200)
    # Held, so that the bot cannot be back before it is asked.
    on_frame, may_resume = discord._on_frame, asyncio.Event()

    async def held(*arguments):
        await may_resume.wait()
        await on_frame(*arguments)

    discord._on_frame = held
    await discord.sockets[0].close(code=4000)
    assert (await health_turns(port, 503))["gateway"] is False
    may_resume.set()
    await health_turns(port, 200)
    assert await bot.stop() == 0
    assert re.search(r"Topseed \S+ on Python 3\.\d+", bot.log)
    assert f"Backed up to backups/{daily.name}" in bot.log
    assert TOKEN not in bot.log


@pytest.mark.parametrize(("damage", "advice"), DAMAGES.items())
async def test_a_newer_or_damaged_database_is_refused_untouched(discord, bot, damage, advice):
    path = bot.folder / "topseed.db"
    schema.migrate(path)
    spoil(path, damage)
    before = path.read_bytes()
    code, said = await bot.command("run")
    assert (code, said.count("\n")) == (2, 1)
    assert advice in said
    assert path.read_bytes() == before
    assert discord.requests == []


async def test_a_port_in_use_costs_no_login(discord, bot):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        configure(bot, f"[web]\nport = {taken.getsockname()[1]}")
        code, said = await bot.command("run")
    assert (code, said.count("\n")) == (2, 1)
    assert "Change [web] port" in said
    assert discord.requests == []
