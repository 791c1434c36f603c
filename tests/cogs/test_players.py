from tests.server import words


async def points(server, scope=None):
    return {name: row.points for name, row in (await server.standings(scope)).items()}


async def test_a_guest_plays_by_name_and_a_member_can_claim_them(server):
    await server.set(system="elo")
    await server.run(server.mod, "player add", name="Grandma Jo")
    assert "already has" in await server.refused(server.mod, "player add", name="grandma  jo")
    await server.play_group(server.alice, f"Grandma Jo, {server.alice.mention}")
    asked = await server.run(server.carol, "player link", guest="Grandma Jo")
    assert "moderators" in words(await server.press(server.carol, asked, "Apply"))
    await server.press(server.mod, asked, "Apply")
    assert await points(server) == {"Carol": 1616, "Alice": 1584}
    assert "not a guest" in await server.refused(server.bob, "player link", guest="Alice")


async def test_a_merge_voids_the_games_between_the_two_and_can_be_undone(server, tiny_chunks):
    await server.set(system="elo")
    alt = server.member("Alt")
    await server.play(server.alice, alt, times=3)
    await server.play(alt, server.bob)
    await server.play(server.alice, server.carol, "draw")
    before = await server.standings()

    preview = await server.run(server.mod, "player merge", player=alt, into=server.alice, reason="One person")
    assert "This voids 3 games in which both played: #1, #2 and #3." in words(preview)
    await server.press(server.mod, preview, "Apply")
    assert await points(server) == {"Alice": 1615.2637, "Carol": 1600.7363, "Bob": 1584}
    assert "yourself" in await server.refused(alt, "report", opponent=server.alice, result="loss")
    assert "merged into another" in await server.refused(server.mod, "match restore", match=1, reason="x")

    await server.correct("player unmerge", player=server.alice)
    assert await server.standings() == before
    assert "voiding 3 games" in words(await server.run(server.mod, "audit"))


async def test_an_adjustment_is_an_entry_in_the_log(server):
    await server.set(system="elo", divisions="off")
    await server.play(server.alice, server.bob)
    await server.days_pass(3)
    await server.correct("player adjust", player=server.alice, points=-32)
    assert await points(server) == {"Alice": 1514, "Bob": 1514}
    assert "`= −32` Adjustment of Alice's points" in words(await server.run(server.alice, "history"))
    await server.play(server.alice, server.bob)
    assert await points(server, "lifetime") == {"Alice": 1600, "Bob": 1568}
    assert "is an adjustment" in await server.refused(server.alice, "explain", match=2)

    await server.correct("match void", match=2)
    assert await points(server, "lifetime") == {"Alice": 1630.5305, "Bob": 1569.4695}
    await server.correct("match restore", match=2)
    assert (await points(server, "lifetime"))["Alice"] == 1600


async def test_a_starting_rating_applies_before_the_first_game_whenever_it_is_set(server):
    await server.set(system="elo")
    await server.play(server.alice, server.bob)
    await server.correct("player adjust", player=server.alice, start=2000)
    await server.correct("player adjust", player=server.carol, start=2000)
    assert "Carol 2000 → 2003" in words(await server.play(server.carol, server.dave))
    assert await points(server) == {
        "Alice": 2002.9091,
        "Carol": 2002.9091,
        "Bob": 1597.0909,
        "Dave": 1597.0909,
    }


async def test_a_suspended_player_is_off_the_board_and_out_of_play_for_a_time(server):
    await server.play(server.alice, server.bob)
    await server.days_pass()
    await server.run(server.mod, "player suspend", player=server.alice, days=2, reason="Rude")
    assert "Alice" not in words(await server.run(server.bob, "leaderboard"))
    assert [line.name for line in server.studio.charts[-1].lines] == ["Bob"]
    for reporter, opponent in ((server.alice, server.bob), (server.bob, server.alice)):
        assert "Alice is suspended from main until 2026-02-05" in words(
            await server.report(reporter, opponent, "draw")
        )
    assert "another moderator" in await server.refused(
        server.mod, "player suspend", player=server.mod, days=0, reason="x"
    )
    await server.days_pass(2)
    assert list(await server.standings()) == ["Alice", "Bob"]


async def test_games_past_the_repeat_limit_are_unrated_in_the_order_played(server):
    await server.set(system="elo", repeat_limit=1)
    first = await server.report(server.alice, server.bob)
    await server.play(server.bob, server.alice)
    await server.press(server.mod, first, "Confirm")
    assert "Unrated: only 1 a day" in words(await server.play(server.bob, server.alice, "draw"))
    assert await points(server) == {"Alice": 1616, "Bob": 1584}
    assert "all of today's rated games" in words(
        await server.run(server.alice, "versus", opponent=server.bob)
    )
    await server.days_pass()
    assert "→" in words(await server.play(server.bob, server.alice))


async def test_the_card_warns_of_a_long_run_and_of_a_feeding_account(server):
    for result in ("win", "loss", "win", "loss"):
        await server.play(server.alice, server.bob, result)
    shown = words(await server.report(server.alice, server.bob))
    assert "game 5 between the same players" in shown
    assert "is new" not in shown
    for _ in range(2):
        await server.play(server.carol, server.dave)
        await server.days_pass()
    assert "Dave is new, and has lost all of their 3 games" in words(
        await server.report(server.carol, server.dave)
    )


async def test_one_persons_open_reports_are_capped(server):
    cards = [await server.report(server.alice, server.bob) for _ in range(26)]
    assert "25 reports waiting" in words(cards[-1])
    await server.press(server.mod, cards[0], "Confirm")
    assert "Match #26" in words(await server.report(server.alice, server.bob))
