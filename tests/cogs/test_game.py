import pytest

from bot.files.results import Person
from bot.services import ladders, roster
from bot.services.play import games
from tests.cogs.test_exporting import download
from tests.cogs.test_importing import bring
from tests.server import labels, words


async def duel(server, first=None, second=None, **options):
    first, second = first or server.alice, second or server.bob
    card = (await server.run(first, "challenge", player=second, **options)).response
    await server.press(second, card, "Accept")
    assert "In progress" in words(card)
    return card


async def fill(server, member, card, label, **answer):
    return await member.submit_modal(await server.press(member, card, label), answer)


async def decay(server, name="Alice"):
    return (await server.standings())[name].decay


@pytest.fixture
async def slow(server):
    """Masters who last played on Monday 2 February, where a game holds decay off for four days."""
    await server.set(divisions="off", game_hours=240, game_hold_days=4, games_at_once=2)
    await server.play(server.alice, server.bob)
    await server.play(server.carol, server.dave)
    await server.days_pass(1)


async def test_one_press_reports_into_the_usual_confirmation_after_a_restart(server):
    card = await duel(server)
    assert "Alice 50% · Bob 50%" in words(card)
    await server.restart()
    assert "Only this game's players" in words(await server.press(server.carol, card, "Bob won"))
    report = await server.press(server.alice, card, "Bob won")
    assert "Bob beat Alice" in words(report)
    assert "by Alice" in words(report)
    assert ("Reported as match #1" in words(card), labels(card)) == (True, [])
    assert await server.standings() == {}
    await server.press(server.mod, report, "Confirm")
    assert list(await server.standings()) == ["Bob", "Alice"]


async def test_presses_at_the_same_moment_make_one_report(server):
    card = await duel(server)
    answers = await server.together(
        (server.alice, card, "Alice won"), (server.bob, card, "Bob won"), (server.mod, card, "Draw")
    )
    assert sorted("reported already" in words(answer) for answer in answers) == [False, True, True]


async def test_cancelling_the_report_reopens_the_game_even_after_its_time(server):
    card = await duel(server)
    report = await server.press(server.alice, card, "Draw")
    await server.days_pass(1)
    await server.press(server.alice, report, "Cancel")
    assert "Bob beat Alice 3–1" in words(await fill(server, server.bob, card, "Score…", score="1-3"))


async def test_a_plain_report_ends_only_a_game_of_its_sides_and_day(server):
    await server.play(server.bob, server.alice, "loss")
    card = await duel(server)
    await server.report(server.alice, server.carol)
    await server.report(server.alice, server.bob, played="yesterday")
    assert "In progress" in words(card)
    await server.report(server.alice, server.bob)
    assert "Reported as match #4" in words(card)


async def test_a_set_takes_only_a_score_that_ends_it(server):
    card = await duel(server, best_of=5)
    for score in ("2-1", "3-3", "4-1", "3-0.5", "3 to -1"):
        assert "best of 5" in words(
            await fill(server, server.bob, card, "Enter the set's score", score=score)
        )
    assert "best of 5" in await server.refused(server.alice, "report", opponent=server.bob, result="win")
    report = await fill(server, server.bob, card, "Enter the set's score", score="2-3")
    await server.press(server.mod, report, "Confirm")
    assert "Bob beat Alice 3–2" in words(report)
    assert (await server.standings())["Bob"].form.wins == 1


async def test_a_free_for_all_is_put_in_order_whatever_its_players_are_called(server):
    await server.set(decay="off")
    members = [(server.alice, "Alice"), (server.bob, "alice"), (server.carol, "1st, @C = 7")]
    async with server.app.db.write() as tx:
        ladder = await ladders.load(server.app, tx, 1)
        rows = [await roster.enrol(server.app, tx, ladder, Person(name, each.id)) for each, name in members]
        await games.start(server.app, tx, ladder, [[row.id] for row in rows])
    card = await server.run(server.alice, "playing")
    assert words(card).count("50%") == 3
    for wrong in ("@Alice\n@alicex", "@Alice\n@alicex\n@Dave", "@Alice\n@alicex\n@1st_C_7\n@Alice"):
        assert "each of this game's sides" in words(
            await fill(server, server.alice, card, "Enter the order", order=wrong)
        )
    report = await fill(server, server.alice, card, "Enter the order", order="@alicex\n@1st_C_7\n@Alice")
    assert "alice won a game of 3 players" in words(report)


async def test_calling_off_takes_each_side_even_from_a_moderator_who_plays(server):
    card = await duel(server, server.mod, server.bob)
    await server.press(server.mod, card, "Call off")
    assert "Mod asked to call it off" in words(card)
    await server.press(server.bob, card, "Play on")
    await server.press(server.bob, card, "Call off")
    assert "In progress" in words(card)
    await server.press(server.bob, card, "Play on")
    await server.together((server.mod, card, "Call off"), (server.bob, card, "Call off"))
    assert "Called off" in words(card)
    card = await duel(server)
    await server.press(server.mod, card, "Call off")
    assert "Called off" in words(card)
    assert "called off game 2, of Alice, Bob" in words(await server.run(server.mod, "audit"))


async def test_a_moderator_substitutes_but_not_in_a_game_of_their_own(server):
    card = await duel(server)
    await duel(server, server.boss, server.dave)
    for moderator, leaving, joining, why in (
        (server.mod, "Bob", server.mod, "another moderator"),
        (server.boss, "Dave", server.carol, "another moderator"),
        (server.mod, "Bob", server.dave, "already in a game"),
        (server.mod, "Bob", server.alice, "in that game already"),
    ):
        assert why in await server.refused(moderator, "match substitute", leaving=leaving, joining=joining)
    await server.run(server.mod, "player suspend", player=server.bob, days=3, reason="x")
    await server.run(server.mod, "match substitute", leaving="Bob", joining=server.carol)
    assert "Only this game's players" in words(await server.press(server.bob, card, "Draw"))
    assert "Carol beat Alice" in words(await server.press(server.carol, card, "Carol won"))
    assert "put Carol in place of Bob" in words(await server.run(server.mod, "audit"))


async def test_a_game_gets_one_reminder_and_then_expires(server):
    card, counts = await duel(server), []
    for _ in range(4):
        await server.restart()
        await server.days_pass(1 / 8)
        counts.append(sum("no result yet" in words(post) for post in server.posts()))
    assert counts == [0, 0, 1, 1]
    assert ("Expired" in words(card), labels(card)) == (True, [])
    await duel(server)


async def test_a_game_follows_a_merge_and_outlasts_an_erasure(server):
    await duel(server)
    await server.correct("player merge", player=server.bob, into=server.carol)
    assert "Carol is already in a game" in await server.refused(server.dave, "challenge", player=server.carol)
    card = await server.run(server.carol, "playing")
    asked = await server.run(server.alice, "me forget")
    await server.press(server.alice, asked, labels(asked)[0])
    assert "Carol beat Former player" in words(await server.press(server.carol, card, "Carol won"))


@pytest.mark.usefixtures("slow")
async def test_a_game_holds_decay_off_up_to_the_limit_and_spends_no_leave(server):
    card = await duel(server)
    rank = words(await server.run(server.alice, "rank"))
    assert "Pauses decay up to Fri 6 Feb" in rank
    assert "On leave" not in rank
    assert "14 days of leave left" in words(await server.run(server.alice, "me away", days=0))
    await server.days_pass(5)
    assert (await decay(server), await decay(server, "Carol")) == (0, 70 + 60 + 50 + 40)
    await server.days_pass(1)
    assert await decay(server) == 70
    await server.press(server.mod, await server.press(server.bob, card, "Bob won"), "Confirm")
    assert await decay(server) == 70
    await server.correct("match void", match=3)
    assert await decay(server) == await decay(server, "Carol") == 250
    await server.assert_consistent()


@pytest.mark.usefixtures("slow")
@pytest.mark.parametrize("ending", ["called off", "abandoned", "expired"])
async def test_a_game_that_comes_to_nothing_holds_nothing_off_afterwards(server, ending):
    await server.set(game_hours=100)
    card = await duel(server)
    await server.days_pass(3)
    await server.play(server.alice, server.dave, "loss")
    assert await decay(server) == 0
    if ending == "called off":
        await server.press(server.mod, card, "Call off")
    elif ending == "abandoned":
        await server.report(server.alice, server.bob, "abandoned")
    else:
        await server.days_pass(1.2)
    assert await decay(server) == 130
    await server.assert_consistent()


@pytest.mark.usefixtures("slow")
async def test_several_games_at_once_up_to_the_limit_skip_each_day_once(server):
    await duel(server)
    await duel(server, server.alice, server.carol)
    assert "already in 2 games" in await server.refused(server.alice, "challenge", player=server.dave)
    listing = await server.run(server.alice, "playing")
    assert "Alice v Carol" in words(await server.press(server.alice, listing, "Game 2"))
    await server.days_pass(6)
    assert await decay(server) == 70


@pytest.mark.usefixtures("slow")
async def test_an_archive_keeps_the_days_that_a_game_held(server):
    card = await duel(server)
    await server.days_pass(4)
    await server.press(server.mod, await server.press(server.bob, card, "Bob won"), "Confirm")
    await bring(server, await download(server, "ladder archive"), ladder="copy")
    copy = await server.standings(ladder="copy")
    assert (copy["Alice"].decay, copy["Carol"].decay) == (0, 180)


async def test_a_suspension_stops_a_game_from_starting_or_being_reported(server):
    waiting = await server.run(server.carol, "challenge", player=server.bob)
    card = await duel(server)
    await server.run(server.mod, "player suspend", player=server.bob, days=3, reason="x")
    assert "Bob is suspended" in words(await server.press(server.alice, card, "Alice won"))
    await server.press(server.mod, card, "Call off")
    assert "Bob is suspended" in words(await server.press(server.bob, waiting, "Accept"))
