import re

from bot.files.results import Person
from bot.services import ladders, roster
from tests.server import labels, words


def rows(message):
    """The rank, move and name of each row."""
    return re.findall(r"` *(\d+) (\S+) +\d+.` (\w+)", words(message))


async def crowd(server, size):
    players = [server.member(f"P{index:02}") for index in range(1, size + 1)]
    await server.play_group(players[0], ", ".join(player.mention for player in players))
    return players


async def test_before_the_first_daily_board_the_live_one_is_shown(server):
    await server.play(server.alice, server.bob)
    reply = await server.run(server.carol, "leaderboard")
    assert "no daily board yet" in words(reply)
    assert rows(reply) == [("1", "new", "Alice"), ("2", "new", "Bob")]


async def test_the_daily_board_holds_until_the_next_close_and_shows_moves(server):
    await server.play(server.alice, server.bob)
    await server.days_pass()
    await server.play(server.bob, server.alice, times=3)
    await server.play(server.alice, server.carol, "draw")
    assert rows(await server.run(server.bob, "leaderboard")) == [("1", "new", "Alice"), ("2", "new", "Bob")]
    live = rows(await server.run(server.bob, "leaderboard", live=True))
    assert {name: move[0] for _, move, name in live} == {"Bob": "▲", "Alice": "▼", "Carol": "n"}

    await server.days_pass()
    assert rows(await server.run(server.bob, "leaderboard")) == live
    assert {line.name: line.ranks for line in server.studio.charts[-1].lines}["Bob"] == (2, 1)
    past = await server.run(server.bob, "leaderboard", date="2 Feb")
    assert "at the end of Mon 2 Feb 2026" in words(past)
    assert [name for *_, name in rows(past)] == ["Alice", "Bob"]
    assert "future" in await server.refused(server.bob, "leaderboard", date="2026-03-01")


async def test_a_late_confirmation_changes_past_boards(server):
    await server.play(server.alice, server.bob)
    late = await server.report(server.carol, server.dave)
    await server.days_pass()
    assert len(rows(await server.run(server.bob, "leaderboard"))) == 2
    await server.press(server.mod, late, "Confirm")
    assert len(rows(await server.run(server.bob, "leaderboard"))) == 4


async def test_masters_come_first_and_the_rest_fill_ten_rows(server):
    players = await crowd(server, 12)
    await server.play(server.alice, server.bob, times=10)
    reply = await server.run(players[-1], "leaderboard")
    assert len(rows(reply)) == 10
    assert re.search(r"Alice\n-# ── not yet Masters ──\n", words(reply))
    assert [name for *_, name in rows(await server.run(server.bob, "leaderboard", division="Silver"))] == [
        "Bob"
    ]

    await server.press(players[-1], reply, "Find me")
    assert "P12 ◀" in words(reply)


async def test_paging_someone_elses_board_is_private(server):
    await server.set(divisions="off")
    await crowd(server, 12)
    reply = await server.run(server.alice, "leaderboard")
    own_copy = await server.press(server.bob, reply, "▶")
    assert own_copy.response.ephemeral
    assert (len(rows(reply)), len(rows(own_copy))) == (10, 2)
    await server.press(server.alice, reply, "▶")
    assert "Page 2 of 2" in words(reply)
    await server.press(server.alice, reply, "◀")
    assert reply.response.attachments
    assert "no games" in words(await server.press(server.bob, reply, "Find me"))


async def test_after_a_reset_the_last_final_board_stands_in(server):
    await server.play(server.alice, server.bob)
    server.clock.set("2026-08-10T10:00Z")
    reply = await server.run(server.bob, "leaderboard")
    assert "Season Jan–Mar 2026 · final standings" in words(reply)
    assert "Nobody has played in the new season" in words(reply)
    assert "Year 2026" in words(await server.run(server.bob, "leaderboard", scope="year"))


async def test_an_empty_ladder_says_what_to_do(server):
    await server.set(seasons="off")
    reply = await server.run(server.bob, "leaderboard")
    assert "No confirmed games yet" in words(reply)
    assert labels(reply) == []
    assert "no seasons" in await server.refused(server.bob, "leaderboard", scope="season")


async def test_a_new_name_shows_on_a_board_that_was_shown_before(server):
    await server.play(server.carol, server.bob)
    await server.days_pass()
    await server.play(server.alice, server.bob)
    await server.days_pass()
    assert "Alice" in words(await server.run(server.bob, "leaderboard"))
    async with server.app.db.write() as tx:
        (ladder,) = await ladders.of_guild(server.app, tx, server.guild.id)
        await roster.enrol(server.app, tx, ladder, Person("Alicia", server.alice.id))
    assert "Alicia" in words(await server.run(server.bob, "leaderboard"))


async def test_the_chart_begins_on_the_day_of_the_first_game(server):
    await server.play(server.alice, server.bob)
    await server.run(server.bob, "leaderboard", live=True)
    assert [line.ranks for line in server.studio.charts[-1].lines] == [(1,), (2,)]
