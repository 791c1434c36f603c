"""Ways in which one person could bend a result or its record, each of which has to fail."""

from tests.server import labels, words


async def points(server, scope=None):
    return {n: r.points for n, r in (await server.standings(scope)).items()}


async def group(server, who, standings, **options):
    server.clock.now += 60
    return (await server.run(who, "report-group", standings=standings, **options)).response


async def test_moderator_cannot_confirm_own_paying_loss_zone(server):
    await server.set(system="zone")
    card = await group(
        server, server.mod, f"{server.bob.mention} 0/45, {server.mod.mention} 45/0", mode="free_for_all"
    )
    await server.press(server.mod, card, "Confirm")
    assert await points(server) == {}


async def test_moderator_cannot_confirm_own_paying_loss_elo(server):
    await server.set(system="elo")
    for preview in (server.alice, server.bob, server.carol):
        await server.correct("player adjust", player=preview, start=2000)
    card = await group(
        server,
        server.mod,
        ", ".join(preview.mention for preview in (server.alice, server.bob, server.mod, server.carol)),
    )
    await server.press(server.mod, card, "Confirm")
    assert (await points(server)).get("Mod", 1600) <= 1600


async def test_moderator_cannot_overrule_a_dispute_of_own_match(server):
    card = await server.report(server.mod, server.bob, "loss", score="9-10")
    form = await server.press(server.bob, card, "Dispute")
    await server.bob.submit_modal(form, {"reason": "It was 0-10"})
    assert "Disputed" in words(card)
    await server.press(server.mod, card, "Confirm")
    assert "Confirmed" not in words(card)


async def test_moderator_cannot_soften_own_pending_loss(server):
    await server.set(system="elo")
    await server.run(server.boss, "ladder events", name="Friendly", value=8)
    await server.report(server.bob, server.mod)
    preview = await server.run(server.mod, "match edit", match=1, event="Friendly", reason="x")
    await server.press(server.mod, preview, "Apply")
    assert await points(server) == {}


async def test_other_kills_are_no_agreement(server):
    await server.set(system="zone", confirmation="opponent", zone_mode="free_for_all")
    await group(server, server.alice, f"{server.alice.mention} 45/0, {server.bob.mention} 0/45")
    await group(server, server.bob, f"{server.alice.mention} 10/9, {server.bob.mention} 9/10")
    assert await points(server) == {}


async def test_other_event_is_no_agreement(server):
    await server.set(system="elo", confirmation="opponent")
    await server.run(server.boss, "ladder events", name="Friendly", value=8)
    await server.report(server.alice, server.bob)
    await server.report(server.bob, server.alice, "loss", event="Friendly")
    assert await points(server) == {}


async def test_forget_leaves_others_reasons_alone(server):
    await server.play(server.alice, server.bob)
    await server.run(
        server.mod, "player suspend", player=server.bob, days=3, reason="He will not stop cheating"
    )
    will = server.member("Will")
    await server.run(will, "me notify")
    await server.press(will, await server.run(will, "me forget"), "Erase me here")
    assert "He will not stop" in words(await server.run(server.mod, "audit"))


async def test_win_over_someone_who_cannot_dispute_is_not_auto_confirmed(server):
    await server.set(auto_confirm_hours=1)
    await server.run(server.mod, "player add", name="Jo")
    await group(server, server.alice, f"{server.alice.mention}, Jo")
    await server.days_pass(0.1)
    assert await points(server) == {}


async def test_suspended_players_reports_are_not_auto_confirmed(server):
    await server.set(auto_confirm_hours=1)
    await server.report(server.alice, server.bob)
    await server.run(server.mod, "player suspend", player=server.alice, days=9, reason="Fake reports")
    await server.days_pass(0.1)
    assert await points(server) == {}


async def test_turning_auto_confirm_on_gives_time_to_dispute(server):
    await server.report(server.alice, server.bob)
    await server.days_pass(3)
    await server.set(auto_confirm_hours=48)
    await server.tick()
    assert await points(server) == {}


async def test_cards_voided_by_a_merge_say_so(server):
    card = await server.play(server.alice, server.bob)
    await server.correct("player merge", player=server.bob, into=server.alice)
    assert "Confirmed" not in words(card)


async def test_rematch_button_after_a_merge(server):
    await server.play(server.alice, server.bob)
    twin = await server.report(server.bob, server.alice, "loss")
    await server.correct("player merge", player=server.alice, into=server.carol)
    card = await server.press(server.bob, twin, "No, this was a rematch")
    if "Confirm" in labels(card):
        await server.press(server.mod, card, "Confirm")
    assert "Alice" not in await points(server)


async def test_edit_of_a_combat_duel_equals_the_right_report(server):
    await server.set(system="zone")
    await server.play(server.alice, server.bob, score="10-4")
    await server.play(server.carol, server.dave, score="10-5")
    await server.correct(
        "match edit", match=1, standings=f"{server.alice.mention} 10, {server.bob.mention} 5"
    )
    preview = await points(server)
    assert preview["Alice"] == preview["Carol"]


async def test_forget_does_not_shed_a_suspension_given_afterwards(server):
    await server.play(server.alice, server.bob)
    await server.press(server.alice, await server.run(server.alice, "me forget"), "Erase me here")
    name = next(n for n in await points(server) if "Former" in n)
    assert "Pick the member" in await server.refused(
        server.mod, "player suspend", name=name, days=9, reason="x"
    )
    await server.run(server.mod, "player suspend", player=server.alice, days=9, reason="x")
    assert "suspended" in words(await server.report(server.alice, server.carol))


async def test_reminder_survives_a_deleted_review_channel(server):
    review = server.guild.create_text_channel("review")
    await server.set(review_channel="review")
    await server.report(server.alice, server.bob)
    await server.client.get_channel(review.id).delete()
    await server.env.settle()
    await server.days_pass(1.1)
    assert any("Still waiting" in words(preview) for preview in server.posts())


async def test_audit_names_who_agreed_to_a_moderators_own_correction(server):
    await server.play(server.bob, server.mod)
    preview = await server.run(server.mod, "match void", match=1, reason="x")
    await server.press(server.bob, preview, "Apply")
    assert "agreed by Bob" in words(await server.run(server.boss, "audit"))


async def test_one_game_told_either_side_of_midnight_is_not_doubled_unseen(server):
    server.clock.set("2026-02-03T00:05Z")
    await server.report(server.alice, server.bob, score="3-1")
    second = await server.report(server.bob, server.alice, "loss", score="1-3", played="yesterday")
    assert "#1" in words(second)


async def test_edit_preview_shows_a_change_of_kills(server):
    await server.set(system="zone")
    await server.play(server.alice, server.bob, score="10-4")
    preview = await server.run(
        server.mod,
        "match edit",
        match=1,
        reason="x",
        standings=f"{server.alice.mention} 10/5, {server.bob.mention} 4/10",
    )
    was, becomes = words(preview).split("Becomes:")
    assert ("Alice 10/4" in was, "Alice 10/5" in becomes) == (True, True)


async def test_guest_names_can_be_reported(server):
    await server.run(server.boss, "ladder create", name="main")
    bad = []
    for name in ("Mary V Smith", "Jean V. Dupont", "Big DQ", "1st Timer", "Agent 47", "Tom and", "R2/D2"):
        if "Added" in words(await server.run(server.mod, "player add", name=name)):
            card = await group(server, server.alice, f"{server.alice.mention}, {name}")
            if "Confirm" not in labels(card):
                bad.append((name, words(card)))
    assert bad == []


async def test_moderator_cannot_dodge_a_loss_with_the_repeat_limit(server):
    await server.set(system="elo", repeat_limit=1)
    await server.run(server.boss, "ladder events", name="Friendly", value=8)
    await server.play(server.bob, server.mod)
    card = await server.report(server.mod, server.bob, "loss", event="Friendly", played="today 01:00")
    if "No, this was a rematch" in labels(card):
        card = await server.press(server.mod, card, "No, this was a rematch")
    await server.press(server.mod, card, "Confirm")
    assert (await points(server))["Mod"] <= 1584


async def test_dispute_form_outlives_a_restart(server):
    card = await server.report(server.alice, server.bob)
    form = await server.press(server.bob, card, "Dispute")
    await server.restart()
    assert (await server.bob.submit_modal(form, {"reason": "No"})).acknowledged
