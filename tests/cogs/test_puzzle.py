import asyncio
import re

import pytest

from bot.files.puzzles import starter_pool
from cogs.puzzle_clock import call_off_shard
from tests.cogs.test_importing import column
from tests.server import labels, words

ANSWERS = {prompt: answer for prompt, answer, _ in starter_pool()}


def solution(game):
    return ANSWERS[re.search(r"## (\w+)", words(game))[1]]


async def begin(server, **options):
    game = (await server.run(server.alice, "puzzle play", opponent=server.bob, **options)).response
    await server.press(server.bob, game, "Accept")
    return game


async def say(server, member, game, typed=None):
    form = await server.press(member, game, "Answer")
    return await member.submit_modal(form, {"answer": typed or f" {solution(game).lower()} "})


async def wait(server, seconds=45):
    server.clock.now += seconds
    await server.tick()


def bring(server, text, **options):
    return server.run(server.boss, "puzzle import", file=("pool.csv", text.encode()), **options)


async def test_a_duel_is_rated_on_the_puzzle_ladder_alone_and_leaks_no_answer(server):
    await server.play(server.bob, server.alice)
    game = await begin(server)
    assert "someone else's" in words(await server.press(server.carol, game, "Answer"))
    assert "already" in await server.refused(server.bob, "puzzle play")
    await say(server, server.bob, game, "wrong")
    assert "one answer" in words(await server.press(server.bob, game, "Answer"))
    for _ in range(3):
        assert solution(game) not in repr(server.env.http_requests)
        await say(server, server.alice, game)
    assert "Confirmed" in words(game)
    assert not labels(game)
    assert (await server.standings(ladder="puzzles"))["Alice"].form[:3] == (1, 0, 0)
    assert (await server.standings())["Alice"].form[:3] == (0, 0, 1)
    assert "You get grades up to 1. You have 1 game" in words(await server.run(server.alice, "puzzle stats"))


async def test_simultaneous_presses_begin_one_game_and_score_one_point(server):
    one, two = [
        await server.run(each, "puzzle play", opponent=server.bob) for each in (server.alice, server.carol)
    ]
    await server.together((server.bob, one, "Accept"), (server.bob, two, "Accept"))
    assert sorted(labels(each)[0] for each in (one, two)) == ["Accept", "Answer"]
    game, rival = (one, server.alice) if "Answer" in labels(one) else (two, server.carol)
    await server.together((server.bob, game, "Pass"), (rival, game, "Pass"))
    assert "Round 2 of" in words(game)
    typed = {"answer": solution(game)}
    forms = {each: await server.press(each, game, "Answer") for each in (server.bob, rival)}
    for each, form in forms.items():
        late = await each.submit_modal(form, typed)
    assert "Round 2 is over" in words(late)
    assert "0–1 Bob" in words(game)


async def test_walking_away_loses_and_a_late_answer_does_not_score(server):
    game = await begin(server)
    form, typed = await server.press(server.bob, game, "Answer"), solution(game)
    server.clock.now += 45
    assert "Round 1 is over" in words(await server.bob.submit_modal(form, {"answer": typed}))
    await say(server, server.alice, game)
    for _ in range(3):
        await wait(server)
    assert (await server.standings(ladder="puzzles"))["Bob"].form[:3] == (0, 0, 1)


async def test_deleting_the_message_dodges_no_loss(server):
    game = await begin(server)
    await say(server, server.alice, game)
    await server.client.get_channel(server.channel.id).get_partial_message(game.id).delete()
    for _ in range(4):
        await wait(server)
    assert "Alice beat Bob 1–0" in words(server.posts()[-1])


async def test_the_repeat_limit_and_suspensions_apply(server):
    await server.run(server.carol, "puzzle play")
    await server.set("puzzles", repeat_limit=1)
    for outcome in ("→", "Unrated: only 1 a day"):
        game = await begin(server)
        for _ in range(3):
            await say(server, server.alice, game)
        assert outcome in game.embeds[0].description
    await server.run(server.mod, "player suspend", player=server.bob, days=3, reason="x")
    assert "suspended" in await server.refused(server.alice, "puzzle play", opponent=server.bob)


async def test_a_timer_ends_the_round_between_ticks(server):
    game = await begin(server)
    await wait(server, 44)
    server.clock.now += 1
    assert "Round 1 of" in words(game)
    async with asyncio.timeout(10):
        while "Round 2 of" not in words(game):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def test_a_game_that_stays_level_is_a_draw(server):
    game = await begin(server)
    for cap in (1, 1, 1, 1, *range(10, 0, -1)):
        assert f"grades up to {cap}\n" in words(game)
        await server.together((server.alice, game, "Pass"), (server.bob, game, "Pass"))
    assert (await server.standings(ladder="puzzles"))["Bob"].form[:3] == (0, 1, 0)


@pytest.mark.parametrize("trouble", ["restart", "stall", "outage"])
async def test_an_interrupted_game_is_unrated(server, trouble):
    game = await begin(server)
    await say(server, server.alice, game)
    if trouble == "outage":
        await call_off_shard(server.client, 0)
    else:
        await (server.restart() if trouble == "restart" else wait(server, 200))
    assert "unrated" in words(game)
    assert not labels(game)
    assert column(server, "SELECT number FROM matches") == []


async def test_an_invitation_survives_a_restart_and_the_bot_is_unrated(server):
    invited = await server.run(server.alice, "puzzle play", opponent=server.bob)
    await server.restart()
    assert "opponent" in words(await server.press(server.alice, invited, "Accept"))
    await server.press(server.bob, invited, "Accept")
    assert "Round 1 of" in words(invited)
    game = await server.run(server.carol, "puzzle play")
    for _ in range(3):
        await say(server, server.carol, game)
    assert "Carol wins" in words(game)
    assert column(server, "SELECT number FROM matches") == []


async def test_grades_come_overnight_and_a_variant_does_not_change_them(server):
    await bring(server, "prompt,answer,grade\nQ,a,1\n" + "".join(f"Q{n},a,9\n" for n in range(13)))
    await server.run(server.boss, "ladder create", name="speed")
    await server.set("speed", puzzles="variant")
    await say(server, server.dave, await server.run(server.dave, "puzzle play", ladder="speed"), "a")
    assert set(column(server, "SELECT solved FROM puzzle_attempts")) == {None}
    for member in map(server.member, "ABCDEFGH"):
        await say(server, member, await server.run(member, "puzzle play", ladder="puzzles"), "a")
    await server.tick()
    await server.days_pass()
    assert column(server, "SELECT prompt FROM puzzles WHERE fitted_grade") == ["Q"]


async def test_a_pool_of_maps_is_imported_whole_drawn_from_and_handed_back(server):
    await server.play(server.alice, server.bob)
    assert "Line 3" in words(await bring(server, "prompt,grade\nDust,1\nNuke,11"))
    assert "nothing to draw" in await server.refused(server.alice, "puzzle draw")
    assert "main now has 3" in words(await bring(server, "Map;Grade\r\nDust;1\r\nMill;\r\nNuke;7"))
    drawn = [words(await server.run(server.alice, "puzzle draw", opponent=server.bob)) for _ in range(2)]
    assert {re.search(r"## (\w+)", each)[1] for each in drawn} == {"Dust", "Mill"}
    assert "updated 1 and removed 2" in words(await bring(server, "prompt\nDust", replace=True))
    removed = await server.run(server.boss, "puzzle remove", everything=True)
    assert b"Dust" in await removed.response.attachments[0].read()


async def test_the_puzzle_ladder_takes_no_reports_and_is_never_the_default(server):
    await begin(server)
    assert "rates only" in await server.refused(
        server.alice, "report", opponent=server.bob, result="win", ladder="puzzles"
    )
    assert "· main ·" in words(await server.play(server.alice, server.bob))
    elsewhere = server.guild.create_text_channel("other")
    assert "Alice" in words(await server.run(server.alice, "leaderboard", elsewhere))


async def test_bare_letters_come_with_what_to_do(server):
    assert "Unscramble the letters." in words(await server.run(server.alice, "puzzle play"))
