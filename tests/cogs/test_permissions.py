"""Every command and button, as the wrong person and from the wrong server."""

import inspect
import sqlite3
from contextlib import closing

import discord
import pytest

from cogs.kit import buttons
from cogs.kit.screens import Screen
from tests.docs.reference import slash_commands
from tests.server import words

# A new command or button has to be put in one of these, or else is taken to be for moderators.
FOR_ANYONE = {
    "report",
    "report-group",
    "playing",
    "challenge",
    "teams",
    "rank",
    "leaderboard",
    "season",
    "history",
    "versus",
    "explain",
    "help",
    "player link",
    "queue join",
    "queue leave",
    "queue status",
    "puzzle play",
    "puzzle draw",
    "puzzle stats",
}
GROUPS_FOR_ANYONE = {"me"}
GROUPS_FOR_MANAGERS = {"ladder"}
BUTTONS_FOR_ANYONE = {"board", "board-me", "card", "explain", "history", "seasons", "season-report"}
BUTTONS_FOR_ANYONE |= {"help", "queue-join", "queue-status"}

VALUES = {"setting": "decay", "value": "off", "standings": "Alice, Bob", "guest": "Alice"}


def contents(server):
    """The first server's share of every table."""
    with closing(sqlite3.connect(server.path)) as connection:
        tables = [
            name
            for (name,) in connection.execute(
                "SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE TABLE%ladder_id%'"
            )
        ]
        rows = {
            table: connection.execute(f"SELECT * FROM {table} WHERE ladder_id = 1").fetchall()
            for table in tables
        }
        return rows | {"ladders": connection.execute("SELECT * FROM ladders WHERE id = 1").fetchall()}


def options_for(command, member):
    def value(option):
        if option.choices:
            return option.choices[0].value
        kind = option.type.name
        plain = {
            "user": member,
            "attachment": ("results.csv", b"winner,loser\nA,B"),
            "boolean": True,
            "integer": int(option.min_value or 1),
            "number": option.min_value or 1,
        }
        return VALUES.get(option.name, "Alice") if kind == "string" else plain[kind]

    return {option.display_name: value(option) for option in command.parameters if option.required}


@pytest.fixture
async def ladder(server):
    await server.play(server.alice, server.bob)
    await server.report(server.alice, server.bob, "loss")
    await server.run(server.mod, "match void", match=1, reason="x")
    await server.run(server.boss, "ladder set", setting="decay", value="off")


@pytest.mark.usefixtures("ladder")
async def test_restricted_commands_refuse_the_wrong_person(server):
    role = server.guild.create_role("Referees")
    referee = server.member("Referee", roles=[role])
    await server.set(moderator_role="Referees")
    before = contents(server)
    for command in slash_commands():
        name = command.qualified_name
        if name not in FOR_ANYONE and name.split()[0] not in GROUPS_FOR_ANYONE:
            for member in (
                (server.alice, referee) if name.split()[0] in GROUPS_FOR_MANAGERS else (server.alice,)
            ):
                refusal = await server.refused(member, name, **options_for(command, server.bob))
                assert "moderators" in refusal or "Manage Server" in refusal, name
    assert "moderators" in await server.refused(server.alice, "player link", guest="x", member=server.bob)
    assert contents(server) == before


@pytest.mark.usefixtures("ladder")
async def test_no_command_reaches_another_servers_ladder(server):
    channel, eve = server.elsewhere()
    await server.run(eve, "ladder create", channel, name="main")
    other, before = channel.guild.add_member(server.env.create_user("Mallory")), contents(server)
    for command in slash_commands():
        reply = await server.run(eve, command.qualified_name, channel, **options_for(command, other))
        assert reply.modal or "Bob" not in words(reply), command.qualified_name
    assert contents(server) == before


async def press_every_button(server, member, channel, skip=()):
    """Presses each kind of button with the first server's ids, as if its message had been copied."""
    answers = {}
    for name, handler in buttons._HANDLERS.items():
        if name in skip:
            continue
        for second in (1, 2):
            arguments = ["1", *[str(second)] * (len(inspect.signature(handler).parameters) - 2)]
            button = discord.ui.Button(label="Press", custom_id=":".join(["ts", name, *arguments]))
            sent = await server.client.get_channel(channel.id).send(
                **Screen(content="Copied", buttons=[button]).for_sending()
            )
            answer = (await server.press(member, sent, "Press")).response
            assert answer.ephemeral, name
            assert not answer.embeds, name
            answers[name, second] = words(answer)
    return answers


@pytest.mark.usefixtures("ladder")
async def test_no_button_works_from_another_server(server):
    channel, eve = server.elsewhere()
    before = contents(server)
    for pressed, answer in (await press_every_button(server, eve, channel)).items():
        assert "not on this server" in answer or "someone else's" in answer, pressed
    assert contents(server) == before


@pytest.mark.usefixtures("ladder")
async def test_restricted_buttons_refuse_a_bystander(server):
    before = contents(server)
    assert await press_every_button(server, server.dave, server.channel, skip=BUTTONS_FOR_ANYONE)
    assert contents(server) == before
