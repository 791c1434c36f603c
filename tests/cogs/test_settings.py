import re

import pytest

from bot.ladder.settings import FIELDS
from tests.server import labels, words


async def test_each_channel_has_its_ladder(server):
    go, lobby = map(server.guild.create_text_channel, ("go", "lobby"))
    await server.play(server.alice, server.bob)
    await server.run(server.boss, "ladder create", go, name="Go")
    card = await server.run(server.carol, "report", go, opponent=server.dave, result="win")
    await server.press(server.mod, card, "Confirm")
    assert set(await server.standings(ladder="go")) == {"Carol", "Dave"}
    assert set(await server.standings()) == {"Alice", "Bob"}
    assert "Say which ladder" in words(await server.run(server.alice, "leaderboard", lobby))
    assert [choice["name"] for choice in await server.alice.autocomplete(lobby, "rank", "ladder", "g")] == [
        "Go"
    ]
    assert "already has a ladder" in await server.refused(server.boss, "ladder create", name=" GO ")
    assert "no ladder called" in await server.refused(server.alice, "rank", ladder="chess")

    await server.set(ladder="go", channel="ladder")
    assert set(await server.standings()) == {"Carol", "Dave"}


async def test_one_server_sees_nothing_of_another(server):
    channel, eve = server.elsewhere()
    await server.play(server.alice, server.bob)
    assert "no ladder yet" in words(await server.run(eve, "leaderboard", channel, ladder="main"))
    assert "no channel" in await server.refused(
        server.boss, "ladder set", setting="board_channel", value=channel.mention
    )


async def test_a_rule_is_previewed_and_replays_the_history_on_apply(server):
    await server.play(server.alice, server.bob)
    await server.days_pass(3)
    before = await server.standings()
    preview = await server.run(server.boss, "ladder set", setting="divisions", value="off")
    assert (
        f"Alice {before['Alice'].points:.0f} → {before['Alice'].points - 70:.0f} (−70) · #1 · Bronze → Master"
        in words(preview)
    )
    assert await server.standings() == before
    await server.restart()
    await server.press(server.boss, preview, "Apply")
    assert labels(preview) == []
    assert (await server.standings())["Alice"].decay == 70


async def test_past_seasons_keep_their_dates_when_the_rule_changes(server):
    await server.play(server.alice, server.bob)
    server.clock.set("2026-05-10T10:00Z")
    await server.set(seasons="monthly")
    assert "Season Jan–Mar 2026" in words(await server.run(server.bob, "leaderboard", date="2026-03-15"))
    server.clock.set("2026-06-10T10:00Z")
    await server.play(server.alice, server.bob)
    assert "Season Jun 2026" in words(await server.run(server.bob, "leaderboard"))


@pytest.mark.parametrize(
    ("setting", "value", "reason"),
    [
        ("decay_grace", "3", r"Did you mean decay\_grace\_days?"),
        ("decay_grace_days", "0", "a whole number from 1 to 365"),
        ("carry_over", "nan", "a number from 0 to 1"),
        ("seasons", "weekly", "quarterly, monthly, manual or off"),
        ("timezone", "../../etc/passwd", "a time zone such as"),
        ("post_time", "25:00", "a time such as"),
        ("moderator_role", "Nobodies", "no role"),
        ("constants", "1", "no setting called"),
    ],
)
async def test_a_wrong_setting_is_refused_with_what_it_takes(server, setting, value, reason):
    await server.set()
    assert reason in await server.refused(server.boss, "ladder set", setting=setting, value=value)


async def test_every_setting_is_listed_and_takes_its_own_suggestions(server):
    await server.set()
    reply = await server.run(server.boss, "ladder settings")
    listing = words(reply)
    for topic in labels(reply):
        await server.press(server.boss, reply, topic)
        listing += words(reply)
    for name in FIELDS:
        assert (f"`{name}`" in listing) == ("system" not in FIELDS[name].metadata)
        offered = await server.boss.autocomplete(server.channel, "ladder set", "setting", name)
        assert name in [choice["value"] for choice in offered]
        values = await server.boss.autocomplete(server.channel, "ladder set", "value", "", setting=name)
        assert 0 < len(values) <= 25
        await server.set(**{name: values[-1]["value"]})


async def help_page(server, member, label):
    reply = await server.run(member, "help")
    await server.press(member, reply, label)
    return words(reply)


@pytest.mark.parametrize(
    ("command", "options"), [("ladder set", {"setting": "decay", "value": "off"}), ("season", {"extend": 7})]
)
async def test_a_discarded_preview_changes_nothing(server, command, options):
    await server.play(server.alice, server.bob)
    before = words(await server.run(server.alice, "season"))
    preview = await server.run(server.boss, command, **options)
    await server.press(server.boss, preview, "Discard")
    assert (words(preview), labels(preview)) == ("Discarded. Nothing was changed.", [])
    assert words(await server.run(server.alice, "season")) == before
    assert "No new decay" in before


async def test_a_ladder_with_an_unknown_time_zone_is_not_created(server):
    refusal = await server.refused(server.boss, "ladder create", name="go", timezone="Atlantis")
    assert "such as Europe/Berlin" in refusal
    assert "Tokyo time" in words(await server.run(server.boss, "ladder create", name="go", timezone="tokyo"))


async def test_help_tells_this_ladders_rules_and_works_without_one(server):
    assert "How a new ladder works" in await help_page(server, server.alice, "Rules")
    await server.set(decay_grace_days=5, decay_first_step=30)
    shown = await help_page(server, server.alice, "Rules")
    assert "After 5 days without a game, a Master loses 30 points, then more each day, up to 60" in shown


async def test_help_opens_with_the_core_commands_and_offers_each_member_their_own(server):
    reply = await server.run(server.alice, "help")
    assert re.findall(r"/[\w-]+", words(reply)) == ["/report", "/rank", "/leaderboard", "/report-group"]
    assert labels(reply) == ["Rules", "More commands"]
    referee = server.member("Referee", roles=[server.guild.create_role("Referees")])
    await server.set(moderator_role="Referees")
    shown = await help_page(server, referee, "Organising")
    assert "/match edit" in shown
    assert "/ladder" not in shown
    assert "/ladder set" in await help_page(server, server.boss, "Organising")
