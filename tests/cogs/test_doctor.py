import discord

from tests.cogs.test_roles import alerts, create, edit, later
from tests.server import words


async def allow(server, channel, **permissions):
    channel = server.client.get_channel(channel.id)
    await channel.set_permissions(channel.guild.me, overwrite=discord.PermissionOverwrite(**permissions))
    await server.env.settle()


async def test_the_doctor_names_each_fault_and_its_cure(server):
    await server.set()
    await create(server, "Gold")
    assert "all is well" in words(await server.run(server.boss, "ladder doctor"))
    review, audit = map(server.guild.create_text_channel, ("review", "audit"))
    referees = server.guild.create_role("Referees")
    await server.set(review_channel="review", audit_channel="audit", moderator_role="Referees")
    await server.client.get_channel(audit.id).delete()
    await allow(server, review, attach_files=False, mention_everyone=False)
    await allow(server, server.channel, read_message_history=False)
    guild = server.client.get_guild(server.guild.id)
    await edit(server, discord.utils.get(guild.roles, name="Gold"), position=99)
    report = words(await server.run(server.boss, "ladder doctor"))
    for expected in (
        "4 things to mend",
        f"I lack Attach Files in {review.mention}",
        "Pick another `audit_channel`",
        "💡 Give me Read Message History",
        "cannot ping",
        "Gold is not below my highest role",
    ):
        assert expected in report
    await guild.get_role(referees.id).delete()
    own = guild.me.top_role
    await edit(server, own, permissions=(own.permissions & ~discord.Permissions(manage_roles=True)).value)
    report = words(await server.run(server.boss, "ladder doctor"))
    assert "their role was deleted" in report
    assert "I lack Manage Roles" in report


async def test_a_failing_post_is_told_once_and_again_after_it_has_worked(server):
    board, review = map(server.guild.create_text_channel, ("board", "review"))
    await server.set(board_channel="board", review_channel="review")
    for times in (1, 2):
        await allow(server, board, embed_links=False)
        await server.play(server.alice, server.bob)
        await server.days_pass()
        await later(server)
        assert ["Embed Links" in alert for alert in alerts(server, review)] == [True] * times
        await allow(server, board)
        await later(server)
        assert len(server.posts(board)) == times
    assert alerts(server) == []


async def test_with_no_channel_the_next_manager_is_told_privately_once(server):
    await server.play(server.alice, server.bob)
    await allow(server, server.channel, embed_links=False)
    await server.days_pass()
    assert not (await server.run(server.alice, "help")).followups
    (told,) = (await server.run(server.boss, "help")).followups
    assert told.ephemeral
    assert "I lack Embed Links" in words(told)
    await later(server)
    assert not (await server.run(server.mod, "help")).followups


async def test_the_doctor_notices_roles_that_nobody_can_earn(server):
    await server.set()
    await create(server, "divisions")
    await server.set(divisions="off")
    assert "all is well" not in words(await server.run(server.boss, "ladder doctor"))
