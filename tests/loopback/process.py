"""The installed `topseed` command, pointed at a loopback Discord."""

import asyncio
import os
import sys
from pathlib import Path
from time import time

TOPSEED = Path(sys.executable).with_name("topseed")
TOKEN = "loopback.only.token"


async def until(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.002)


class Bot:
    def __init__(self, discord, folder, config=""):
        self.folder, self.process, self.log = folder, None, ""
        (folder / "config.toml").write_text(f"[discord]\napi_url = '{discord.url}/api'\n{config}")

    async def spawn(self, *arguments, **environment):
        return await asyncio.create_subprocess_exec(
            TOPSEED,
            *arguments,
            cwd=self.folder,
            env=os.environ | {"DISCORD_TOKEN": TOKEN} | environment,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )

    async def launch(self, **environment):
        """Returns at once."""
        self.process = await self.spawn("run", **environment)

        async def read():
            async for line in self.process.stdout:
                self.log += line.decode()

        self._reading = asyncio.create_task(read())

    async def start(self, **environment):
        """Returns once the bot says that it is connected."""
        since = len(self.log)
        await self.launch(**environment)
        await until(lambda: "Connected as" in self.log[since:] or self._reading.done(), None)
        assert "Connected as" in self.log[since:], self.log

    async def ended(self):
        """Its exit code, once it has stopped by itself."""
        await until(self._reading.done)
        return await self.process.wait()

    async def stop(self, *, kill=False):
        """Returns its exit code."""
        if self.process.returncode is None:
            (self.process.kill if kill else self.process.terminate)()
        await self._reading
        return await self.process.wait()

    async def command(self, *arguments):
        """The exit code and output of another verb."""
        process = await self.spawn(*arguments)
        output = (await process.communicate())[0].decode()
        return process.returncode, output


class HastyBot(Bot):
    """With a clock that the test sets, and no idle waits: see hasty/sitecustomize.py."""

    def __init__(self, discord, folder, now):
        super().__init__(discord, folder)
        self._write_clock(now)

    def now(self):
        return time() + self._ahead

    async def launch(self):
        path = [str(Path(__file__).with_name("hasty")), *filter(None, [os.environ.get("PYTHONPATH")])]
        await super().launch(PYTHONPATH=os.pathsep.join(path))

    async def set_clock(self, now):
        """A jump of a minute or more, either way, is followed by a tick."""
        self._write_clock(now)
        await until(lambda: f"Clock {self._ahead}" in self.log)

    async def tick(self, now=None):
        """Returns once a tick at this time, or in a minute, has done all its work."""
        await self.set_clock(now or self.now() + 61)
        await until(lambda: f"Ticked {self._ahead}" in self.log)

    def _write_clock(self, now):
        self._ahead = now - time()
        (self.folder / "clock.new").write_text(str(self._ahead))
        (self.folder / "clock.new").replace(self.folder / "clock")
