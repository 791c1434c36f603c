import re

import discord

from bot.services.rankings import daily
from tests.server import words


def decay_of(name, post):
    lost = re.search(rf"` {name}(?: 💤(\d+))?\n", words(post))[1]
    return int(lost or 0)


async def test_the_decay_example_of_the_rules_through_the_scheduler(server):
    alice, bob = server.alice, server.bob
    await server.play(alice, bob, times=10)
    await server.days_pass()
    closes = []
    for results in ([], [], [], ["loss"], [], [], ["win", "win"], ["win", "win"]):
        for result in results:
            await server.play(alice, bob, result)
        # Others play on, so that every day's board is new and gets posted.
        await server.play(server.carol, server.member(f"New{len(closes)}"))
        await server.days_pass()
        closes.append(decay_of("Alice", server.posts()[-1]))
    assert closes == [0, 70, 130, 130, 130, 180, 70, 0]
    assert len(server.posts()) == 9


async def test_the_board_is_posted_once_at_the_ladders_midnight(server):
    await server.set(timezone="Tokyo")
    await server.play(server.alice, server.bob)
    await server.report(server.carol, server.dave)
    server.clock.set("2026-02-02T14:59:59Z")
    await server.tick()
    assert server.posts() == []
    server.clock.set("2026-02-02T15:00Z")
    await server.tick()
    await server.tick()
    await server.restart()
    (post,) = server.posts()
    assert "at the end of Mon 2 Feb 2026" in words(post)
    assert "1 result still waits" in words(post)
    assert post.attachments


async def test_what_only_the_post_says_stays_off_the_leaderboard(server):
    await server.play(server.alice, server.bob)
    await server.days_pass()
    await server.play(server.alice, server.bob)
    await server.report(server.carol, server.dave)
    await server.days_pass()
    # The same tick posts a reminder of that report, before the board or after it.
    (_, board) = [post for post in server.posts() if "Leaderboard" in words(post)]
    assert "still waits" in words(board)
    assert "still waits" not in words(await server.run(server.alice, "leaderboard"))


async def test_a_chosen_time_and_channel(server):
    board = server.guild.create_text_channel("board")
    await server.set(post_time="6:30pm", board_channel=board.mention)
    await server.play(server.alice, server.bob)
    for when, posts in (("2026-02-02T19:00Z", 0), ("2026-02-03T18:29Z", 0), ("2026-02-03T18:30Z", 1)):
        server.clock.set(when)
        await server.tick()
        assert (len(server.posts(board)), server.posts()) == (posts, [])
    await server.set(post_time="20:00")
    server.clock.set("2026-02-03T20:00Z")
    await server.tick()
    assert len(server.posts(board)) == 1


async def test_an_hour_that_comes_twice_posts_once(server):
    server.clock.set("2026-10-31T15:00Z")
    await server.set(timezone="America/New_York", post_time="01:30")
    await server.play(server.alice, server.bob)
    for when in ("2026-11-01T05:30Z", "2026-11-01T06:30Z"):
        server.clock.set(when)
        await server.tick()
        assert len(server.posts()) == 1


async def test_after_downtime_only_the_newest_day_is_posted_at_start_up(server):
    await server.set(divisions="off")
    await server.play(server.alice, server.bob)
    server.clock.now += 5 * 86_400
    await server.restart()
    (post,) = server.posts()
    assert "Fri 6 Feb 2026" in words(post)
    assert decay_of("Alice", post) == 180


async def test_an_unchanged_board_is_not_posted(server):
    await server.play(server.alice, server.bob)
    for _ in range(3):
        await server.days_pass()
    assert len(server.posts()) == 1


async def test_a_clock_that_jumps_posts_nothing_twice_and_recovers(server):
    await server.set(divisions="off", seasons="off")
    await server.play(server.alice, server.bob)
    for days in (3, -2, 1, 1):
        await server.days_pass(days)
    assert len(server.posts()) == 1
    for days in (400, -400, 1):
        await server.days_pass(days)
    assert "Thu 5 Feb 2026" in words(server.posts()[-1])


async def test_one_ladders_failure_delays_no_other_and_is_made_good(server):
    other = server.guild.create_text_channel("go")
    await server.play(server.alice, server.bob)
    await server.run(server.boss, "ladder create", other, name="go")
    await server.play(server.alice, server.bob, ladder="go")
    server.env.inject_error("POST", f"/channels/{server.channel.id}/messages", status=503)
    await server.days_pass()
    assert (len(server.posts()), len(server.posts(other))) == (0, 1)
    await server.tick()
    assert (len(server.posts()), len(server.posts(other))) == (1, 1)


async def test_a_crash_between_posting_and_recording_posts_nothing_twice(server, monkeypatch):
    async def crash(*_):
        raise RuntimeError

    await server.play(server.alice, server.bob)
    with monkeypatch.context() as patch:
        patch.setattr(daily, "finish", crash)
        server.expected_errors = 1
        await server.days_pass()
    server.clock.now += 3600
    await server.restart()
    assert len(server.posts()) == 1


async def test_a_channel_without_permission_is_not_even_tried(server):
    closed = {server.guild.me: discord.PermissionOverwrite(embed_links=False)}
    server.channel = server.guild.create_text_channel("closed", overwrites=closed)
    await server.play(server.alice, server.bob)
    await server.days_pass()
    assert not [
        each for each in server.env.http_requests if each.path.endswith(f"{server.channel.id}/messages")
    ]


async def test_skipping_quiet_days_is_suggested_once(server):
    await server.set(divisions="off")
    await server.play(server.alice, server.bob)
    await server.days_pass(10)
    await server.play(server.alice, server.bob, "draw")
    await server.days_pass()
    assert ["decay_skips_quiet_days" in words(post) for post in server.posts()] == [True, False]


async def test_a_day_is_not_posted_again_when_its_board_and_the_hour_change(server):
    await server.play(server.alice, server.bob)
    await server.days_pass()
    await server.play(server.carol, server.dave, played="2026-02-02")
    await server.set(post_time="18:00")
    await server.days_pass(0.5)
    assert len(server.posts()) == 1
