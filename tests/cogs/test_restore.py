"""`topseed backup` and `topseed restore` under a server whose members carry on."""

import asyncio
from datetime import datetime
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from bot.cli import safekeeping
from bot.daily_backups import DailyBackups
from db import erasure_list
from db.backups import DAY
from tests.cogs.test_importing import DATED, bring, undo
from tests.cogs.test_me import forget, on_disk
from tests.db.damage import query, spoil
from tests.server import labels, words

REFUSED = "restored from a backup"


@pytest.fixture(autouse=True)
def _in_the_bots_folder(server, monkeypatch):
    monkeypatch.chdir(server.path.parent)


async def back_up(server, name="good.db"):
    safekeeping.backup(None, file := server.path.parent / "usb" / name)
    await server.env.advance_time(5)
    return file


async def restore(server, file, damage=None, ahead=0):
    await server.client.release()
    if damage == "deleted":
        server.path.unlink()
    elif damage:
        spoil(server.path, damage)
    now = datetime.fromisoformat(server.env.backend.now_iso()).timestamp() + ahead
    with patch.object(safekeeping, "time", SimpleNamespace(time=lambda: now)):
        await asyncio.to_thread(safekeeping.restore, None, file)
    await server.env.advance_time(5)
    await server.restart()


def names(server):
    return {name for (name,) in query(server.path, "SELECT name FROM players")}


@pytest.mark.parametrize(("damage", "clock_ahead"), [(None, 0), ("deleted", 0), ("page", 365 * DAY)])
async def test_only_a_card_from_after_the_backup_is_refused(server, damage, clock_ahead):
    before = await server.report(server.alice, server.bob)
    file = await back_up(server)
    lost = await server.report(server.alice, server.carol)
    await restore(server, file, damage, clock_ahead)
    new = await server.report(server.dave, server.bob)
    await server.env.advance_time(5)
    await server.restart()
    assert "#2" in words(lost)
    assert "#2" in words(new)
    for label in ("Confirm", "Dispute"):
        assert REFUSED in words(await server.press(server.mod, lost, label))
    assert query(server.path, "SELECT DISTINCT status FROM matches") == [("pending",)]
    for card in (before, new):
        await server.press(server.mod, card, "Confirm")
        assert "Confirmed" in words(card)


async def test_an_old_message_that_got_new_buttons_is_refused_after_later_restores_too(server):
    challenge = await server.run(server.alice, "challenge", player=server.bob)
    file = await back_up(server)
    await server.press(server.bob, challenge, "Accept")
    await restore(server, file)
    await server.press(server.dave, await server.run(server.carol, "challenge", player=server.dave), "Accept")
    await restore(server, await back_up(server, "later.db"), "header")
    assert REFUSED in words(await server.press(server.mod, challenge, "Call off"))
    assert query(server.path, "SELECT state FROM games") == [("playing",)]


async def test_a_panel_and_a_game_that_the_backup_knows_go_on_working(server):
    game = await server.run(server.alice, "challenge", player=server.bob)
    await server.press(server.bob, game, "Accept")
    panel = await server.run(server.mod, "queue panel")
    file = await back_up(server)
    await server.press(server.carol, panel, "Join")
    await server.press(server.alice, game, "Alice won")
    await restore(server, file)
    assert "1st in the queue" in words(await server.press(server.dave, panel, "Join"))
    assert "Confirm" in labels(await server.press(server.bob, game, "Bob won"))


async def test_undoing_a_restore_brings_back_its_buttons_but_nobody_who_was_erased_since(server):
    await server.play(server.alice, server.bob)
    file = await back_up(server)
    card = await server.report(server.dave, server.carol)
    await restore(server, file)
    await forget(server, server.alice)
    between = await server.report(server.bob, server.carol)
    await restore(server, server.client.backups.listed()[0].file)
    assert REFUSED in words(await server.press(server.mod, between, "Confirm"))
    await server.press(server.mod, card, "Confirm")
    assert "Confirmed" in words(card)
    assert "Alice" not in names(server)


@pytest.mark.parametrize("label", ["Erase me here", "Erase me on every server"])
async def test_an_erasure_outlasts_the_database_and_goes_as_far_as_it_did(server, label):
    leaver, (channel, eve) = server.member("Zebediah"), server.elsewhere()
    await server.play(leaver, server.bob)
    await server.run(eve, "report", channel, opponent=channel.guild.add_member(leaver.user), result="win")
    file = await back_up(server)
    await forget(server, leaver, label)
    assert str(leaver.id) not in repr(erasure_list.read(server.client.backups))
    await restore(server, file, "deleted")
    assert "Nothing is stored" in await server.refused(leaver, "me export")
    for trace in (b"zebediah", leaver.id.to_bytes(8).lower()):
        assert (trace in on_disk(server)) == (label == "Erase me here")
    assert "Bob" in await server.standings()


async def test_someone_who_came_back_is_erased_only_from_a_backup_with_their_old_record(server):
    await server.play(server.alice, server.bob)
    earlier = await back_up(server)
    await forget(server, server.alice)
    await server.play(server.alice, server.carol)
    await restore(server, await back_up(server, "later.db"))
    assert "Alice" in names(server)
    await restore(server, earlier)
    assert "Alice" not in names(server)
    assert "had an earlier record here" in words(await server.report(server.alice, server.dave))


async def test_accounts_that_were_merged_after_the_backup_are_erased_too(server):
    await server.play(server.alice, server.bob)
    await server.play(server.carol, server.bob)
    await server.run(server.mod, "player add", name="Ally")
    await server.correct("player adjust", reason="Kept as typed", player=server.bob, points=5)
    file = await back_up(server)
    await server.correct("player merge", player=server.carol, into=server.alice)
    link = await server.run(server.mod, "player link", guest="Ally", member=server.alice)
    await server.press(server.mod, link, "Apply")
    await forget(server, server.carol)
    await restore(server, file)
    assert {name for name in names(server) if not name.startswith("Former")} == {"Bob", "Mod"}
    assert "Kept as typed" in words(await server.run(server.mod, "audit"))


async def test_the_list_is_kept_for_as_long_as_a_backup_from_before(server):
    backups, now = server.client.backups, server.app.now()
    await server.play(server.alice, server.bob)
    backups.make("manual", now)
    await forget(server, server.alice)
    kept = []
    # After downtime the old backup is spared for one more day.
    for days in (30, 31):
        await DailyBackups(backups, 14)(None, now + days * DAY)
        kept.append(len(erasure_list.read(backups)))
    assert kept == [1, 0]


async def test_a_backup_folder_that_cannot_be_written_stops_no_erasure(server):
    await server.play(server.alice, server.bob)
    server.client.backups.folder.touch()
    server.expected_errors = 1
    await forget(server, server.alice)
    assert "Alice" not in names(server)


async def test_someone_whom_only_a_backup_still_has_is_erased_from_it(server):
    await bring(server, DATED, players=f"ben={server.bob.mention}")
    file = await back_up(server)
    await undo(server)
    await forget(server, server.bob)
    await restore(server, file)
    assert {"Ann", "Bob"} & names(server) == {"Ann"}
