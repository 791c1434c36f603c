from typing import NamedTuple

import aiohttp
import pytest
from yarl import URL

PUBLIC_URL = "https://ladder.example.org"


class Got(NamedTuple):
    status: int
    headers: dict
    text: str


class Reader:
    """Someone on the web."""

    def __init__(self, server, session):
        self.site, self.session = server.client.site, session
        self.home = f"/{server.guild.id}/main"

    async def get(self, path="", method="GET", **headers):
        """`~` stands for the main ladder's address."""
        url = URL(self.site.address + (path or "~").replace("~", self.home), encoded=True)
        async with self.session.request(method, url, headers=headers) as got:
            kept = {name.lower(): value for name, value in got.headers.items() if name != "Date"}
            return Got(got.status, kept, await got.text(errors="replace"))

    async def json(self, path="~/board.json"):
        async with self.session.get(self.site.address + path.replace("~", self.home)) as got:
            assert got.status == 200
            return await got.json()

    async def rows(self, query=""):
        return {row["player"]: row for row in (await self.json(f"~/board.json{query}"))["standings"]}


@pytest.fixture
async def reader(server):
    """Of a public Elo ladder on which Alice beat Bob 3–1 yesterday."""
    await server.set(public="on", system="elo")
    await server.play(server.alice, server.bob, score="3-1")
    await server.days_pass()
    await server.client.serve_pages("127.0.0.1", 0, PUBLIC_URL)
    async with aiohttp.ClientSession() as session:
        yield Reader(server, session)
