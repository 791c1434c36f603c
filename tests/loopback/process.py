"""The installed `topseed` command, pointed at a loopback Discord."""

import asyncio
import os
import sys
from pathlib import Path

TOPSEED = Path(sys.executable).with_name("topseed")
TOKEN = "loopback.only.token"


class Bot:
    def __init__(self, discord, folder, config=""):
        self.folder, self.process, self.log = folder, None, ""
        (folder / "config.toml").write_text(f"[discord]\napi_url = '{discord.url}/api'\n{config}")

    async def _spawn(self, *arguments, **environment):
        return await asyncio.create_subprocess_exec(
            TOPSEED,
            *arguments,
            cwd=self.folder,
            env=os.environ | {"DISCORD_TOKEN": TOKEN} | environment,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )

    async def start(self, **environment):
        """Returns once the bot says that it is connected."""
        self.process, connected = await self._spawn("run", **environment), asyncio.Future()

        async def read():
            async for line in self.process.stdout:
                self.log += line.decode()
                if b"Connected as" in line and not connected.done():
                    connected.set_result(None)
            if not connected.done():
                connected.set_exception(RuntimeError(self.log))

        self._reading = asyncio.create_task(read())
        await connected

    async def stop(self, *, kill=False):
        """Returns its exit code."""
        if self.process.returncode is None:
            (self.process.kill if kill else self.process.terminate)()
        await self._reading
        return await self.process.wait()

    async def command(self, *arguments):
        """The exit code and output of another verb."""
        process = await self._spawn(*arguments)
        output = (await process.communicate())[0].decode()
        return process.returncode, output
