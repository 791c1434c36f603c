import random

import discord
import pytest

from cogs import role_sync
from tests.cogs.test_me import forget, on_disk
from tests.server import words


def held(server, member):
    backend = server.env.backend
    ids = backend.get_member(server.guild.id, member.id).role_ids
    return {backend.get_role(server.guild.id, each).name for each in ids} - {"Managers"}


def requests(server):
    return [each for each in server.env.http_requests if "/members/" in each.path and "/roles/" in each.path]


def alerts(server, channel=None):
    return [words(post) for post in server.posts(channel) if "failing" in words(post)]


async def create(server, reward, **options):
    reply = await server.run(server.boss, "ladder roles", reward=reward, action="create", **options)
    assert reply.response.embeds, words(reply)
    return reply


async def edit(server, role, **changes):
    server.env.backend.edit_role(server.guild.id, role.id, changes)
    await server.env.settle()


async def later(server, seconds=600):
    server.clock.now += seconds
    await server.tick()


def named(server, name):
    return discord.utils.get(server.client.get_guild(server.guild.id).roles, name=name)


@pytest.fixture(autouse=True)
async def elo(server):
    await server.set(system="elo")
    await edit(
        server, server.managers, permissions=discord.Permissions(manage_guild=True, manage_roles=True).value
    )


async def test_roles_follow_confirmations_and_corrections_at_once(server):
    alice, bob = server.member("Ann", roles=[server.guild.create_role("Artists")]), server.bob
    await create(server, "divisions")
    await create(server, "first")
    assert named(server, "Master").permissions.value == 0
    assert named(server, "Master") > named(server, "Bronze")
    await server.play(alice, bob, times=2)
    assert (held(server, alice), held(server, bob)) == ({"Artists", "Silver", "Number one"}, {"Bronze"})
    await server.correct("match void", match=2)
    assert held(server, alice) == {"Artists", "Bronze", "Number one"}
    assert "given to 2" in words(await server.run(server.boss, "ladder roles"))
    assert "Boss made “Gold” the role for Gold" in words(await server.run(server.boss, "audit"))
    sent = len(requests(server))
    await server.days_pass()
    assert len(requests(server)) == sent


async def test_bands_follow_decay_after_downtime(server):
    await server.set(divisions="off")
    for rating in (1500, 1616):
        await create(server, "band", rating=rating)
    await server.play(server.alice, server.bob)
    assert (held(server, server.alice), held(server, server.bob)) == ({"Rated 1616+"}, {"Rated 1500+"})
    server.clock.now += 4 * 86_400
    await server.restart()
    # Two steps of decay leave 1486 and 1454.
    assert held(server, server.alice) == held(server, server.bob) == set()


async def test_a_new_season_keeps_divisions_and_crowns_the_champion(server):
    for reward in ("Bronze", "first", "champion"):
        await create(server, reward)
    await server.play(server.alice, server.bob)
    server.clock.set("2026-04-01T00:00Z")
    await server.tick()
    await later(server, 30)
    assert held(server, server.alice) == {"Bronze", "Season champion"}


async def test_a_suspension_takes_roles_until_it_ends(server):
    await create(server, "first")
    await server.play(server.alice, server.bob)
    await server.run(server.mod, "player suspend", player=server.alice, days=1, reason="x")
    assert (held(server, server.alice), held(server, server.bob)) == (set(), {"Number one"})
    await later(server, 86_399)
    await later(server, 1)
    assert (held(server, server.alice), held(server, server.bob)) == ({"Number one"}, set())


async def test_unmapping_takes_back_only_what_was_given(server):
    role = server.guild.create_role("Top")
    honorary = server.member("Honorary", roles=[role])
    await server.play(server.alice, server.bob)
    await server.run(server.boss, "ladder roles", reward="first", role=role)
    assert held(server, server.alice) == {"Top"}
    await server.run(server.boss, "ladder roles", reward="first", action="unmap")
    assert (held(server, server.alice), held(server, honorary)) == (set(), {"Top"})
    assert "None yet" in words(await server.run(server.boss, "ladder roles"))


async def test_unsafe_roles_and_muddled_options_are_refused(server):
    make = server.guild.create_role
    taken, local = make("Taken"), make("Local")
    server.guild.create_text_channel(
        "x", overwrites={local: discord.PermissionOverwrite(manage_messages=True)}
    )
    await server.run(server.boss, "ladder create", name="go")
    await server.run(server.boss, "ladder roles", reward="first", role=taken, ladder="go")
    referees = make("Referees")
    await server.set("go", moderator_role="Referees")
    for role, why in (
        (server.guild.default_role, "everyone's"),
        (make("App", managed=True), "managed"),
        (make("Kick", permissions=discord.Permissions(kick_members=True)), "Kick Members"),
        (local, "Manage Messages in"),
        (referees, "moderator_role"),
        (taken, "go gives Taken already"),
        (server.managers, "Manage Server"),
        (make("High", position=99), "my highest"),
    ):
        assert why in await server.refused(server.boss, "ladder roles", reward="Gold", role=role)
    senior = make("Senior")
    junior = server.member(
        "Junior", roles=[make("Juniors", permissions=discord.Permissions(manage_guild=True))]
    )
    assert "your own" in await server.refused(junior, "ladder roles", reward="Gold", role=senior)
    assert "either" in await server.refused(server.boss, "ladder roles", reward="Gold")
    assert "begins" in await server.refused(server.boss, "ladder roles", reward="band", action="create")
    assert "no role" in await server.refused(server.boss, "ladder roles", reward="Gold", action="unmap")
    assert "None yet" in words(await server.run(server.boss, "ladder roles"))


async def test_a_role_that_gains_powers_is_withheld_and_told_once_until_mended(server):
    await create(server, "Bronze")
    role = named(server, "Bronze")
    for times, player in enumerate((server.alice, server.carol), 1):
        sent = len(requests(server))
        await edit(server, role, permissions=discord.Permissions(ban_members=True).value)
        await server.play(player, server.bob)
        await later(server)
        await server.restart()
        assert (len(requests(server)), len(alerts(server))) == (sent, times)
        assert "❌ Bronze has Ban Members" in words(await server.run(server.boss, "ladder doctor"))
        await edit(server, role, permissions=0)
        await later(server)
        assert held(server, player) == {"Bronze"}


async def test_a_role_is_withheld_once_whoever_mapped_it_has_left(server):
    role = server.guild.create_role("Bronze")
    await server.run(server.boss, "ladder roles", reward="Bronze", role=role)
    server.guild.remove_member(server.boss)
    await server.play(server.alice, server.bob)
    await later(server)
    assert requests(server) == []
    assert ["Map it again" in alert for alert in alerts(server)] == [True]
    await server.run(server.mod, "ladder roles", reward="Bronze", role=role)
    assert held(server, server.alice) == {"Bronze"}


async def test_a_member_who_left_is_tried_once_and_served_on_their_return(server):
    await server.play(server.alice, server.bob)
    server.guild.remove_member(server.bob)
    await create(server, "Bronze")
    await server.days_pass()
    assert (len(requests(server)), alerts(server)) == (2, [])
    bob = server.guild.add_member(server.bob.user)
    await server.run(bob, "help")
    assert held(server, bob) == {"Bronze"}
    server.guild.remove_member(bob)
    await later(server)
    await server.run(server.guild.add_member(bob.user), "help")
    assert held(server, bob) == {"Bronze"}


async def test_a_deleted_role_is_told_once_and_can_be_made_again(server):
    await create(server, "Bronze")
    await named(server, "Bronze").delete()
    await server.play(server.alice, server.bob)
    await later(server)
    assert requests(server) == []
    assert ["was deleted" in alert for alert in alerts(server)] == [True]
    await create(server, "Bronze")
    assert held(server, server.bob) == {"Bronze"}


@pytest.mark.parametrize(("status", "code", "told"), [(503, 0, 0), (403, 50013, 1)])
async def test_a_failed_request_is_made_again(server, status, code, told):
    await create(server, "Bronze")
    server.env.inject_error("PUT", "/guilds/*/members/*/roles/*", status=status, code=code)
    await server.play(server.alice, server.bob)
    await later(server, 30)
    assert len(requests(server)) == (1 if told else 3)
    await later(server)
    assert held(server, server.alice) == held(server, server.bob) == {"Bronze"}
    assert len(alerts(server)) == told


async def test_ladders_take_turns_within_the_limit(server, monkeypatch):
    await server.run(server.boss, "ladder create", name="go")
    monkeypatch.setattr(role_sync, "CHANGES_A_TURN", 0)
    for ladder in ("main", "go"):
        await server.play(server.alice, server.bob, ladder=ladder)
        await server.play(server.carol, server.dave, ladder=ladder)
        await create(server, "Bronze", ladder=ladder)
    monkeypatch.setattr(role_sync, "CHANGES_A_TURN", 2)
    monkeypatch.setattr(role_sync, "CHANGES_A_TICK", 2)
    for ticks in range(1, 5):
        await later(server, 30)
        assert len(requests(server)) == 2 * ticks
    roles = [each.path.rpartition("/")[2] for each in requests(server)]
    assert roles[0] == roles[4] != roles[2] == roles[6]


async def test_forgetting_takes_roles_off_and_leaves_no_id(server):
    await create(server, "Bronze")
    await server.play(server.alice, server.bob)
    await forget(server, server.alice)
    assert (held(server, server.alice), held(server, server.bob)) == (set(), {"Bronze"})
    assert server.alice.id.to_bytes(8).lower() not in on_disk(server)


async def test_roles_match_the_board_after_any_history(server):
    chance, people = random.Random(6), [server.alice, server.bob, server.carol]
    await create(server, "divisions")
    await create(server, "first")
    for number in range(1, 13):
        await server.play(*chance.sample(people, 2), chance.choice(["win", "win", "draw"]))
        if number % 4 == 0:
            await server.correct("match void", match=number - chance.randrange(4))
            await server.days_pass()
        board = await server.standings()
        for member, name in zip(people, ("Alice", "Bob", "Carol"), strict=True):
            row = board.get(name)
            assert held(server, member) == (
                {row.division, *["Number one"] * (row.rank == 1)} if row else set()
            )


async def test_a_role_is_withheld_once_it_rises_above_whoever_mapped_it(server):
    role = server.guild.create_role("Bronze")
    await server.run(server.boss, "ladder roles", reward="Bronze", role=role)
    await edit(server, server.managers, position=1)
    await edit(server, role, position=2)
    await server.play(server.alice, server.bob)
    assert requests(server) == []
    assert ["no longer above it" in alert for alert in alerts(server)] == [True]


async def test_a_merge_leaves_the_roles_with_the_main_account(server):
    await create(server, "first")
    await server.play(server.carol, server.bob, times=2)
    await server.play(server.alice, server.dave)
    await server.correct("player merge", player=server.carol, into=server.alice)
    assert (held(server, server.alice), held(server, server.carol)) == ({"Number one"}, set())


async def test_a_guest_keeps_their_place_and_gets_its_role_once_linked(server):
    await create(server, "first")
    await server.run(server.mod, "player add", name="Gus")
    await server.play_group(server.bob, f"Gus, {server.bob.mention}")
    assert requests(server) == []
    reply = await server.run(server.mod, "player link", guest="Gus", member=server.carol)
    await server.press(server.mod, reply, "Apply")
    assert held(server, server.carol) == {"Number one"}


async def test_a_reward_cannot_become_the_moderator_role(server):
    await create(server, "Bronze")
    refusal = await server.refused(server.boss, "ladder set", setting="moderator_role", value="Bronze")
    assert "anyone could earn it" in refusal


async def test_manage_server_alone_cannot_hand_out_a_private_channel(server):
    staff = server.guild.create_role("Staff")
    server.guild.create_text_channel(
        "staff", overwrites={staff: discord.PermissionOverwrite(view_channel=True)}
    )
    await server.run(server.boss, "ladder roles", reward="first", role=staff)
    await edit(server, server.managers, permissions=discord.Permissions(manage_guild=True).value)
    assert "Manage Roles" in await server.refused(server.boss, "ladder roles", reward="first", role=staff)
    await create(server, "Bronze")
    await server.play(server.boss, server.bob)
    assert held(server, server.boss) == {"Bronze"}
    assert ["lacks Manage Roles" in alert for alert in alerts(server)] == [True]


async def test_a_manager_cannot_hand_out_their_own_highest_role_or_one_that_pins(server):
    make = server.guild.create_role
    pins = make("Pins", permissions=discord.Permissions(pin_messages=True))
    assert "Pin Messages" in await server.refused(server.boss, "ladder roles", reward="Gold", role=pins)
    own = make("Veterans")
    await edit(server, own, position=named(server, "Managers").position + 1)
    await edit(server, named(server, "Managers").guild.me.top_role, position=99)
    veteran = server.member("Veteran", roles=[server.managers, own])
    assert "your own" in await server.refused(veteran, "ladder roles", reward="Gold", role=own)
