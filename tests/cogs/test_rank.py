from datetime import date

from bot.charts.studio import Studio
from tests.server import PNG, words


async def test_rank_shows_where_a_player_stands(server):
    await server.play(server.alice, server.bob, "loss")
    await server.play(server.alice, server.bob, "draw")
    await server.play(server.alice, server.bob, times=3)
    alice = (await server.standings())["Alice"]
    reply = await server.run(server.bob, "rank", player=server.alice)
    for expected in (
        f"{alice.points:.0f} points · #1 of 2",
        "True strength is likely",
        "Silver ▰▰▱▱\n2 wins to Gold",
        "3 won · 1 drawn · 1 lost",
        f"Streak: 3 wins · Peak: {alice.points:.0f}",
        "Season",
        "Year",
        "Lifetime",
    ):
        assert expected in words(reply)
    (line,) = server.studio.charts[-1].lines
    assert (len(line.ratings), len(line.band), line.ratings[-1]) == (6, 6, alice.points)
    assert "Alice" in reply.response.attachments[0].description


async def test_decay_is_told_in_words_and_drawn(server):
    await server.set(divisions="off")
    await server.play(server.alice, server.bob)
    await server.days_pass(1)
    assert "Decay starts tomorrow with 70 points" in words(await server.run(server.alice, "rank"))
    await server.days_pass(4)
    shown = words(await server.run(server.alice, "rank"))
    assert "One win brings back 50; two wins bring back 110; three wins bring back all 180." in shown
    assert "40 more go tonight" in shown
    fifth = date(2026, 2, 5).toordinal()
    assert server.studio.charts[-1].lines[0].decay[1:] == ((fifth, 70), (fifth + 1, 130), (fifth + 2, 180))
    await server.days_pass(10)
    assert "can't grow any further" in words(await server.run(server.alice, "rank"))


async def test_no_decay_is_announced_in_a_seasons_last_week(server):
    server.clock.set("2026-03-23T10:00Z")
    await server.set(divisions="off")
    await server.play(server.alice, server.bob)
    assert "No new decay for the rest of this season" in words(await server.run(server.alice, "rank"))


async def test_after_a_reset_rank_falls_back_to_lifetime(server):
    await server.play(server.alice, server.bob)
    server.clock.set("2026-04-01T10:00Z")
    shown = words(await server.run(server.alice, "rank"))
    assert "No games this season yet" in shown
    assert "Ratings: Year" in shown


async def test_someone_without_games_is_told_so(server):
    await server.report(server.alice, server.bob)
    assert "no confirmed games" in await server.refused(server.alice, "rank")
    assert "no games on main" in await server.refused(server.carol, "rank")


async def test_a_player_who_left_is_still_there_by_name(server):
    await server.play(server.alice, server.bob)
    server.guild.remove_member(server.bob)
    (choice,) = await server.alice.autocomplete(server.channel, "rank", "name", "bo")
    assert "1 lost" in words(await server.run(server.alice, "rank", name=choice["value"]))
    assert "Bob" in words(await server.run(server.alice, "leaderboard"))


async def test_real_charts_are_drawn_for_any_name(server):
    server.client.studio = Studio()
    await server.play(server.member("a", nick="_$$ `東京` محمد 🎲"), server.bob)
    for command, options in (("rank", {"player": server.bob}), ("leaderboard", {})):
        (chart,) = (await server.run(server.alice, command, **options)).response.attachments
        assert (await chart.read()).startswith(PNG)
        assert chart.size > 5000


async def test_names_that_begin_with_what_was_typed_are_suggested_first(server):
    await server.set()
    for name in ("Anya", "Zoya", "Yann", "Yaş", "Yb", "Лена", "Алена"):
        await server.run(server.mod, "player add", name=name)
    for typed, names in (("YA", ["Yann", "Yaş", "Anya", "Zoya"]), ("лен", ["Лена", "Алена"])):
        offered = await server.alice.autocomplete(server.channel, "rank", "name", typed)
        assert [choice["name"] for choice in offered] == names
