"""Changing a match's winner, score or one player without typing its standings again."""

import pytest

from tests.server import labels, words


@pytest.fixture
async def report(server):
    """Alice and Bob beat Carol and Dave 13-7."""
    one, two = f"{server.alice.mention} {server.bob.mention}", f"{server.carol.mention} {server.dave.mention}"
    return await server.run(server.alice, "report-group", standings=f"{one} 13, {two} 7")


async def dispute(server, report):
    await server.carol.submit_modal(await server.press(server.carol, report, "Dispute"), {"reason": "No"})


async def copy_for(server, moderator):
    return await server.press(moderator, await server.run(moderator, "match pending"), "#1")


@pytest.mark.parametrize(
    ("options", "result"),
    [
        ({"winner": "Dave"}, "Carol & Dave beat Alice & Bob 13–7"),
        ({"winner": "Dave", "score": "13-11"}, "Carol & Dave beat Alice & Bob 13–11"),
        ({"winner": "Dave", "score": "12-12"}, "Carol & Dave beat Alice & Bob 12–12"),
        ({"score": "13-11"}, "Alice & Bob beat Carol & Dave 13–11"),
        ({"score": "11-13"}, "Carol & Dave beat Alice & Bob 13–11"),
        ({"score": "12-12"}, "Alice & Bob drew with Carol & Dave 12–12"),
    ],
)
async def test_a_winner_or_a_score_is_enough(server, report, options, result):
    await server.correct("match edit", match=1, **options)
    assert words(report).startswith(result)
    assert f"from “Alice & Bob beat Carol & Dave 13–7” to “{result}”" in words(
        await server.run(server.mod, "audit")
    )


async def test_a_substitute_can_be_entered_after_the_report(server, report):
    await server.correct("match edit", match=1, leaving="Bob", joining=server.member("Erin"))
    assert {name: row.form.wins for name, row in (await server.standings()).items()} == {
        "Alice": 1,
        "Erin": 1,
        "Carol": 0,
        "Dave": 0,
    }
    assert "with Erin in place of Bob" in words(await server.run(server.mod, "audit"))


async def test_what_does_not_fit_the_match_is_refused(server, report):
    await server.run(server.mod, "player add", name="Guest")
    for options, advice in [
        ({"winner": "Guest"}, "Guest did not play"),
        ({"winner": "Bob"}, "changes nothing"),
        ({"winner": "Dave", "score": "7-13"}, "winner's score first"),
        ({"score": "lots"}, "like 3-1"),
        ({"winner": "Dave", "standings": "Alice, Bob"}, "either them or"),
        ({"leaving": "Bob"}, "both leaving and joining"),
        ({"leaving": "Bob", "joining": server.dave}, "in that match already"),
    ]:
        assert advice in await server.refused(server.mod, "match edit", match=1, reason="x", **options)
    await server.play_group(server.alice, "Alice, Bob, Carol")
    assert "more than two" in await server.refused(
        server.mod, "match edit", match=2, reason="x", winner="Bob"
    )


async def test_a_disputed_score_is_fixed_in_a_form(server, report):
    assert "Fix the score…" not in labels(await copy_for(server, server.mod))
    await dispute(server, report)
    form = await server.press(server.mod, await copy_for(server, server.mod), "Fix the score…")
    await server.press(server.mod, await server.mod.submit_modal(form, {"score": "13-11"}), "Apply")
    assert words(report).startswith("Alice & Bob beat Carol & Dave 13–11")


async def test_a_moderator_cannot_reverse_their_own_loss_alone(server):
    report = await server.report(server.alice, server.mod)
    await server.mod.submit_modal(await server.press(server.mod, report, "Dispute"), {"reason": "I won"})
    preview = await server.press(server.mod, await copy_for(server, server.mod), "Reverse the result")
    assert "someone else has to apply it" in words(await server.press(server.mod, preview, "Apply"))
    assert await server.standings() == {}
    await server.press(server.boss, preview, "Apply")
    assert (await server.standings())["Mod"].form.wins == 1
