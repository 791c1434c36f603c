import re

import pytest

from bot.ladder.systems.table import SYSTEMS
from tests.server import labels, words


async def everything(server, ladder):
    """All that players can see of a ladder."""
    server.studio.charts.clear()
    seen = [
        words(await server.run(player, command, ladder=ladder, **options))
        for player in (server.alice, server.bob, server.carol)
        for command, options in (("rank", {}), ("rank", {"scope": "lifetime"}), ("leaderboard", {}))
    ]
    return [each.replace(ladder, "") for each in seen], [chart.lines for chart in server.studio.charts]


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_corrected_ladder_equals_one_where_the_mistakes_never_happened(server, system, tiny_chunks):
    a, b, c = server.alice, server.bob, server.carol
    for ladder in ("right", "wrong"):
        await server.run(server.boss, "ladder create", name=ladder)
        await server.set(ladder, system=system, divisions="off")
    for reporter, opponent, played in (
        (a, b, "6 days ago"),
        (c, a, "5 days ago"),
        (b, c, "3 days ago"),
        (a, c, "yesterday"),
    ):
        await server.play(reporter, opponent, ladder="right", played=played)
    mistaken = await server.play(b, server.dave, ladder="wrong", played="2 days ago")
    invented = await server.play(b, a, ladder="wrong", played="4 days ago")
    await server.play(b, c, ladder="wrong", played="3 days ago")
    await server.play(a, c, ladder="wrong", played="yesterday")

    await server.correct(
        "match edit", match=1, standings=f"{a.mention}, {b.mention}", played="6 days ago", ladder="wrong"
    )
    await server.correct(
        "match add", standings=f"{c.mention}, {a.mention}", played="5 days ago", ladder="wrong"
    )
    for command, match in (("void", 2), ("void", 3), ("restore", 3)):
        await server.correct(f"match {command}", match=match, ladder="wrong")

    assert await everything(server, "wrong") == await everything(server, "right")
    assert "Alice beat Bob\n✏️ Corrected by Mod: A mistake" in words(mistaken)
    assert "Voided by Mod: A mistake" in words(invented)
    assert any("Carol beat Alice\n✏️ Added by Mod" in words(each) for each in server.channel.history(viewer=a))


async def test_the_preview_shows_who_would_move_and_changes_nothing(server):
    await server.set(system="elo")
    await server.play(server.alice, server.bob)
    await server.play(server.carol, server.dave, "draw")
    before = await server.standings()
    preview = await server.run(
        server.mod,
        "match edit",
        match=1,
        reason="x",
        standings=f"{server.bob.mention} 2, {server.alice.mention} 1",
    )
    assert preview.response.ephemeral
    assert "Alice 1616 → 1584 (−32) · #1 → #4" in words(preview)
    assert "Carol" not in words(preview)
    await server.press(server.mod, preview, "Discard")
    assert await server.standings() == before


async def test_an_event_can_be_corrected_and_a_match_abandoned(server):
    await server.set(system="elo")
    await server.run(server.boss, "ladder events", name="Friendly", value=8)
    await server.play(server.alice, server.bob)
    await server.correct("match edit", match=1, event="friendly")
    assert (await server.standings())["Alice"].points == 1604
    assert "changes nothing" in await server.refused(
        server.mod, "match edit", match=1, reason="x", event="Friendly"
    )
    assert "nothing to restore" in await server.refused(server.mod, "match restore", match=1, reason="x")
    await server.correct("match edit", match=1, abandoned=True)
    assert await server.standings() == {}


async def test_editing_a_disputed_report_is_a_ruling(server):
    card = await server.report(server.alice, server.bob, score="3-0")
    await server.bob.submit_modal(await server.press(server.bob, card, "Dispute"), {"reason": "3-2"})
    await server.correct("match edit", match=1, standings="Alice 3, Bob 2")
    assert "Alice beat Bob 3–2" in words(card)
    assert labels(card) == []


async def test_a_stale_apply_rates_later_matches_on_top(server):
    await server.set(system="elo")
    await server.play(server.alice, server.bob)
    preview = await server.run(server.mod, "match void", match=1, reason="x")
    await server.play(server.alice, server.carol)
    await server.restart()
    await server.press(server.mod, preview, "Apply")
    assert {name: row.points for name, row in (await server.standings()).items()} == {
        "Alice": 1616,
        "Carol": 1584,
    }


async def test_a_stale_apply_is_refused_if_its_match_has_changed(server):
    await server.play(server.alice, server.bob)
    preview = await server.run(server.mod, "match edit", match=1, reason="x", played="yesterday")
    await server.correct("match edit", server.boss, match=1, standings="Bob, Alice")
    assert "has changed since this preview" in words(await server.press(server.mod, preview, "Apply"))
    assert list(await server.standings()) == ["Bob", "Alice"]


async def test_apply_pressed_twice_adds_once(server):
    await server.play(server.alice, server.bob)
    preview = await server.run(server.mod, "match add", reason="x", standings="Alice, Bob")
    await server.together((server.mod, preview, "Apply"), (server.mod, preview, "Apply"))
    assert (await server.standings())["Alice"].form.wins == 2


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("match void", {"match": 1}),
        ("match edit", {"match": 1, "standings": "Mod, Bob"}),
        ("match edit", {"match": 1, "standings": "Bob, Alice"}),
        ("match edit", {"match": 2, "standings": "Mod 9, Alice 0"}),
        ("match add", {"standings": "Mod, Bob"}),
        ("match add", {"standings": "Bob, Mod", "played": "yesterday"}),
        ("player adjust", {"name": "Mod", "points": 50}),
        ("player adjust", {"name": "Mod", "start": 2000}),
        ("player merge", {"name": "Bob", "into_name": "Mod"}),
    ],
)
async def test_a_moderators_own_gain_needs_another_moderator(server, command, options):
    await server.set(divisions="off")
    await server.play(server.bob, server.mod)
    await server.play(server.alice, server.mod, "loss")
    await server.days_pass(4)
    before = await server.standings()
    preview = await server.run(server.mod, command, reason="x", **options)
    assert not preview.response.ephemeral
    assert "your own gain" in words(await server.press(server.mod, preview, "Apply"))
    assert "moderators" in words(await server.press(server.dave, preview, "Apply"))
    assert await server.standings() == before
    await server.press(server.boss, preview, "Apply")
    assert "Applied by Boss" in words(preview)


async def test_the_other_sides_can_agree_in_a_second_moderators_place(server):
    m, a, b, c = (each.mention for each in (server.mod, server.alice, server.bob, server.carol))
    await server.set()
    preview = await server.run(server.mod, "match add", reason="x", standings=f"{m} {a}, {b}, {c}")
    assert "moderators" in words(await server.press(server.alice, preview, "Apply"))
    assert "agreement is noted" in words(await server.press(server.bob, preview, "Apply"))
    await server.press(server.carol, preview, "Apply")
    assert len(await server.standings()) == 4


async def test_a_moderator_may_correct_against_themselves_alone(server):
    await server.play(server.bob, server.mod, "loss")
    await server.correct("match void", match=1)
    await server.correct("player adjust", player=server.mod, points=-10)
    assert await server.standings() == {}


async def test_the_audit_says_who_did_what_and_why_and_is_mirrored(server):
    mirror = server.guild.create_text_channel("audit")
    await server.set(audit_channel="audit")
    await server.play(server.alice, server.bob)
    await server.correct("match edit", server.boss, "*Typo*", match=1, standings="Bob, Alice")
    await server.play(server.carol, server.dave)
    server.env.inject_error("POST", f"/channels/{mirror.id}/messages", status=503)
    for _ in range(3):
        await server.tick()
    (copy,) = server.posts(mirror)
    for shown in (words(await server.run(server.mod, "audit")), words(copy)):
        assert "Boss changed `audit_channel` from none to" in shown
        assert "Mod confirmed #1" in shown
        assert "Boss corrected #1 from Alice beat Bob (2 Feb 2026 10:01) to Bob beat Alice" in shown
        assert r"“\*Typo\*”" in shown
    for options in ({"match": 2}, {"player": server.dave}):
        assert words(await server.run(server.mod, "audit", **options)).count("<t:") == 1


async def test_the_audit_is_paged(server):
    await server.play(server.alice, server.bob, times=9)
    reply = await server.run(server.mod, "audit")
    await server.press(server.mod, reply, "▶")
    assert "confirmed #1:" in words(reply)


async def test_a_players_audit_has_what_they_did_played_in_and_had_done_to_them(server):
    await server.play(server.alice, server.bob, times=9)
    await server.play(server.carol, server.dave)
    await server.run(server.boss, "player suspend", player=server.dave, days=1, reason="Rude")

    async def shown(**options):
        reply = await server.run(server.mod, "audit", **options)
        first = words(reply)
        if "▶" not in labels(reply):
            return first
        await server.press(server.mod, reply, "▶")
        return first + words(reply)

    async def confirmed(**options):
        return [int(number) for number in re.findall(r"confirmed #(\d+)", await shown(**options))]

    assert await confirmed(player=server.mod) == [*range(10, 0, -1)]
    assert await confirmed(player=server.alice) == [*range(9, 0, -1)]
    assert await confirmed(player=server.mod, match=1) == [1]
    assert await confirmed(player=server.dave) == [10]
    assert ["suspended" in await shown(player=each) for each in (server.dave, server.carol)] == [True, False]


async def test_a_preview_leaves_out_games_that_a_clock_set_back_puts_in_the_future(server):
    await server.set(system="elo")
    await server.play(server.alice, server.bob)
    await server.days_pass(2)
    await server.play(server.carol, server.dave)
    server.clock.now -= 86_400
    shown = words(await server.run(server.mod, "match void", match=1, reason="Wrong"))
    assert ("Alice leaves" in shown, "Carol" in shown) == (True, False)
