import json
import sqlite3
from contextlib import closing

import pytest

from bot.files.archive_tables import LEFT_OUT, TABLES
from bot.services import ladders
from bot.services.rankings import boards
from tests.cogs.test_importing import DATED, bring, column, link, offer
from tests.cogs.test_me import forget
from tests.cogs.test_roles import create, held, later
from tests.server import labels, words


async def download(server, command, **options):
    return await (await server.run(server.boss, command, **options)).response.attachments[0].read()


async def figures(server, guild_id, name, scope):
    ladder = await ladders.find(server.app, guild_id, name)
    return [(row.rank, *row[2:]) for row in (await boards.live(server.app, ladder.id, scope)).rows]


@pytest.fixture
async def archive(server):
    await server.set(timezone="Europe/Berlin", carry_over=0.25, moderator_role="Managers", divisions="off")
    await server.run(server.boss, "ladder events", name="Cup", value=10)
    await bring(server, DATED.replace("Ann", "=Ann"))
    await bring(server, "name,rating\nBen,1500\n")
    await server.play(server.alice, server.bob, score="3-1")
    await server.play_group(server.alice, f"{server.alice.mention} {server.bob.mention} 5, Cy 2")
    await server.report(server.bob, server.dave)
    await server.correct("match edit", match=1, played="2025-10-01")
    await server.correct("player adjust", player=server.bob, points=40)
    await link(server, "Cy", server.bob)
    await server.run(server.alice, "me away", days=5)
    await server.run(server.mod, "player suspend", player=server.dave, days=30, reason="Rude")
    await server.set(seasons="monthly")
    server.clock.now += 8 * 86_400
    return await download(server, "ladder archive")


@pytest.mark.usefixtures("tiny_chunks")
async def test_an_archive_recreates_the_ladder_on_another_server(server, archive):
    channel, eve = server.elsewhere()
    preview = await server.run(eve, "ladder import", channel, file=("main.json", archive))
    assert "channels and roles are left out" in words(preview)
    await server.press(eve, preview, "Apply")
    for scope in ("lifetime", "year", "season"):
        ours = await figures(server, server.guild.id, "main", scope)
        assert ours
        assert await figures(server, channel.guild.id, "main", scope) == ours
    settings = (await ladders.find(server.app, channel.guild.id, None)).settings
    assert (settings.moderator_role, settings.board_channel, settings.carry_over) == (None, None, 0.25)
    audit = await server.run(eve, "audit", channel)
    assert "merged Cy into Bob" in words(audit)
    assert "corrected #1" in words(audit)
    again = await server.run(
        eve, "ladder import", channel, file=("r.csv", DATED.replace("Ann", "=Ann").encode())
    )
    assert "nothing to add" in words(again)

    assert "another name" in words(await offer(server, archive))
    await bring(server, archive, ladder="copy")
    copy = await ladders.find(server.app, server.guild.id, "copy")
    assert (copy.settings.moderator_role, copy.settings.channel) == (server.managers.id, None)


async def test_a_damaged_archive_adds_nothing(server, archive):
    def cell(table, name, value, row=0):
        def change(file):
            file["tables"][table]["rows"][row][file["tables"][table]["columns"].index(name)] = value

        return change

    assert "Apply" in labels(await offer(server, json.dumps(json.loads(archive)), ladder="copy"))
    for change in (
        lambda file: file["settings"].update(carry_over=float("nan")),
        lambda file: file["settings"].update(decay_grace_days=0),
        lambda file: file["settings"].update(timezone="../x"),
        lambda file: file["settings"].update(channel=2**70),
        lambda file: file["settings"]["constants"].update(margin_noise=0),
        lambda file: file["tables"]["events"]["rows"].append(["Cup", 9]),
        lambda file: file["tables"]["seats"]["rows"].pop(0),
        lambda file: file["tables"].pop("players"),
        lambda file: file.update(last_number=1),
        cell("seats", "score", float("inf")),
        cell("seats", "player_id", 999),
        cell("players", "name", "\ud800"),
        cell("imports", "matches", 5),
        cell("matches", "played_at", 10**17),
        cell("audit", "detail", '{"players": [999]}'),
        cell("audit", "action", "edit"),
    ):
        change(file := json.loads(archive))
        assert "archive is damaged" in words(await offer(server, json.dumps(file), ladder="copy"))
    assert "cut short" in words(await offer(server, archive[:-9], ladder="copy"))
    assert "Upgrade" in words(await offer(server, json.dumps(json.loads(archive) | {"version": 2})))
    assert column(server, "SELECT name FROM ladders") == ["main"]


@pytest.mark.usefixtures("archive")
async def test_exports_import_back(server, monkeypatch):
    matches = await download(server, "ladder export")
    standings = await download(server, "ladder export", what="standings")
    for exported in (matches, standings):
        assert b",'=Ann," in exported
        assert "nothing to add" in words(await offer(server, exported))
    assert "=Ann" in words(await offer(server, standings, ladder="next"))
    monkeypatch.setattr("cogs.exporting.MAX_UPLOAD", len(matches) - 1)
    packed = await download(server, "ladder export")
    assert packed.startswith(b"PK")
    await bring(server, packed, ladder="copy")
    monkeypatch.undo()
    for ladder in ("main", "copy"):
        rows = await server.standings("lifetime", ladder)
        assert {name: row.form.games for name, row in rows.items()} == {
            "=Ann": 2,
            "Ben": 2,
            "Bob": 3,
            "Alice": 1,
        }


async def test_every_table_and_column_of_a_ladder_is_archived_or_left_out_on_purpose(server):
    with closing(sqlite3.connect(server.path)) as connection:
        columns = {
            table: {row[1] for row in connection.execute(f"PRAGMA table_info({table})")}
            for table in column(server, "SELECT name FROM sqlite_schema WHERE type = 'table'")
        }
    assert {table for table, names in columns.items() if "ladder_id" in names} == {*TABLES, *LEFT_OUT}
    for name, table in TABLES.items():
        assert columns[name] - {"ladder_id", "name_key"} == {*table.row._fields, *table.fixed}


async def test_the_archives_button_closes_and_reopens(server):
    await server.play(server.alice, server.bob)
    closed = await server.press(
        server.boss, await server.run(server.boss, "ladder archive"), "Close the ladder"
    )
    assert "main is closed" in words(await offer(server, DATED))
    await server.press(server.boss, closed, "Reopen the ladder")
    assert "Apply" in labels(await offer(server, DATED))


async def test_a_closed_ladder_takes_no_reports_and_posts_nothing_but_can_be_read(server):
    await server.play(server.alice, server.bob)
    await server.report(server.carol, server.dave)
    await server.set(closed="on")
    assert "main is closed" in await server.refused(server.alice, "report", opponent=server.bob, result="win")
    await server.days_pass(2)
    assert server.posts() == []
    assert "Alice" in words(await server.run(server.bob, "leaderboard"))
    await server.run(server.boss, "ladder create", name="next")
    await server.play(server.carol, server.dave)
    assert set(await server.standings(ladder="next")) == {"Carol", "Dave"}


async def test_an_export_adds_nothing_after_a_correction(server):
    await server.play(server.alice, server.bob, times=2)
    export = await download(server, "ladder export")
    await server.correct("match edit", match=1, played="yesterday")
    assert "nothing to add" in words(await offer(server, export))


async def test_an_export_adds_nothing_after_an_erasure(server):
    await server.play(server.alice, server.bob, times=2)
    export = await download(server, "ladder export")
    await forget(server, server.alice)
    assert "nothing to add" in words(await offer(server, export))


async def test_an_archive_does_not_quietly_publish_an_erased_member(server):
    await server.set(public="on")
    await server.play(server.alice, server.bob)
    archive = await download(server, "ladder archive")
    await forget(server, server.alice)
    await server.set(public="off")
    shown = words(await offer(server, archive, ladder="copy"))
    assert "Alice" not in shown
    assert f"Will post in: {server.channel.mention}" in shown
    await bring(server, archive, ladder="copy")
    copy = await ladders.find(server.app, server.guild.id, "copy")
    assert (copy.settings.public, "Alice" in await server.standings("lifetime", "copy")) == (False, False)


async def test_a_season_that_was_waiting_when_archived_still_ends(server):
    await server.play(server.alice, server.bob, times=2)
    await server.report(server.carol, server.dave)
    server.clock.set("2026-04-02T00:01Z")
    await server.tick()
    await bring(server, await download(server, "ladder archive"), ladder="copy")
    await create(server, "champion", ladder="copy")
    await server.days_pass(5)
    await later(server)
    assert held(server, server.alice) == {"Season champion (copy)"}
