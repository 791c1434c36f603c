import asyncio
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest.mock import Mock

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from msgspec import to_builtins

from bot.config import Config, load_config

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


def test_the_example_documents_every_key_with_its_default():
    defaults = to_builtins(Config(), enc_hook=str)
    assert {section: keys.keys() for section, keys in tomllib.loads(EXAMPLE.read_text()).items()} == {
        section: keys.keys() for section, keys in defaults.items()
    }
    defaults["database"]["path"] = str(EXAMPLE.parent / "topseed.db")
    assert to_builtins(load_config(EXAMPLE), enc_hook=str) == defaults


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ("", "DISCORD_TOKEN is not set"),
        ("[database]\nfile = 'x'", "there is no key database.file"),
        ("[discord]\ntoken = 'hunter2'", "Set the token in DISCORD_TOKEN"),
        ("[discord]\napi_url = 'nowhere'", "discord.api_url is wrong"),
        ('[discord]\napi_url = "http://a\\n"', "discord.api_url is wrong"),
        ("[log]\nlevel = 'hunter2'", 'log.level is wrong. It should be "debug", "info",'),
        ("[backups]\nkeep_days = 7.0", "keep_days is wrong. It should be a whole number from 2 to 3650"),
        ("[database]\npath = 5", "database.path is wrong. It should be a path"),
        ("[web]\nurl = 'https://example.org/ลีก'", "DISCORD_TOKEN is not set"),
        ("[databse]", "there is no key databse."),
        ("database = 'x.db'", "should be a section"),
        ("[database", "not valid TOML"),
    ],
)
def test_a_wrong_start_gets_one_line(topseed, config, reason):
    Path("config.toml").write_text(config, "utf-8")
    code, _, err = topseed("run")
    assert (code, err.count("\n")) == (2, 1)
    assert reason in err
    assert "hunter2" not in err


async def test_a_refused_token_gets_one_line_that_does_not_show_it(tmp_path):
    async def refuse(_):
        return web.json_response({"message": "401: Unauthorized", "code": 0}, status=401)

    app = web.Application()
    app.router.add_get("/api/users/@me", refuse)
    async with TestServer(app, host="127.0.0.1") as discord:
        (tmp_path / "config.toml").write_text(
            f"[discord]\napi_url = '{discord.make_url('/api')}'\n[log]\nlevel = 'debug'"
        )
        process = await asyncio.create_subprocess_exec(
            Path(sys.executable).with_name("topseed"),
            "run",
            cwd=tmp_path,
            env=os.environ | {"DISCORD_TOKEN": "hunter2"},
            stderr=asyncio.subprocess.PIPE,
        )
        err = (await process.communicate())[1].decode()
    assert (process.returncode, err.count("\n")) == (2, 1)
    assert "Discord refused DISCORD_TOKEN" in err
    assert "hunter2" not in err


def test_the_bot_loads_no_library_that_only_a_terminal_needs():
    program = (
        "import sys, bot.cli.main, bot.cli.safekeeping, bot.running, cogs.menu; print('rich' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


def test_ctrl_c_exits_as_shells_expect(topseed, monkeypatch):
    monkeypatch.setattr("bot.cli.rating.rate", Mock(side_effect=KeyboardInterrupt))
    assert topseed("rate results.csv") == (130, "", "")
