import asyncio
import os
import sys
import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.config import Config, load_config

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


def test_the_example_documents_every_key_with_its_default():
    defaults = asdict(Config())
    assert {section: keys.keys() for section, keys in tomllib.loads(EXAMPLE.read_text()).items()} == {
        section: keys.keys() for section, keys in defaults.items()
    }
    defaults["database"]["path"] = EXAMPLE.parent / "topseed.db"
    assert asdict(load_config(EXAMPLE)) == defaults


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ("", "DISCORD_TOKEN is not set"),
        ("[database]\nfile = 'x'", "there is no key database.file"),
        ("[discord]\ntoken = 'hunter2'", "Set the token in DISCORD_TOKEN"),
        ("[discord]\napi_url = 'nowhere'", "discord.api_url is wrong"),
        ("database = 'x.db'", "should be a section"),
        ("[database", "not valid TOML"),
    ],
)
def test_a_wrong_start_gets_one_line(topseed, config, reason):
    Path("config.toml").write_text(config)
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
