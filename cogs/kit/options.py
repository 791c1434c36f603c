"""Options that many commands share: the ladder, and players."""

import asyncio
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

import discord
from discord import app_commands

from bot.files.results import Person
from bot.files.texts import folded
from bot.ladder.matches import MAX_PLAYERS
from bot.ladder.refusal import Refusal
from bot.services import ladders, roster
from bot.services.app import Actor
from bot.services.ladders import Ladder
from bot.services.rankings import records
from bot.services.roster import Who
from cogs.kit import text
from cogs.kit.answering import Interaction, actor_of
from cogs.views.matches import headline

T = TypeVar("T", bound=Callable[..., Any])

MAX_CHOICES = 25
_CHOICE_LENGTH = 100

# Discord allows 6,000 letters, which no name, date or score needs.
Short = app_commands.Range[str, 1, 100]
Long = app_commands.Range[str, 1, 6000]
Reason = app_commands.Range[str, 1, 300]
Kills = app_commands.Range[int, 1, 999_999]
MatchNumber = app_commands.Range[int, 1]


def choices(options: Iterable[str], typed: str) -> list[app_commands.Choice[str]]:
    found = [option[:_CHOICE_LENGTH] for option in options if folded(typed) in folded(option)]
    return [app_commands.Choice(name=option, value=option) for option in found[:MAX_CHOICES]]


async def _ladder_names(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return choices(await ladders.names(interaction.client.app, interaction.guild_id or 0), typed)


def shared(decorator: Callable[..., Callable[[Any], Any]], **options: object) -> Callable[[T], T]:
    """A `describe` or `autocomplete` for several commands. Used twice, discord.py's own leaks options between them."""
    return lambda command: decorator(**options)(command)


def with_ladder(command: T) -> T:
    app_commands.describe(ladder="Which ladder, if not this channel's")(command)
    app_commands.autocomplete(ladder=_ladder_names)(command)
    return command


def with_reason(command: T) -> T:
    return app_commands.describe(reason="Why, for the audit record")(command)


async def context(interaction: Interaction, ladder: str | None) -> tuple[Actor, Ladder]:
    actor = actor_of(interaction)
    return actor, await ladders.find(interaction.client.app, actor.guild_id, ladder, actor.channels)


async def as_moderator(interaction: Interaction, ladder: str | None) -> tuple[Actor, Ladder]:
    """The service checks too. This refuses before any member is looked up."""
    actor, found = await context(interaction, ladder)
    found.require_moderator(actor)
    return actor, found


async def player_names(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    with suppress(Refusal):
        _, ladder = await context(interaction, interaction.namespace.ladder)
        return [
            app_commands.Choice(name=row.name, value=f"<@{row.discord_id}>" if row.discord_id else row.name)
            for row in await roster.search(interaction.client.app, ladder, typed, MAX_CHOICES)
        ]
    return []


async def match_numbers(interaction: Interaction, typed: str) -> list[app_commands.Choice[int]]:
    with suppress(Refusal):
        _, ladder = await context(interaction, interaction.namespace.ladder)
        entries, people = await records.search(interaction.client.app, ladder, str(typed), MAX_CHOICES)
        return [
            app_commands.Choice(
                name=text.short(f"#{number} {text.unescaped(headline(match, people))}", _CHOICE_LENGTH),
                value=number,
            )
            for number, match, _ in entries
        ]
    return []


def who(user: discord.User | discord.Member) -> Who:
    if user.bot:
        raise Refusal(f"{user.display_name} is a bot, and bots aren't rated. Pick a player.")
    # Someone who is not in the server can only be a player that the ladder knows already.
    return Person(user.display_name, user.id) if isinstance(user, discord.Member) else user.mention


def picked(user: discord.User | None, name: str | None) -> Who:
    if user is not None and name is None:
        return who(user)
    if name is None or user is not None:
        raise Refusal("Say which player you mean: pick a member, or else type a name.")
    return name


async def mentioned(interaction: Interaction, typed: str) -> dict[int, str]:
    """The names of the server's members that a text mentions."""
    ids = {int(found) for found in re.findall(r"<@!?(\d{1,19})>", typed)}
    if len(ids) > MAX_PLAYERS:
        raise Refusal(f"A match can have at most {MAX_PLAYERS} players.")
    data: Any = interaction.data
    resolved = data.get("resolved", {})

    async def name_of(user_id: int) -> str | None:
        # Discord usually sends those who are mentioned along, but does not promise to.
        user, member = (resolved.get(kind, {}).get(str(user_id)) for kind in ("users", "members"))
        if user and member and not user.get("bot"):
            return str(member.get("nick") or user.get("global_name") or user["username"])
        with suppress(discord.NotFound):
            if interaction.guild and isinstance(
                found := who(await interaction.guild.fetch_member(user_id)), Person
            ):
                return found.name
        return None

    names = await asyncio.gather(*map(name_of, ids))
    return {user_id: name for user_id, name in zip(ids, names, strict=True) if name}
