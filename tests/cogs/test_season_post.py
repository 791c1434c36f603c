import pytest

from bot.services import ladders
from bot.services.season import season_endings, seasons
from tests.cogs.test_exporting import download
from tests.cogs.test_importing import bring
from tests.server import labels, words

HISTORY = ("old.csv", b"date,winner,loser\n2025-11-03,Zed,Yan\n2026-01-20,Zed,Yan\n2026-01-21,Zed,Yan\n")


def reports(server):
    return [post for post in server.posts() if words(post).startswith("🏁")]


async def at(server, when):
    server.clock.set(when)
    await server.tick()


async def announced(server):
    """The first quarter's report and its final board."""
    report = await server.run(server.boss, "season", season="Jan–Mar")
    text = words(report)
    await server.press(server.boss, report, "Final board")
    assert "final standings" in words(report)
    return text, words(report), server.studio.charts[-1].lines


async def imported(server):
    await server.set()
    preview = await server.run(server.boss, "ladder import", file=HISTORY)
    await server.press(server.boss, preview, labels(preview)[0])
    assert "Zed" in await server.standings()


@pytest.fixture
async def played(server):
    await server.set(system="elo")
    await server.play(server.alice, server.bob, times=2)
    await server.play(server.carol, server.alice)


@pytest.mark.usefixtures("played")
async def test_the_winners_are_announced_once_with_the_whole_seasons_chart(server):
    await at(server, "2026-03-31T23:59Z")
    assert not reports(server)
    await at(server, "2026-04-01T00:00Z")
    await server.restart()
    await server.days_pass()
    (report,) = reports(server)
    # Alice stood at 1630.5, which gave Carol 46%, and 17.4 points.
    for part in (
        "🥇 Carol · 1617",
        "🥈 Alice · 1613",
        "Carol beat Alice with a chance of 46%",
        "Carol · 58 days",
        "2 wins in",
    ):
        assert part in words(report)
    assert 58 in [len(chart.days) for chart in server.studio.charts]


@pytest.mark.usefixtures("played")
@pytest.mark.parametrize("is_decided", [True, False])
async def test_a_waiting_report_holds_the_ending_for_three_days_at_most(server, is_decided):
    card = await server.report(server.dave, server.bob)
    await at(server, "2026-04-03T23:58Z")
    await server.report(server.bob, server.carol)
    assert not reports(server)
    assert "Not final yet: 1 result" in words(await server.run(server.bob, "season", season="Jan–Mar"))
    server.clock.set("2026-04-03T23:59Z" if is_decided else "2026-04-04T00:00Z")
    if is_decided:
        await server.press(server.mod, card, "Confirm")
    await server.tick()
    (report,) = reports(server)
    assert ("Dave" in words(report)) == is_decided


@pytest.mark.usefixtures("played")
async def test_nothing_but_a_name_changes_once_it_is_announced(server):
    await at(server, "2026-04-01T00:00Z")
    before = await announced(server)
    await server.correct("match void", match=3)
    await server.run(server.mod, "player suspend", player=server.alice, days=5, reason="x")
    for setting in ({"system": "glicko2"}, {"seasons": "monthly"}, {"divisions": "off"}, {"seasons": "off"}):
        await server.set(**setting)
        assert await announced(server) == before
    await server.press(
        server.carol, question := await server.run(server.carol, "me forget"), labels(question)[0]
    )
    text, board, _ = await announced(server)
    assert "Carol" not in text + board
    assert "🥇 Former player" in text


async def test_imported_seasons_are_browsable_and_never_announced(server):
    await imported(server)
    await at(server, "2026-04-01T00:00Z")
    assert not reports(server)
    overview = await server.run(server.alice, "season")
    assert labels(overview) == ["Season Jan–Mar 2026", "Season Oct–Dec 2025", "Year 2025"]
    await server.press(server.alice, overview, "Season Oct–Dec 2025")
    assert "🥇 Zed" in words(overview)
    assert "From the games on record" in words(overview)


async def test_undoing_an_import_leaves_its_players_in_an_announced_season(server):
    await imported(server)
    await server.play(server.alice, server.bob)
    await at(server, "2026-04-01T00:00Z")
    before = await announced(server)
    await server.press(
        server.boss,
        question := await server.run(server.boss, "ladder import", undo="last"),
        labels(question)[0],
    )
    assert "Zed" not in await server.standings("lifetime")
    assert "Zed" in before[0]
    assert await announced(server) == before


async def test_a_finish_is_out_of_all_who_played_though_they_tie_for_last(server):
    await server.set(system="elo")
    await server.play(server.alice, server.bob)
    await server.play(server.carol, server.dave)
    await at(server, "2026-04-01T00:00Z")
    assert "Season Jan–Mar 2026 · 3rd of 4" in words(await server.run(server.dave, "rank"))


@pytest.mark.usefixtures("played")
async def test_after_downtime_all_are_frozen_and_the_newest_announced(server):
    server.clock.set("2026-11-01T10:00Z")
    await server.play(server.bob, server.alice)
    await at(server, "2027-01-05T00:00Z")
    assert [words(post).split(" · ")[0] for post in reports(server)] == [
        "🏁 Season Oct–Dec 2026",
        "🏁 Year 2026",
    ]
    assert "Season Jan–Mar 2026 · 2nd of 3" in words(await server.run(server.alice, "rank"))
    ladder, bob = (
        await ladders.find(server.app, server.guild.id, None),
        (await server.standings("lifetime"))["Bob"],
    )
    async with server.app.db.read() as tx:
        assert await seasons.champions(server.app, tx, ladder) == [bob.player]
    await at(server, "2027-04-01T00:00Z")
    assert len(reports(server)) == 2
    assert not await season_endings.due(server.app, server.app.now())


@pytest.mark.usefixtures("played")
async def test_a_failed_post_is_made_good_and_a_crash_doubles_nothing(server, monkeypatch):
    async def crash(*_):
        raise RuntimeError

    await at(server, "2026-03-31T00:00Z")
    server.env.inject_error("POST", f"/channels/{server.channel.id}/messages", status=503)
    await at(server, "2026-04-01T00:00Z")
    assert not reports(server)
    with monkeypatch.context() as patch:
        patch.setattr(season_endings, "finish", crash)
        server.expected_errors = 1
        await server.tick()
    server.clock.now += 3600
    await server.restart()
    assert len(reports(server)) == 1


@pytest.mark.usefixtures("played")
async def test_a_merged_champion_keeps_the_title_under_the_new_account(server):
    await at(server, "2026-04-01T00:00Z")
    before = await announced(server)
    await server.play(server.dave, server.bob)
    await server.correct("player merge", player=server.carol, into=server.dave)
    assert await announced(server) == before
    assert "1st of 3" in words(await server.run(server.dave, "rank"))
    ladder = await ladders.find(server.app, server.guild.id, None)
    async with server.app.db.read() as tx:
        champions = await seasons.champions(server.app, tx, ladder)
    assert champions == [(await server.standings())["Dave"].player]


@pytest.mark.usefixtures("played")
async def test_an_archive_keeps_an_ending_and_does_not_announce_it_again(server):
    await server.press(server.boss, await server.run(server.boss, "season", name="Winter"), "Apply")
    await at(server, "2026-04-01T00:00Z")
    await server.correct("match void", match=3)
    await bring(server, await download(server, "ladder archive"), ladder="copy")
    await server.set("copy", board_channel=server.channel.id)
    await server.days_pass()
    (report,) = reports(server)
    copy = await server.run(server.alice, "season", season="Winter", ladder="copy")
    assert words(copy) == words(report).replace("· main", "· copy")
