"""What Discord demands, and the simulator does not."""

import asyncio

import discord
import pytest

from bot.services.reporting import decisions, reports
from cogs.kit import answering
from tests.server import words


def characters(part):
    own = sum(len(str(part.get(key, ""))) for key in ("name", "description", "value"))
    return own + sum(map(characters, part.get("options", []) + part.get("choices", [])))


def slow_down(monkeypatch, service, name):
    work = getattr(service, name)

    async def slowly(*arguments):
        await asyncio.sleep(0.02)
        return await work(*arguments)

    monkeypatch.setattr(answering, "PATIENCE", 0.01)
    monkeypatch.setattr(service, name, slowly)


async def test_each_command_fits_with_its_subcommands_and_is_offered_only_where_the_bot_is(server):
    tree = server.client.tree
    assert 0 < len(tree.get_commands()) <= 100
    for command in (each.to_dict(tree) for each in tree.get_commands()):
        assert characters(command) <= 8000, command["name"]
        assert len(command["options"]) <= 25, command["name"]
        assert (command["contexts"], command["integration_types"]) == ([0], [0])


async def test_a_slow_answer_pings_in_a_new_message_as_an_edit_notifies_nobody(server, monkeypatch):
    await server.set(confirmation="opponent")
    slow_down(monkeypatch, reports, "report")
    await server.report(server.alice, server.bob)
    pinging = [
        request.method
        for request in server.env.http_requests
        if isinstance(request.json, dict) and request.json.get("allowed_mentions", {}).get("users")
    ]
    assert pinging == ["POST"]
    (card,) = [each for each in server.channel.history(viewer=server.bob) if "Alice" in words(each)]
    assert card.content == server.bob.mention
    await server.press(server.bob, card, "Confirm")
    assert (await server.standings())["Alice"].form.wins == 1


async def test_a_slow_form_updates_the_message_that_it_came_from(server, monkeypatch):
    card = await server.report(server.alice, server.bob)
    form = await server.press(server.bob, card, "Dispute")
    slow_down(monkeypatch, decisions, "dispute")
    answer = await server.bob.submit_modal(form, {"reason": "It was 3-2"})
    assert answer.deferred
    assert "It was 3-2" in words(card)
    assert len(server.channel.history(viewer=server.bob)) == 1


@pytest.mark.parametrize("mentionable", [True, False])
async def test_a_reminder_also_pings_a_person_if_the_role_would_notify_nobody(server, mentionable):
    backend, own = server.env.backend, server.client.get_guild(server.guild.id).me.top_role
    allowed = own.permissions & ~discord.Permissions(mention_everyone=True)
    backend.edit_role(server.guild.id, own.id, {"permissions": allowed.value})
    everyone = discord.Permissions(view_channel=True, send_messages=True, use_application_commands=True)
    backend.edit_role(server.guild.id, server.guild.id, {"permissions": everyone.value})
    backend.edit_role(server.guild.id, server.managers.id, {"mentionable": mentionable})
    await server.set(moderator_role="Managers")
    await server.play(server.carol, server.dave)
    await server.report(server.alice, server.bob)
    await server.days_pass()
    (pinged,) = [post.content.split() for post in server.posts() if post.content]
    assert pinged == [server.managers.mention] + ([] if mentionable else [server.mod.mention])


@pytest.mark.parametrize("post", ["board", "reminder"])
async def test_a_post_that_is_tried_again_keeps_its_nonce(server, post):
    await (server.play if post == "board" else server.report)(server.alice, server.bob)
    path = f"/channels/{server.channel.id}/messages"
    server.env.inject_error("POST", path, status=503)
    await server.days_pass()
    await server.tick()
    first, second = (
        each.json for each in server.env.http_requests if (each.method, each.path) == ("POST", path)
    )
    assert first["nonce"] == second["nonce"]
    assert second["enforce_nonce"]
    assert len(server.posts()) == 1
