"""Where queues, games, teams and puzzles meet one another and the rest of a ladder."""

import pytest

from bot.ladder import matchmaking
from tests.cogs.queueing import checks, join, matched, now_showing, pinged, status
from tests.cogs.test_exporting import download
from tests.cogs.test_game import decay, duel, fill
from tests.cogs.test_importing import bring, offer
from tests.cogs.test_puzzle import begin, say
from tests.server import labels, words


def mentions(*members):
    return " ".join(f"<@{member.id}>" for member in members)


async def team_game(server, starter, *members):
    card = (await server.run(starter, "teams", players=mentions(*members))).response
    await server.press(starter, card, "Start the match")
    assert "In progress" in words(card)
    return card


@pytest.fixture
async def masters(server):
    await server.set(divisions="off", game_hours=240, game_hold_days=4)
    await server.play(server.alice, server.bob)
    await server.days_pass(1)


async def test_two_who_are_left_alone_after_a_crowd_are_paired_at_once(server, monkeypatch):
    monkeypatch.setattr(matchmaking, "CROWD", 0)
    await server.play(server.alice, server.bob, times=2)
    others = await duel(server, server.carol, server.dave)
    await join(server, server.alice, server.bob)
    assert checks(server) == []
    await server.press(server.carol, others, "Draw")
    await server.tick()
    assert [pinged(check) for check in checks(server)] == [{server.alice.id, server.bob.id}]


async def test_a_cancelled_report_puts_nobody_in_a_second_game(server):
    first = await duel(server)
    report = await server.press(server.alice, first, "Alice won")
    await duel(server, server.bob, server.carol)
    await server.press(server.alice, report, "Cancel")
    assert ("use `/report`" in words(first), labels(first)) == (True, [])
    assert "Bob v Carol" in words(await server.run(server.bob, "playing"))
    assert "no game in progress" in await server.refused(server.alice, "playing")


@pytest.mark.usefixtures("masters")
@pytest.mark.parametrize("how", ["add", "restore"])
async def test_a_moderators_result_ends_the_game_and_keeps_its_hold(server, how):
    card = await duel(server)
    await server.days_pass(3)
    if how == "add":
        await server.correct("match add", standings=f"{mentions(server.bob)} > {mentions(server.alice)}")
    else:
        await server.press(server.bob, await server.press(server.bob, card, "Bob won"), "Cancel")
        await server.correct("match restore", match=2)
    assert ("Reported as match #2" in words(card), labels(card)) == (True, [])
    assert await decay(server) == 0
    await server.assert_consistent()


@pytest.mark.usefixtures("masters")
@pytest.mark.parametrize(("starter", "lost"), [("alice", 70 + 60), ("mod", 0)])
async def test_a_game_that_one_player_started_alone_is_no_shelter_from_decay(server, starter, lost):
    await team_game(server, getattr(server, starter), server.alice, server.carol)
    await server.days_pass(3)
    assert await decay(server) == lost


async def test_nobody_is_kept_in_a_game_that_they_never_agreed_to(server):
    card = await team_game(server, server.alice, server.alice, server.bob)
    await server.press(server.bob, card, "Call off")
    assert "Called off" in words(card)
    await matched(server, server.bob, server.carol)


@pytest.mark.usefixtures("masters")
async def test_a_game_left_behind_by_an_archive_holds_off_only_the_days_that_had_closed(server):
    await duel(server)
    await server.days_pass(2)
    await bring(server, await download(server, "ladder archive"), ladder="copy")
    assert "Game in progress" not in words(await server.run(server.alice, "rank", ladder="copy"))
    await server.days_pass(2)
    assert (await decay(server), (await server.standings(ladder="copy"))["Alice"].decay) == (0, 70)
    await server.assert_consistent()


async def test_no_archive_shows_the_answer_of_a_round_in_play(server):
    await server.play(server.alice, server.bob)
    game = await begin(server)
    assert "show its answers" in await server.refused(server.boss, "ladder archive", ladder="puzzles")
    assert await download(server, "ladder archive", ladder="main")
    for _ in range(3):
        await say(server, server.alice, game)
    assert await download(server, "ladder archive", ladder="puzzles")


async def test_the_puzzle_ladder_takes_a_correction_but_no_import(server):
    await begin(server)
    assert "rates only" in words(await offer(server, "winner,loser\nAnn,Ben", ladder="puzzles"))
    await server.correct("match add", standings="@Bob > @Alice", ladder="puzzles")
    assert list(await server.standings(ladder="puzzles")) == ["Bob", "Alice"]


async def test_old_buttons_bring_no_reports_to_a_ladder_that_has_turned_to_puzzles(server):
    panel = await server.run(server.mod, "queue panel")
    card, check = await duel(server), await matched(server, server.carol, server.dave)
    await server.set(puzzles="standard")
    assert "rates only" in words(await server.press(server.alice, card, "Alice won"))
    assert "rates only" in words(await server.press(server.mod, panel, "Join"))
    await server.tick()
    assert "Called off" in words(now_showing(server, check))
    assert "Nobody is waiting" in await status(server, server.carol)


async def test_an_erased_players_invitation_is_no_free_win(server):
    invitation = await server.run(server.alice, "puzzle play", opponent=server.bob)
    asked = await server.run(server.alice, "me forget")
    await server.press(server.alice, asked, labels(asked)[0])
    assert "has left" in words(await server.press(server.bob, invitation, "Accept"))


@pytest.mark.parametrize("system", ["bayes", "glicko2", "elo", "zone"])
async def test_a_game_of_two_accounts_that_were_merged_can_still_be_shown_and_called_off(server, system):
    await server.set(system=system)
    await duel(server)
    await server.correct("player merge", player=server.bob, into=server.alice)
    card = await server.run(server.alice, "playing")
    assert "merged into one" in words(await server.press(server.alice, card, "Draw"))
    await server.press(server.alice, card, "Call off")
    assert "Called off" in words(card)


@pytest.mark.parametrize("shape", ["12v12", "ffa 24"])
async def test_the_largest_games_of_the_longest_names_fit_discord(server, shape):
    await server.set(format=shape)
    members = [server.member(f"{'_' * 30}{number:02}") for number in range(24)]
    check = await matched(server, *members)
    await server.together(*[(member, check, "Ready") for member in members])
    assert words(now_showing(server, check)).count("\\_" * 30) == 24
    if shape == "12v12":
        report = await server.press(members[0], check, "Team 2 won")
    else:
        order = "\n".join(f"@{'_' * 30}{number:02}" for number in range(24))
        report = await fill(server, members[0], check, "Enter the order", order=order)
    await server.press(server.mod, report, "Confirm")
    assert len(await server.standings()) == 24


async def test_the_first_card_no_longer_names_a_player_who_was_replaced(server):
    card = await duel(server)
    await server.run(server.mod, "match substitute", leaving="Bob", joining=server.carol)
    assert "Carol won" in labels(card)


async def test_an_older_card_leads_to_the_newest(server):
    card = await duel(server)
    newer = await server.run(server.alice, "playing")
    assert words(card).endswith(f"/{newer.response.id}).")
    assert "Bob won" in labels(await server.press(server.alice, card, "Show the game"))
