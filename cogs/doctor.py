"""/ladder doctor: every channel, permission and role that a ladder needs, and how to mend each."""

from collections.abc import AsyncIterator

import discord

from bot.ladder.figures import Figures
from bot.ladder.refusal import Refusal
from bot.services import ladders
from bot.services.ladders import Ladder
from bot.services.managing import alerts, roles
from bot.services.managing.roles import Setup
from cogs.kit import groups, role_checks, text
from cogs.kit.alerts import POST_REFUSED
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.options import Short, context, with_ladder
from cogs.kit.posting import channel_trouble
from cogs.kit.screens import Screen

BROKEN, ADVICE, FINE = _MARKS = "❌", "💡", "✅"
Finding = tuple[str, str]

_CHANNELS = {
    "board_channel": "Daily post",
    "review_channel": "Reports to review",
    "audit_channel": "Audit copy",
}


@groups.ladder.command()
@with_ladder
@answered(private=True)
async def doctor(interaction: Interaction, ladder: Short | None = None) -> Screen:
    """Check the channels, permissions and roles that a ladder needs"""
    ladders.require_manager(actor_of(interaction))
    _, found = await context(interaction, ladder)
    await alerts.mark_told(interaction.client.app, found.id)
    return await _examined(interaction, found)


async def tell_untold(interaction: Interaction) -> None:
    """A failure that no channel could take goes privately to the next manager who runs a command."""
    if interaction.command and (
        ladder := await alerts.take_untold(interaction.client.app, actor_of(interaction))
    ):
        screen = await _examined(interaction, ladder)
        screen.content = "The daily post or a role has failed, and I had no channel in which to say so."
        await interaction.followup.send(**screen.for_sending(), ephemeral=True)


async def _examined(interaction: Interaction, ladder: Ladder) -> Screen:
    app, guild = interaction.client.app, interaction.client.get_guild(ladder.guild_id)
    if guild is None:
        raise Refusal("I am not a member of this server. Invite me again, with the link that my host has.")
    setup, _ = await roles.overview(app, actor_of(interaction), ladder.id)
    found = [each async for each in _channels(guild, ladder)]
    if ladder.settings.board_channel and POST_REFUSED.cause in await alerts.standing(app, ladder.id, "post"):
        found.append((BROKEN, POST_REFUSED.words))
    found.append(_moderators(guild, ladder))
    found += [each async for each in _roles(guild, setup, await alerts.standing(app, ladder.id, "roles"))]
    found = sorted(dict.fromkeys(found), key=lambda each: _MARKS.index(each[0]))
    broken = sum(mark == BROKEN for mark, _ in found)
    verdict = f"{text.count(broken, 'thing')} to mend" if broken else "all is well"
    embed = discord.Embed(
        title=f"{text.plain(ladder.name)}: {verdict}",
        description=text.fitted([" ".join(each) for each in found]),
        colour=text.RED if broken else text.GREEN,
    )
    return Screen(embed, private=True)


async def _channels(guild: discord.Guild, ladder: Ladder) -> AsyncIterator[Finding]:
    settings = ladder.settings
    for setting, purpose in _CHANNELS.items():
        if channel_id := getattr(settings, setting):
            trouble = await channel_trouble(guild, channel_id, setting)
            yield BROKEN if trouble else FINE, f"**{purpose}:** {trouble or f'<#{channel_id}>'}"
    if settings.closed:
        yield ADVICE, "The ladder is `closed`, so it takes no reports and posts nothing."
    board = guild.get_channel_or_thread(settings.board_channel or 0)
    if settings.board_channel is None:
        yield ADVICE, "There is no daily post. To have one, pick a `board_channel` with `/ladder set`."
    elif board and not board.permissions_for(guild.me).read_message_history:
        why = "so that after a crash I can see whether the daily post arrived"
        yield ADVICE, f"Give me Read Message History in {board.mention}, {why}."
    if settings.channel and (trouble := await channel_trouble(guild, settings.channel, "channel")):
        yield ADVICE, f"**Home channel**, for reminders and alerts: {trouble}"


def _moderators(guild: discord.Guild, ladder: Ladder) -> Finding:
    if ladder.settings.moderator_role is None:
        return FINE, "**Moderators:** whoever has Manage Server"
    role = guild.get_role(ladder.settings.moderator_role)
    if role is None:
        return (
            BROKEN,
            "**Moderators:** their role was deleted. Pick another `moderator_role` with `/ladder set`.",
        )
    home = guild.get_channel_or_thread(ladder.settings.review_channel or ladder.settings.channel or 0)
    if (
        role.mentionable
        or (home.permissions_for(guild.me) if home else guild.me.guild_permissions).mention_everyone
    ):
        return FINE, f"**Moderators:** {role.mention}"
    how = "In Server Settings → Roles, allow anyone to mention it."
    return BROKEN, f"**Moderators:** reminders cannot ping {role.mention}. {how}"


async def _roles(guild: discord.Guild, setup: Setup, failures: dict[str, bool]) -> AsyncIterator[Finding]:
    if not setup.mapped and not guild.me.guild_permissions.manage_roles:
        yield ADVICE, f"`/ladder roles` would not work: {role_checks.NO_PERMISSION.words}"
    setters = {
        member_id: await role_checks.setter_of(guild, setup, member_id)
        for member_id in {each.setter for each in setup.mapped}
    }
    for each in setup.mapped:
        title, role = each.reward.title(Figures(setup.ladder.settings)), guild.get_role(each.role_id)
        if role is None or each.state == "gone":
            if each.state != "retired":
                yield BROKEN, role_checks.gone(each, title).words
            continue
        fault, refused = role_checks.out_of_reach(role), role_checks.refused(role)
        if each.state == "mapped" and not fault:
            fault = role_checks.too_powerful(role, setup) or role_checks.beyond_setter(
                role, setters[each.setter]
            )
        if fault := fault or (refused if refused.cause in failures else None):
            yield BROKEN, fault.words
        elif each.state == "mapped":
            try:
                roles.require_earnable(setup, each.reward)
            except Refusal as refusal:
                yield BROKEN, f"**{title}:** nobody can earn it. {text.plain(str(refusal))} Or unmap it."
            else:
                yield FINE, f"**{title}:** {role.mention}"
