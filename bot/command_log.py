"""What the log says of a command: its name, server and duration, and never what was typed."""

import logging
from time import monotonic
from typing import Any

import discord

log = logging.getLogger(__name__)

SLOW_SECONDS = 1.0


def begin(interaction: discord.Interaction[Any]) -> None:
    interaction.extras["began"] = monotonic()


def describe(interaction: discord.Interaction[Any]) -> str:
    data: Any = interaction.data
    # A button's or form's id is "ts", its action, and then its arguments.
    name = (
        f"/{interaction.command.qualified_name}"
        if interaction.command
        else ":".join(data.get("custom_id", "").split(":")[:2])
    )
    return f"{name} in server {interaction.guild_id}, after {_seconds(interaction):.2f} s"


async def note_if_slow(interaction: discord.Interaction[Any]) -> None:
    if _seconds(interaction) >= SLOW_SECONDS:
        log.warning("Slow answer to %s", describe(interaction))


def _seconds(interaction: discord.Interaction[Any]) -> float:
    return monotonic() - float(interaction.extras.get("began", monotonic()))
