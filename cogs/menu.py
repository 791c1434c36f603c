"""Everything that the bot does: its commands, its scheduled jobs, and what follows an answer."""

import logging
from typing import Any

import discord
from discord import app_commands

from bot.client import Job, Topseed
from cogs import (
    audit,
    challenge,
    compare,
    daily_post,
    doctor,
    events,
    explain,
    exporting,
    game,
    importing,
    leaderboard,
    match,
    me,
    pending,
    player,
    puzzle,
    puzzle_clock,
    queue,
    queue_messages,
    rank,
    records,
    reminders,
    report,
    role_sync,
    roles,
    season,
    season_post,
    settings,
    teams,
)
from cogs.help import help_command
from cogs.kit import groups
from cogs.kit.buttons import Press, on_interaction

log = logging.getLogger(__name__)

COMMANDS: list[app_commands.Command[Any, ..., None] | app_commands.Group] = [
    report.report,
    report.report_group,
    queue.group,
    challenge.challenge,
    teams.teams_command,
    game.playing,
    rank.rank,
    leaderboard.leaderboard_command,
    season.season_command,
    records.history,
    records.versus,
    explain.explain,
    puzzle.group,
    help_command,
    groups.me,
    groups.match,
    groups.player,
    audit.audit,
    groups.ladder,
]
# Importing these adds their subcommands to the groups.
SUBCOMMANDS = (pending, match, player, me, settings, events, compare, importing, exporting, roles, doctor)

# Run side by side, twice a minute.
JOBS: list[Job] = [
    daily_post.post_due,
    season_post.announce_due,
    reminders.chase,
    queue_messages.take_turns,
    game.keep_up,
    challenge.expire,
    puzzle_clock.keep_time,
    puzzle_clock.regrade_due,
    role_sync.sync_due,
    audit.mirror,
    importing.expire,
    me.send_warnings,
    me.note_servers,
]

# Run side by side, after each answer in a server.
FOLLOW_UPS = [
    game.follow_answer,
    role_sync.sync_moved,
    doctor.tell_untold,
]


def setup(client: Topseed) -> None:
    for command in COMMANDS:
        client.tree.add_command(command)
    client.add_dynamic_items(Press)
    client.event(on_interaction)
    client.tree.error(_not_dispatched)
    client.jobs += JOBS
    client.follow_ups += FOLLOW_UPS
    puzzle_clock.watch_for_outages(client)


async def _not_dispatched(interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
    """Commands answer their own errors, so this one never reached its command."""
    log.warning("Could not dispatch a command: %s", error)
    if not interaction.response.is_done():
        await interaction.response.send_message(
            "That command has changed. Reload Discord and try again.", ephemeral=True
        )
