"""/ladder create, settings and set."""

import re
from collections.abc import Sequence

import discord
from discord import app_commands

from bot.ladder.presets import PRESETS
from bot.ladder.refusal import Refusal
from bot.ladder.settings import FIELDS, TOPICS
from bot.services import ladders
from bot.services.app import Actor
from bot.services.ladders import Ladder
from bot.services.managing import setting_values, settings
from bot.services.managing.settings import SettingChange
from cogs.kit import groups, text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import PLAIN, action, tabs
from cogs.kit.options import MAX_CHOICES, Short, choices, context, with_ladder
from cogs.kit.posting import Postable, missing_permissions
from cogs.kit.proposals import preview_screen
from cogs.kit.screens import Screen, note
from cogs.views.preview import add_moves
from cogs.views.settings import setting_value, topic_embed


async def _zones(_: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return choices(setting_values.suggestions("timezone"), typed)


@groups.ladder.command()
@app_commands.choices(
    preset=[
        app_commands.Choice(name=f"{each.title}: {each.about}", value=key) for key, each in PRESETS.items()
    ]
)
@app_commands.autocomplete(timezone=_zones)
@answered()
async def create(
    interaction: Interaction, name: Short, preset: str = "pulse", timezone: Short | None = None
) -> Screen:
    """Start a ladder from a preset

    Args:
        name: What players will call it, like chess or 2v2
        preset: What kind of ladder. Every setting can be changed later
        timezone: Where its days begin and end, if not UTC. Type a city
    """
    chosen = PRESETS[preset].settings
    if timezone:
        chosen = setting_values.with_value(chosen, "timezone", timezone)
    ladder = await settings.create(interaction.client.app, actor_of(interaction), name, chosen)
    lines = [
        "Commands in this channel now mean this ladder."
        if ladder.settings.channel
        else "This channel has a ladder already, so pick the new one with the `ladder` option.",
        f"Its leaderboard is posted here after midnight, {text.plain(chosen.timezone)} time.",
        "",
        "`/report` enters the first game",
        "`/ladder import` brings in past results",
        "`/help` has the rules",
    ]
    return Screen(
        discord.Embed(
            title=f"Created {text.plain(ladder.name)}", description="\n".join(lines), colour=text.GREEN
        )
    )


@groups.ladder.command(name="settings")
@with_ladder
@answered(private=True)
async def show_settings(interaction: Interaction, ladder: Short | None = None) -> Screen:
    """Show a ladder's settings"""
    actor, found = await context(interaction, ladder)
    return _topic_screen(actor, found, 0)


@action("settings")
async def turn(interaction: Interaction, ladder_id: int, page: int) -> Screen:
    actor = actor_of(interaction)
    return _topic_screen(actor, await ladders.get(interaction.client.app, actor, ladder_id), page)


def _topic_screen(actor: Actor, ladder: Ladder, page: int) -> Screen:
    ladders.require_manager(actor)
    buttons = tabs(lambda label, to: turn.button(label, PLAIN, ladder.id, to), TOPICS, page)
    return Screen(topic_embed(ladder, [*TOPICS][page]), buttons=buttons, private=True, replaces=True)


async def _setting_names(_: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    labels = {f"{name}: {setting.metadata['about']}"[:100]: name for name, setting in FIELDS.items()}
    return [
        app_commands.Choice(name=found.name, value=labels[found.name]) for found in choices(labels, typed)
    ]


def _places(guild: discord.Guild | None, name: str) -> Sequence[Postable | discord.Role] | None:
    """This server's channels or roles, if the setting takes one."""
    kind = FIELDS[name].metadata["kind"]
    if guild is None or kind not in ("channel", "role"):
        return None
    if kind == "role":
        return guild.roles
    return [channel for channel in (*guild.channels, *guild.threads) if isinstance(channel, Postable)]


async def _values(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    name = interaction.namespace.setting
    if name not in FIELDS or not actor_of(interaction).is_manager:
        return []
    if (places := _places(interaction.guild, name)) is None:
        return choices(setting_values.suggestions(name), typed)
    found = [
        app_commands.Choice(name=each.name, value=str(each.id))
        for each in places
        if typed.lower().lstrip("#@") in each.name.lower()
    ]
    return [*found[: MAX_CHOICES - 1], *choices(["off"], typed)]


@groups.ladder.command(name="set")
@with_ladder
@app_commands.autocomplete(setting=_setting_names, value=_values)
@answered(private=True)
async def set_setting(
    interaction: Interaction, setting: Short, value: Short, ladder: Short | None = None
) -> Screen:
    """Change one of a ladder's settings

    Args:
        setting: Which setting
        value: Its new value
    """
    ladders.require_manager(actor_of(interaction))
    actor, found = await context(interaction, ladder)
    name = setting_values.setting_named(setting.partition(":")[0])
    places = _places(interaction.guild, name)
    if places is not None and not setting_values.is_nothing(name, value):
        value = str(_place(places, name, value).id)
    return _changed(await settings.request(interaction.client.app, actor, found.id, name, value))


def _place(places: Sequence[Postable | discord.Role], name: str, typed: str) -> Postable | discord.Role:
    key = re.sub(r"^<[#@]&?(\d+)>$|^[#@]", r"\1", typed.strip()).lower()
    found = [place for place in places if key in (str(place.id), place.name.lower())]
    if len(found) != 1:
        kind = FIELDS[name].metadata["kind"]
        raise Refusal(
            f"This server has {'more than one' if found else 'no'} {kind} “{typed}”. Pick one from the list."
        )
    if name != "channel" and isinstance(found[0], Postable) and (missing := missing_permissions(found[0])):
        raise Refusal(f"I can't post in #{found[0].name}. Give me {text.listed(missing)} there first.")
    return found[0]


def _changed(change: SettingChange) -> Screen:
    name, ladder = change.name, text.plain(change.ladder.name)
    before, after = setting_value(name, change.before), setting_value(name, change.after)
    if change.proposal is None or change.preview is None:
        return note(
            f"`{name}` on {ladder} is {'already' if before == after else 'now'} **{after}**.", replaces=True
        )
    embed = discord.Embed(
        title=f"Change {text.plain(name)}?",
        description=f"{before} → **{after}**\nAll past games are rated again under it.",
        colour=text.AMBER,
    )
    add_moves(embed, change.preview, change.ladder.settings)
    return preview_screen(embed, change.ladder, change.proposal, apply)


@action("set")
async def apply(interaction: Interaction, ladder_id: int, proposal_id: int) -> Screen:
    return _changed(
        await settings.apply(interaction.client.app, actor_of(interaction), ladder_id, proposal_id)
    )
