"""The least that discord.py accepts as each of Discord's objects."""

from discord import Permissions

from bot.client import PERMISSIONS

BOT = 900
NOW = "2026-01-01T00:00:00+00:00"
# Option types by the Python type of a value. A user is given as a `User`.
_TYPES = {str: 3, int: 4, bool: 5, float: 10}


class User(int):
    """A member's id. Those from 1,000,000 up have Manage Server."""


def user(user_id):
    return {
        "id": str(user_id),
        "username": f"Player {user_id - 1}",
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT,
    }


def member(user_id, guild_id):
    permissions = Permissions(manage_guild=user_id >= 1_000_000).value
    roles = [str(guild_id + 2)] if user_id == BOT else []
    return {
        "user": user(user_id),
        "roles": roles,
        "joined_at": NOW,
        "flags": 0,
        "permissions": str(permissions),
    }


def channel(guild_id):
    """A server's one channel has the id after its own, and the bot's role the next."""
    return {
        "id": str(guild_id + 1),
        "guild_id": str(guild_id),
        "type": 0,
        "name": "ladder",
        "position": 0,
        "permission_overwrites": [],
    }


def role(role_id, permissions, position):
    return {
        "id": str(role_id),
        "name": f"Role {position}",
        "permissions": str(permissions.value),
        "position": position,
        "colors": {"primary_color": 0},
    }


def guild(guild_id):
    return {
        "id": str(guild_id),
        "name": "Club",
        "owner_id": "1000000",
        "unavailable": False,
        "member_count": 1,
        "roles": [
            role(guild_id, Permissions(read_message_history=True), 0),
            role(guild_id + 2, PERMISSIONS, 9),
        ],
        "channels": [channel(guild_id)],
        "members": [member(BOT, guild_id)],
    }


def application():
    return {
        "id": str(BOT),
        "name": "Topseed",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
        "flags": 0,
    }


def message(message_id, channel_id):
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": user(BOT),
        "type": 0,
        "content": "",
        "timestamp": NOW,
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        "flags": 0,
    } | {name: [] for name in ("mentions", "mention_roles", "attachments", "embeds", "components")}


def interaction(interaction_id, kind, guild_id, user_id, data):
    return {
        "id": str(interaction_id),
        "application_id": str(BOT),
        "type": kind,
        "token": f"t{interaction_id}",
        "version": 1,
        "guild_id": str(guild_id),
        "channel": channel(guild_id),
        "member": member(user_id, guild_id),
        "attachment_size_limit": 10 * 2**20,
        "data": data,
    }


def filled_in(form, typed):
    """With None, its text stays as it was offered."""
    (label,) = form["components"]
    typed = label["component"]["value"] if typed is None else typed
    field = {"type": 4, "custom_id": label["component"]["custom_id"], "value": typed}
    return {"custom_id": form["custom_id"], "components": [{"type": label["type"], "component": field}]}


def command(name, guild_id, values, focused=None):
    """A dict among the values is an attachment."""
    options, resolved = [], {"users": {}, "members": {}, "attachments": {}}
    for option, value in values.items():
        if isinstance(value, User):
            resolved["users"][str(value)], resolved["members"][str(value)] = (
                user(value),
                member(value, guild_id),
            )
            options.append({"name": option, "type": 6, "value": str(value)})
        elif isinstance(value, dict):
            resolved["attachments"][value["id"]] = value
            options.append({"name": option, "type": 11, "value": value["id"]})
        else:
            options.append({"name": option, "type": _TYPES[type(value)], "value": value})
    options = [each | {"focused": True} if each["name"] == focused else each for each in options]
    top, *sub = name.split()
    options = [{"name": sub[0], "type": 1, "options": options}] if sub else options
    return {"id": "1", "name": top, "type": 1, "options": options, "resolved": resolved}
