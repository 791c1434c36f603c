import re

import pytest

from tests.server import PNG, labels, words


async def test_the_first_report_starts_a_ladder_and_counts_only_once_confirmed(server):
    card = await server.report(server.alice, server.bob, score="3-1")
    assert "Alice beat Bob 3–1" in words(card)
    assert labels(card) == ["Confirm", "Dispute", "Cancel"]
    assert not card.ephemeral
    assert await server.standings() == {}

    await server.press(server.mod, card, "Confirm")
    alice, bob = (await server.standings()).values()
    assert (alice.name, alice.form.wins, bob.name, bob.form.losses) == ("Alice", 1, "Bob", 1)
    assert f"→ {alice.points:.0f} (+" in words(card)
    assert labels(card) == []


@pytest.mark.parametrize(
    ("result", "score", "headline", "alice"),
    [
        ("loss", "1:3", "Bob beat Alice 3–1", (0, 0, 1)),
        ("draw", "½-½", "Alice drew with Bob 0.5–0.5", (0, 1, 0)),
        ("win", "-2 - -7", "Alice beat Bob −2–−7", (1, 0, 0)),
        ("they forfeited", None, "Alice beat Bob by forfeit", (1, 0, 0)),
        ("I forfeited", None, "Bob beat Alice by forfeit", (0, 0, 1)),
    ],
)
async def test_each_kind_of_duel(server, result, score, headline, alice):
    card = await server.play(server.alice, server.bob, result, **{"score": score} if score else {})
    assert headline in words(card)
    assert (await server.standings())["Alice"].form[:3] == alice


async def test_an_abandoned_game_changes_nothing_not_even_idle_days(server):
    await server.set(divisions="off")
    await server.play(server.alice, server.bob)
    await server.days_pass(2)
    assert "changes nothing" in words(await server.play(server.alice, server.bob, "abandoned"))
    await server.days_pass(1)
    alice = (await server.standings())["Alice"]
    assert (alice.form.games, alice.decay) == (1, 70)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"result": "win", "score": "1-3"}, "doesn't fit a win"),
        ({"result": "draw", "score": "2-1"}, "doesn't fit a draw"),
        ({"result": "loss", "score": "2-2"}, "doesn't fit a loss"),
        ({"result": "win", "score": "lots"}, "can't read the score"),
        ({"result": "they forfeited", "score": "3-0"}, "has no score"),
        ({"result": "win", "played": "2026-02-03"}, "in the future"),
        ({"result": "win", "played": "23:00"}, "in the future"),
        ({"result": "win", "played": "2026-01-25"}, "more than 7 days ago"),
        ({"result": "win", "played": "1/2/2026"}, "could be 2026-01-02 or 2026-02-01"),
        ({"result": "win", "played": "sometime"}, "as a date"),
        ({"result": "win", "proof": ("notes.txt", b"I won")}, "has to be an image"),
    ],
)
async def test_a_wrong_report_is_refused_with_the_reason(server, options, reason):
    assert reason in await server.refused(server.alice, "report", opponent=server.bob, **options)
    assert "no ladder yet" in await server.refused(server.alice, "leaderboard")


async def test_oneself_and_bots_are_no_opponents(server):
    robot = server.guild.add_member(server.env.create_user("Robot", bot=True))
    assert "yourself" in await server.refused(server.alice, "report", opponent=server.alice, result="win")
    assert "is a bot" in await server.refused(server.alice, "report", opponent=robot, result="win")
    standings = f"{server.alice.mention}, {robot.mention}"
    assert "is a bot" in await server.refused(server.alice, "report-group", standings=standings)


async def test_a_week_back_is_allowed_and_moderators_may_go_further(server):
    assert "26 Jan 2026" in words(await server.report(server.alice, server.bob, played="7 days ago"))
    card = await server.report(server.boss, server.bob, played="2025-12-24")
    assert "24 Dec 2025" in words(card)
    assert "season that has ended" in words(card)


async def test_the_low_score_wins_where_the_ladder_says_so(server):
    await server.set(score_order="low")
    assert "lower score wins" in await server.refused(
        server.alice, "report", opponent=server.bob, result="win", score="80-72"
    )
    await server.play_group(server.alice, f"{server.alice.mention} 80, {server.bob.mention} 72")
    assert list(await server.standings()) == ["Bob", "Alice"]


async def test_uneven_teams(server):
    a, b, c = server.alice.mention, server.bob.mention, server.carol.mention
    card = await server.play_group(server.carol, f"{a} {b} 7, {c} 13")
    assert "Carol beat Alice & Bob 13–7" in words(card)
    assert {name: row.form[:3] for name, row in (await server.standings()).items()} == {
        "Carol": (1, 0, 0),
        "Alice": (0, 0, 1),
        "Bob": (0, 0, 1),
    }


async def test_a_free_for_all_with_a_tie_and_known_players_by_name(server):
    await server.play(server.carol, server.dave, "abandoned")
    card = await server.play_group(
        server.alice, f"{server.alice.mention}, {server.bob.mention} = @carol, Dave"
    )
    assert re.findall(r"(.+) · \d+ →", words(card)) == ["🥇 Alice", "🥈 Bob", "🥈 Carol", "`4` Dave"]
    assert [row.form[:3] for _, row in sorted((await server.standings()).items())] == [
        (1, 0, 0),
        (0, 1, 0),
        (0, 1, 0),
        (0, 0, 1),
    ]


async def test_a_wrong_group_is_refused_with_the_reason(server):
    a, b, c = server.alice.mention, server.bob.mention, server.carol.mention
    for standings, reason in {
        f"{a} {b}, {c} {a}": "Alice is in there twice",
        f"{b}, {c}": "only report a game that you played in",
        f"{a} {b}": "two sides or more",
        f"{a} 3, {b}": "every side a score",
        f"{a}, Zed": "Nobody on main is called “Zed”",
        f"{a}, <@1234>": "no games on main",
    }.items():
        assert reason in await server.refused(server.alice, "report-group", standings=standings)


async def test_the_largest_match_fits_on_a_card(server):
    players = [server.member(f"{'_W' * 14}{index:03}") for index in range(200)]
    card = await server.play_group(players[0], ", ".join(f"{p.mention} {-i}" for i, p in enumerate(players)))
    assert len(card.embeds[0]) <= 6000
    assert len(await server.standings()) == 200


async def test_the_proof_stays_on_every_card_after_confirmation(server):
    review = server.guild.create_text_channel("review")
    await server.set(review_channel="#review")
    card = await server.report(server.alice, server.bob, proof=("My Screenshot.png", PNG))
    await server.press(server.mod, review.last_message, "Confirm")
    for copy in (card.message, review.last_message):
        assert "Confirmed by Mod" in words(copy)
        assert [await proof.read() for proof in copy.attachments] == [PNG]


async def test_both_players_reporting_one_game_counts_once(server):
    card = await server.report(server.alice, server.bob, score="3-1")
    vague = await server.report(server.bob, server.alice, "loss")
    assert "#1: Alice beat Bob 3–1" in words(vague)
    assert "agrees" not in words(card)
    second = await server.report(server.bob, server.alice, "loss", score="1-3")
    assert second.ephemeral
    assert "reported already, as match #1" in words(second)
    assert "Bob agrees" in words(card)
    await server.press(server.mod, card, "Confirm")
    assert "Nothing waits" in words(await server.run(server.mod, "match pending"))
    assert (await server.standings())["Alice"].form.games == 1


async def test_a_second_report_just_after_the_confirmation_counts_once(server):
    await server.play(server.alice, server.bob)
    assert "It is confirmed" in words(await server.report(server.bob, server.alice, "loss"))
    assert "Nothing waits" in words(await server.run(server.mod, "match pending"))


async def test_rematches_count(server):
    await server.play(server.alice, server.bob)
    again = await server.report(server.alice, server.bob)
    assert "Match #1 has the same players and the same result" in words(again)
    await server.press(server.mod, again, "Confirm")

    asked = await server.report(server.bob, server.alice, "loss")
    third = await server.press(server.bob, asked, "No, this was a rematch")
    assert "used already" in words(await server.press(server.bob, asked, "No, this was a rematch"))
    await server.press(server.mod, third, "Confirm")
    assert (await server.standings())["Alice"].form.wins == 3


async def test_another_score_or_another_day_is_another_game(server):
    await server.play(server.alice, server.bob, score="3-1")
    assert "Match #2" in words(await server.report(server.bob, server.alice, "loss", score="0-3"))
    await server.days_pass()
    assert "Match #3" in words(await server.report(server.bob, server.alice, "loss", score="1-3"))


async def test_names_stay_text_and_ping_nobody(server):
    trickster = server.member("x", nick="@everyone **[a](http://b.c)** `")
    card = await server.play(trickster, server.bob)
    assert "@\u200beveryone" + r" \*\*\[a\](http\://b.c)\*\* \`" in card.embeds[0].title
    sent = [
        request.json.get("data", request.json)
        for request in server.env.http_requests
        if "callback" in request.path
    ]
    assert [any(body["allowed_mentions"][kind] for kind in ("parse", "users", "roles")) for body in sent] == [
        False
    ] * 2
