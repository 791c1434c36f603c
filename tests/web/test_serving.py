"""Status codes, headers, the cache and its limits."""

import asyncio
import socket
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from yarl import URL

from bot.config import load_config
from bot.files.texts import folded
from bot.ladder.refusal import Refusal
from bot.services.rankings import public
from bot.web import cache
from bot.web.addresses import Address, Links, View, parse
from bot.web.replies import reply
from tests.server import PNG, labels
from tests.web.conftest import PUBLIC_URL


@pytest.fixture
def held(monkeypatch):
    """Keeps every read of a board waiting until `held.set()`."""
    gate, board = asyncio.Event(), public.board
    gate.reads = 0

    async def waiting(*arguments):
        gate.reads += 1
        page = await board(*arguments)
        await gate.wait()
        return page

    monkeypatch.setattr(public, "board", waiting)
    return gate


async def test_private_unknown_and_malformed_are_one_404(server, reader):
    channel, eve = server.elsewhere()
    await server.run(eve, "ladder create", channel, name="main")
    missing, ids = await reader.get("/"), {row["id"] for row in (await reader.rows()).values()}
    assert missing.status == 404
    wrong = [
        "/1/main",
        f"/{2**63}/main",
        "/x/main",
        "~x",
        "~/players/0",
        f"~/players/{max(ids) + 1}",
        "~%FF%00",
    ]
    wrong += ["~?scope=week", "~?page=0", "~?season=x", "~?season=0001-01-01", "~?season=9999-12-31"]
    for path in (*wrong, f"/{channel.guild.id}/main", f"~/players/{'9' * 30}"):
        assert await reader.get(path) == missing, path
    paths = "~", "~/board.json", "~/board.png", f"~/players/{min(ids)}"
    tags = [(await reader.get(path)).headers["etag"] for path in paths]
    await server.set(public="off")
    for path, tag in zip(paths, tags, strict=True):
        assert await reader.get(path, **{"If-None-Match": tag}) == missing


async def test_another_ladders_player_is_not_shown(server, reader):
    await server.run(server.boss, "ladder create", name="open")
    await server.set("open", public="on")
    alice = (await reader.rows())["Alice"]["id"]
    assert (await reader.get(f"/{server.guild.id}/open/players/{alice}")).status == 404


async def test_turning_private_reaches_a_reader_who_is_waiting(server, reader, held):
    waiting = asyncio.create_task(reader.get())
    await asyncio.sleep(0.1)
    await server.set(public="off")
    held.set()
    assert (await waiting).status == 404


async def test_headers_and_etags(server, reader):
    page = await reader.get(Host="forged.example")
    assert "forged" not in page.text
    assert f'property="og:image" content="{PUBLIC_URL}{reader.home}/board.png"' in page.text
    assert page.headers["content-security-policy"].startswith("default-src 'none';")
    assert page.headers["x-content-type-options"] == "nosniff"
    assert await reader.get(method="HEAD") == page._replace(text="")
    assert (await reader.get(method="POST")).status == 405
    known = {"If-None-Match": f'"other", W/{page.headers["etag"]}'}
    server.clock.now += 600
    assert (await reader.get(**known))[::2] == (304, "")
    await server.days_pass()
    assert (await reader.get(**known)).status == 200


async def test_a_broken_request_is_not_logged(reader, caplog):
    for line, status in (
        (b"nonsense", b" 400 "),
        (f"GET {reader.home}?q=\xff HTTP/1.1".encode("latin-1"), b" 40"),
    ):
        incoming, outgoing = await asyncio.open_connection("127.0.0.1", URL(reader.site.address).port)
        outgoing.write(line + b"\r\nHost: localhost\r\n\r\n")
        assert status in await incoming.readline()
        outgoing.close()
    assert not [record for record in caplog.records if record.name.startswith("bot.web")]


async def test_a_crowd_shares_one_read(reader, held):
    crowd = asyncio.gather(*(reader.get(f"~?made_up={n}") for n in range(40)))
    await asyncio.sleep(0.1)
    held.set()
    assert {got.status for got in [*await crowd, await reader.get()]} == {200}
    assert held.reads == 1


async def test_misses_past_the_limit_are_refused_and_commands_go_on(server, reader, held):
    crowd = [asyncio.create_task(reader.get(f"~?q={n}")) for n in range(20)]
    first = asyncio.as_completed(crowd)
    for _ in range(4):
        refused = await next(first)
        assert (refused.status, refused.headers["retry-after"]) == (503, "5")
    assert "Find me" in labels(await server.run(server.alice, "leaderboard"))
    assert held.reads == 1
    held.set()
    assert [got.status for got in await asyncio.gather(*crowd)].count(200) == 16


async def test_charts_are_drawn_one_at_a_time_and_a_failure_is_not_kept(server, reader):
    drawing, most, picture = 0, 0, None

    async def draw(_):
        nonlocal drawing, most
        most = max(most, drawing := drawing + 1)
        await asyncio.sleep(0.03)
        drawing -= 1
        return picture

    server.studio.draw = draw
    assert (await reader.get("~/board.png")).status == 503
    picture = PNG
    charts = [reader.get(f"~/board.png{query}") for query in ("", "?scope=year", "?scope=lifetime")]
    assert ({got.status for got in await asyncio.gather(*charts)}, most) == ({200}, 1)


async def test_the_cache_is_bounded_in_bytes():
    async def megabyte():
        return reply(bytes(1 << 20), "image/png")

    kept = cache.Cache()
    for n in range(20):
        await kept.fill((1, n), megabyte)
    assert 14 << 20 < sum(len(each.body) for each in kept.ready.values()) <= 16 << 20


@given(st.text(min_size=1, max_size=40).filter(folded) | st.sampled_from([".", "..", "x/board", "players/1"]))
def test_every_name_comes_back_from_its_address(name):
    for view in (View(), View(7, "json", "year", page=2), View(season=739_000, search="a&b")):
        path = Links("http://localhost").path(5, name, view)
        assert parse(URL(f"http://localhost{path}").raw_path_qs) == Address(5, folded(name), view)


async def test_without_a_url_discord_gets_no_link(server):
    await server.set(public="on")
    await server.client.serve_pages("127.0.0.1", 0, "")
    assert "On the web" not in labels(await server.run(server.alice, "help"))


async def test_a_port_in_use_gets_one_line(server):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(
            Refusal, match=rf"^Cannot serve .* port {port}: Address already in use\. .*host\.$"
        ):
            await server.client.serve_pages("127.0.0.1", port, "")


@pytest.mark.parametrize("line", ["port = 70000", "port = true", "host = ''", "url = 'example.org'"])
def test_a_wrong_web_key_is_refused(tmp_path, line):
    (file := tmp_path / "config.toml").write_text(f"[web]\n{line}")
    with pytest.raises(Refusal, match=f"web.{line.split()[0]} is wrong"):
        load_config(file)


def test_nothing_of_the_web_is_loaded_while_it_is_off():
    program = "import sys, bot.running, cogs.menu; print({'bot.web', 'jinja2'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


async def test_the_service_refuses_a_private_ladder_whoever_asks(server, reader):
    player = (await reader.rows())["Alice"]["id"]
    await server.set(public="off")
    with pytest.raises(Refusal, match="not public"):
        await public.board(server.app, 1, None, None, "", 1)
    with pytest.raises(Refusal, match="not public"):
        await public.player(server.app, 1, player, None, 1)
