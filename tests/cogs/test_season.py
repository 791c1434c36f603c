import pytest

from tests.server import labels, words


async def change(server, **options):
    preview = await server.run(server.boss, "season", **options)
    assert preview.response.ephemeral
    assert "Apply" in labels(preview), words(preview)
    before = words(preview)
    await server.press(server.boss, preview, "Apply")
    assert "Applied" in words(preview)
    return before


async def shown(server, **options):
    return words(await server.run(server.alice, "season", **options))


async def test_the_running_season_shows_days_left_the_freeze_and_the_leader(server):
    await server.play(server.alice, server.bob)
    text = await shown(server)
    for part in ("Season Jan–Mar 2026", "58 days left", "No new decay from Wed 25 Mar 2026", "🥇 Alice"):
        assert part in text


async def test_a_name_shows_as_typed_and_is_audited(server):
    await server.play(server.alice, server.bob)
    await change(server, name="_Winter_")
    assert r"\_Winter\_" in words(await server.run(server.alice, "leaderboard"))
    assert "_Winter_ · main" in words(await server.run(server.alice, "rank"))
    assert "Winter" in words(await server.run(server.mod, "audit"))
    await server.set(seasons="manual")
    assert "Winter" in await shown(server)
    await change(server, name="none")
    assert "Winter" not in await shown(server)


async def test_the_next_season_keeps_its_name_and_end_when_this_one_is_extended(server):
    await server.set()
    await change(server, next_name="Spring", next_end="31 May")
    await change(server, extend=10)
    assert "Next: Spring · 11 Apr 2026 to 31 May 2026" in await shown(server)
    server.clock.set("2026-04-11T10:00Z")
    assert "Next: 1 Jun 2026 to 30 Jun 2026" in await shown(server)


async def test_ending_early_previews_the_decay_that_the_freeze_gives_back(server):
    await server.set(divisions="off", system="elo")
    await server.play(server.alice, server.bob)
    server.clock.set("2026-02-06T10:00Z")
    assert (await server.standings())["Alice"].decay == 130
    preview = await change(server, end="today")
    assert "Alice 1486 → 1616 (+130)" in preview
    assert "Next: 7 Feb 2026 to 31 Mar 2026" in preview
    assert (await server.standings())["Alice"].decay == 0


@pytest.mark.usefixtures("tiny_chunks")
async def test_a_manual_season_runs_until_it_is_ended(server):
    await server.set(seasons="manual")
    await server.play(server.alice, server.bob, times=4)
    assert "no end yet" in await server.refused(server.boss, "season", extend=3)
    await change(server, end="Tuesday", name="First")
    await server.days_pass(2)
    assert any("🏁 First" in words(post) for post in server.posts())
    assert "From 4 Feb 2026. Runs until a manager ends it" in await shown(server)


async def test_what_cannot_be_done_is_refused(server):
    await server.play(server.alice, server.bob)
    await change(server, name="Winter")
    server.clock.set("2026-04-02T10:00Z")
    assert "Manage Server" in await server.refused(server.alice, "season", end="today")
    for options, why in [
        ({"end": "yesterday"}, "today at the earliest"),
        ({"end": "2026-04-01"}, "today at the earliest"),
        ({"end": "soon"}, "can't tell"),
        ({"end": "2062-01-01"}, "two years"),
        ({"end": "9999-12-31"}, "can't tell"),
        ({"end": "today", "extend": 1}, "not both"),
        ({"end": "30 June"}, "already"),
        ({"next_end": "30 June"}, "can't end before"),
        ({"season": "Winter", "extend": 1}, "never change"),
        ({"name": "winter"}, "Another season"),
        ({"name": "x" * 41}, "1 to 40"),
        ({"season": "Autumn"}, "no season like"),
    ]:
        refusal = await server.refused(server.boss, "season", **options)
        assert why in refusal, options


async def test_a_preview_cannot_end_a_season_in_the_past(server):
    await server.set()
    preview = await server.run(server.boss, "season", end="today")
    server.clock.now += 86_400
    assert "out of date" in words(await server.press(server.boss, preview, "Apply"))
    assert "31 Mar 2026" in await shown(server)


async def test_just_after_a_reset_every_view_says_something_sensible(server):
    await server.play(server.alice, server.bob)
    server.clock.set("2026-04-01T00:01Z")
    await server.tick()
    assert "Nobody has played this season yet" in await shown(server)
    for command, options, expected in [
        ("leaderboard", {}, "Season Jan–Mar 2026 · final standings"),
        ("leaderboard", {"live": True}, "this is the last final board"),
        ("rank", {}, "No games this season yet"),
        ("rank", {}, "Season Jan–Mar 2026 · 1st of 2 🏆"),
        ("history", {}, "Bob"),
        ("versus", {"opponent": server.bob}, "Lifetime"),
        ("explain", {"match": 1}, "Season Jan–Mar 2026"),
    ]:
        assert expected in words(await server.run(server.alice, command, **options)), command
