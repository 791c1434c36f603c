import asyncio

from bot.services.reporting import decisions, reports
from cogs.kit import answering
from tests.server import labels, words


async def dispute(server, member, card, reason="It was 3-2"):
    return await member.submit_modal(await server.press(member, card, "Dispute"), {"reason": reason})


async def test_an_opponents_confirm_is_only_agreement_under_the_moderator_policy(server):
    card = await server.report(server.alice, server.bob)
    assert not card.content
    await server.press(server.bob, card, "Confirm")
    assert "Bob agrees" in words(card)
    assert "waits for a moderator" in words(await server.press(server.alice, card, "Confirm"))
    assert "Only this match's players" in words(await server.press(server.carol, card, "Confirm"))
    assert await server.standings() == {}


async def test_the_opponent_policy_needs_someone_from_each_other_side(server):
    await server.set(confirmation="opponent")
    a, b, c, d = server.alice, server.bob, server.carol, server.dave
    card = await server.run(a, "report-group", standings=f"{a.mention} {b.mention}, {c.mention}, {d.mention}")
    assert card.response.content == f"{c.mention} {d.mention}"
    for member in (a, b, c):
        await server.press(member, card, "Confirm")
        assert await server.standings() == {}
    await server.press(d, card, "Confirm")
    assert len(await server.standings()) == 4


async def test_both_reporting_confirms_under_the_opponent_policy(server):
    await server.set(confirmation="opponent")
    card = await server.report(server.alice, server.bob)
    await server.report(server.bob, server.alice, "loss")
    assert "Confirmed by Bob" in words(card)


async def test_the_moderator_role_may_confirm(server):
    role = server.guild.create_role("Referees")
    referee = server.member("Referee", roles=[role])
    card = await server.report(server.alice, server.bob)
    assert "Only this match's players" in words(await server.press(referee, card, "Confirm"))
    await server.set(moderator_role=role.mention)
    await server.press(referee, card, "Confirm")
    assert "Confirmed by Referee" in words(card)


async def test_a_moderators_own_win_or_draw_needs_someone_else(server):
    for result in ("win", "draw"):
        card = await server.report(server.mod, server.bob, result)
        assert "another moderator" in words(await server.press(server.mod, card, "Confirm"))
    await server.press(server.bob, card, "Confirm")
    await server.press(server.mod, card, "Confirm")
    assert (await server.standings())["Mod"].form[:3] == (0, 1, 0)


async def test_a_moderator_may_confirm_their_own_loss_unless_it_undoes_their_decay(server):
    await server.set(divisions="off")
    await server.play(server.mod, server.bob, "loss")
    await server.days_pass(4)
    card = await server.report(server.mod, server.carol, "loss", played="2 days ago")
    assert "it would undo 130 of Mod's decay" in words(card)
    assert "another moderator" in words(await server.press(server.mod, card, "Confirm"))
    await server.press(server.boss, card, "Confirm")
    assert (await server.standings())["Mod"].decay == 0


async def test_a_disputed_result_waits_for_a_moderator(server):
    await server.set(confirmation="opponent")
    a, b, c = server.alice, server.bob, server.carol
    card = (await server.run(a, "report-group", standings=f"{a.mention}, {b.mention} {c.mention}")).response
    assert "Only this match's players" in words(await server.press(server.dave, card, "Dispute"))
    assert "your own report" in words(await server.press(a, card, "Dispute"))
    await dispute(server, b, card, "We *won*")
    assert r"Disputed by Bob: We \*won\*" in words(card)
    await server.press(c, card, "Confirm")
    assert await server.standings() == {}
    await server.press(server.mod, card, "Confirm")
    assert len(await server.standings()) == 3


async def test_confirming_withdraws_ones_own_dispute(server):
    await server.set(confirmation="opponent")
    card = await server.report(server.alice, server.bob)
    await dispute(server, server.bob, card)
    await server.press(server.bob, card, "Confirm")
    assert "Confirmed" in words(card)


async def test_who_may_cancel(server):
    card = await server.report(server.alice, server.mod)
    assert "Only the reporter" in words(await server.press(server.bob, card, "Cancel"))
    assert "moderator who didn't play" in words(await server.press(server.mod, card, "Cancel"))
    await server.press(server.alice, card, "Cancel")
    assert "Cancelled by Alice" in words(card)
    assert labels(card) == []

    conceded = await server.report(server.bob, server.carol, "loss")
    await server.press(server.carol, conceded, "Confirm")
    assert "Others stand by this result" in words(await server.press(server.bob, conceded, "Cancel"))
    await server.press(server.mod, conceded, "Cancel")
    assert "Cancelled by Mod" in words(conceded)


async def test_a_card_works_after_a_restart(server):
    card = await server.report(server.alice, server.bob)
    await server.restart()
    await server.press(server.mod, card, "Confirm")
    await server.restart()
    assert (await server.standings())["Alice"].form.wins == 1


async def test_it_counts_once_however_many_press_together(server):
    card = await server.report(server.alice, server.bob)
    answers = await server.together(
        (server.bob, card, "Confirm"),
        (server.mod, card, "Confirm"),
        (server.boss, card, "Confirm"),
        (server.alice, card, "Cancel"),
    )
    # Any of the three that decide it can come first.
    verdict, games = ("confirmed", [1, 1]) if "Confirmed by" in words(card) else ("cancelled", [])
    assert sum(f"already {verdict}" in words(answer) for answer in answers) >= 2
    assert f"{verdict.capitalize()} by" in words(card)
    assert [row.form.games for row in (await server.standings()).values()] == games


async def test_the_card_shows_promotion_and_decay_won_back(server):
    assert "Promoted to Silver" in words(await server.play(server.alice, server.bob, times=2))
    assert "Promoted to Master" in words(await server.play(server.alice, server.bob, times=8))
    await server.days_pass(4)
    assert "Won back 60 from decay" in words(await server.play(server.alice, server.bob))


async def test_pending_confirms_the_undisputed_that_were_shown(server):
    first = await server.report(server.alice, server.bob)
    disputed = await server.report(server.carol, server.dave)
    await dispute(server, server.dave, disputed)
    await server.report(server.mod, server.dave)
    assert "moderators" in await server.refused(server.alice, "match pending")
    listing = await server.run(server.mod, "match pending")
    assert "3 reports wait" in words(listing)
    await server.report(server.bob, server.carol)

    await server.press(server.mod, listing, "Confirm 2 undisputed")
    assert "Confirmed 1 match. You played in #3" in words(listing)
    assert "Confirmed by Mod" in words(first)
    assert set(await server.standings()) == {"Alice", "Bob"}

    await server.press(server.mod, await server.press(server.mod, listing, "#2"), "Confirm")
    assert "Confirmed by Mod" in words(disputed)


async def test_pending_is_paged(server):
    for _ in range(11):
        await server.report(server.alice, server.bob)
    listing = await server.run(server.mod, "match pending")
    await server.press(server.mod, listing, "Next page")
    assert labels(listing) == ["Confirm 1 undisputed", "First page", "#11"]


async def test_slow_work_is_deferred_and_its_refusal_stays_private(server, monkeypatch):
    async def slowly(*arguments, report=reports.report):
        await asyncio.sleep(0.02)
        return await report(*arguments)

    monkeypatch.setattr(answering, "PATIENCE", 0.01)
    monkeypatch.setattr(reports, "report", slowly)
    refused = await server.run(server.alice, "report", opponent=server.bob, result="win", score="0-1")
    assert [(message.ephemeral, "doesn't fit" in message.content) for message in refused.followups] == [
        (True, True)
    ]
    assert server.channel.history(viewer=server.bob) == []
    await server.play(server.alice, server.bob)
    assert (await server.standings())["Alice"].form.wins == 1


async def test_a_fault_gets_a_private_answer(server, monkeypatch):
    async def broken(*_):
        await asyncio.sleep(0)
        raise RuntimeError("secret detail")

    card = await server.report(server.alice, server.bob)
    monkeypatch.setattr(decisions, "confirm", broken)
    server.expected_errors = 1
    answer = await server.press(server.mod, card, "Confirm")
    assert answer.response.ephemeral
    assert "went wrong" in words(answer)
    assert "secret" not in words(answer)


async def test_an_overloaded_bot_says_so_and_changes_nothing(server, monkeypatch):
    card = await server.report(server.alice, server.bob)
    with monkeypatch.context() as patch:
        patch.setattr(answering, "MOST_AT_ONCE", 0)
        assert "too much to do" in words(await server.press(server.mod, card, "Confirm"))
    assert await server.standings() == {}
    await server.press(server.mod, card, "Confirm")
    assert len(await server.standings()) == 2
