"""Why a role cannot or must not be given, and how to mend that. All but `setter_of` reads only the cache."""

from typing import NamedTuple

import discord

from bot.services.managing.roles import Mapped, Setup
from cogs.kit import text

MEMBER_GONE, ROLE_GONE, USER_GONE = 10007, 10011, 10013

# Discord does not call these elevated, but nobody should get them by winning games.
_ALSO_POWERS = discord.Permissions(
    mention_everyone=True,
    view_audit_log=True,
    manage_nicknames=True,
    manage_events=True,
    pin_messages=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
)


class Fault(NamedTuple):
    # The same for as long as the fault is, so that it is told once.
    cause: str
    words: str


NO_PERMISSION = Fault("permission", "I lack Manage Roles. Turn it on for my role in Server Settings → Roles.")


def _fault(kind: str, role: discord.Role, words: str) -> Fault:
    return Fault(f"{kind} {role.id}", f"**{text.name(role.name)}** {words}")


def gone(mapped: Mapped, title: str) -> Fault:
    words = f"The role for **{title}** was deleted. Map another with `/ladder roles`, or unmap it."
    return Fault(f"gone {mapped.role_id}", words)


def refused(role: discord.Role) -> Fault:
    return _fault(
        "refused",
        role,
        "was refused by Discord. If the server requires 2FA for moderation, whoever hosts me has to turn it on.",
    )


def out_of_reach(role: discord.Role) -> Fault | None:
    """Why Discord would let the bot neither give this role nor take it away."""
    me = role.guild.me
    if role.is_default():
        return _fault("everyone", role, "is everyone's already. Pick another role.")
    if role.managed:
        return _fault("managed", role, "is managed by Discord or an app. Pick another role.")
    if not me.guild_permissions.manage_roles:
        return NO_PERMISSION
    if role >= me.top_role:
        return _fault(
            "order", role, "is not below my highest role. Drag it lower in Server Settings → Roles."
        )
    return None


def too_powerful(role: discord.Role, setup: Setup) -> Fault | None:
    if role.id in setup.moderator_roles:
        return _fault(
            "moderator", role, "is a ladder's `moderator_role`. Use another role for one of the two."
        )
    powers = discord.Permissions.elevated() | (_ALSO_POWERS & ~role.guild.default_role.permissions)
    places = [("", role.permissions)]
    places += [(f" in {each.mention}", each.overwrites_for(role).pair()[0]) for each in role.guild.channels]
    for where, allowed in places:
        if has := allowed & powers:
            names = text.listed(name.replace("_", " ").title() for name, is_on in has if is_on)
            names = names.replace("Guild", "Server")
            return _fault("powers", role, f"has {names}{where}. Take that from it, or pick another role.")
    return None


def above(role: discord.Role, member: discord.Member) -> bool:
    return member.id != role.guild.owner_id and role >= member.top_role


def _is_bare(role: discord.Role) -> bool:
    """Whether it allows and denies nothing, like one that the action create has made."""
    return not role.permissions.value and all(
        each.overwrites_for(role).is_empty() for each in role.guild.channels
    )


def beyond_setter(role: discord.Role, setter: discord.Member | None) -> Fault | None:
    """Discord limits only the bot, which must not lend its rank to whoever set it up."""
    if setter is None:
        who = "who has left or been erased"
    elif above(role, setter):
        who = "whose highest role is no longer above it"
    elif not setter.guild_permissions.manage_roles and not _is_bare(role):
        who = "who lacks Manage Roles"
    else:
        return None
    return _fault("setter", role, f"was mapped by someone {who}. Map it again with `/ladder roles`.")


async def setter_of(guild: discord.Guild, setup: Setup, member_id: int | None) -> discord.Member | None:
    if member_id is None or member_id in setup.absent:
        return None
    try:
        return await guild.fetch_member(member_id)
    except discord.NotFound:
        return None
