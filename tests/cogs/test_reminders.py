from tests.server import words


def reminders(server):
    return [post for post in server.posts() if "Still waiting" in words(post)]


async def test_a_waiting_report_reminds_a_moderator_once_and_is_never_dropped(server):
    await server.play(server.carol, server.dave)
    await server.report(server.alice, server.bob)
    await server.days_pass(0.9)
    assert reminders(server) == []
    await server.days_pass(0.1)
    await server.restart()
    await server.days_pass(60)
    (reminder,) = reminders(server)
    assert reminder.content == server.mod.mention
    assert "Alice beat Bob" in words(reminder)
    assert "1 report waits" in words(await server.run(server.mod, "match pending"))


async def test_under_the_opponent_policy_the_opponent_is_reminded_and_after_a_dispute_the_moderators(server):
    await server.set(confirmation="opponent", moderator_role="Managers")
    card = await server.report(server.alice, server.bob)
    await server.days_pass()
    await server.bob.submit_modal(await server.press(server.bob, card, "Dispute"), {"reason": "No"})
    await server.days_pass()
    assert [each.content for each in reminders(server)] == [server.bob.mention, server.managers.mention]


async def test_only_undisputed_reports_are_confirmed_by_time(server):
    await server.set(auto_confirm_hours=12)
    quiet, disputed = (
        await server.report(server.alice, server.bob),
        await server.report(server.carol, server.dave),
    )
    assert quiet.content == server.bob.mention
    await server.dave.submit_modal(await server.press(server.dave, disputed, "Dispute"), {"reason": "No"})
    await server.days_pass(0.49)
    assert await server.standings() == {}
    await server.days_pass(0.01)
    assert list(await server.standings()) == ["Alice", "Bob"]
    assert "✅ Confirmed." in words(quiet)
    assert "Topseed confirmed #1" in words(await server.run(server.mod, "audit"))
