"""The real bot at a chosen date, the floor beside it, and what Linux says that they use."""

import asyncio
import os
import re
import shutil
import sys
import time
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from tempfile import gettempdir

from bot.services.app import opened
from db.schema import migrations
from tests.loopback.process import TOKEN, Bot

_SHIFTED = """
import datetime, sys, time
real, shift = time.time, float(sys.argv.pop(1))
time.time = lambda: real() + shift
if sys.argv[1] == "run":
    import discord
    discord.utils.utcnow = lambda: datetime.datetime.fromtimestamp(time.time(), datetime.UTC)
from bot.cli.main import main
main()
"""


class Measured(Bot):
    """Python with these arguments, in place of the `topseed` command."""

    def __init__(self, discord, folder, program, config=""):
        super().__init__(discord, folder, config)
        self._program = program

    async def spawn(self, *arguments, **environment):
        return await asyncio.create_subprocess_exec(
            sys.executable,
            *self._program,
            *arguments,
            cwd=self.folder,
            env=os.environ | {"DISCORD_TOKEN": TOKEN} | environment,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )

    def megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024

    def cpu_seconds(self):
        """Of all its threads, without its workers."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def floor(discord, folder):
    return Measured(discord, folder, [Path(__file__).with_name("floor.py"), f"{discord.url}/api"])


def topseed(discord, folder, now, config=""):
    """Its clock runs on from `now`."""
    return Measured(discord, folder, ["-c", _SHIFTED, str(now - time.time())], config)


async def provide(folder, name, now, fill):
    """Gives the folder a database, which is filled once for each schema and kept among the temporary files."""
    schema = blake2b("".join(migrations()).encode(), digest_size=4).hexdigest()
    kept, path = Path(gettempdir(), f"topseed-{name}-{schema}.db"), folder / "topseed.db"
    with suppress(FileNotFoundError):
        shutil.copy(kept, path)
        return
    async with opened(path, lambda: now) as app:
        await fill(app)
    shutil.copy(path, kept.with_suffix(".part")).rename(kept)
