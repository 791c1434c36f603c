"""The queue and its Ready checks, as messages."""

import discord

from bot.ladder.formats import Format
from bot.services.play.queue import Status
from bot.services.play.queue_checks import Check
from cogs.kit import text

_ENDINGS = {
    "declined": "{dropped} declined, and left the queue.",
    "late": "{dropped} did not answer in time, and left the queue.",
    "broken": "One of its players is no longer in the queue.",
    "reformatted": "The ladder's format has changed.",
    "unsent": "It could not be posted.",
}


def format_words(stored: str) -> str:
    shape = Format.read(stored)
    return stored if shape.sides == 2 else f"free-for-all of {shape.sides}"


def queue_embed(status: Status) -> discord.Embed:
    settings = status.ladder.settings
    if settings.closed:
        lines = ["This ladder is closed."]
    elif status.waiting:
        names = [text.name(name) for name in status.names]
        if more := status.waiting - len(names):
            names.append(f"{more:,} more")
        lines = [f"**{status.waiting:,} waiting:** {text.listed(names)}", outlook(status)]
    else:
        lines = ["Nobody is waiting. Join, and you are pinged when there is a game."]
    if status.in_checks:
        lines.append(f"-# {text.count(status.in_checks, 'player')} in a Ready check")
    embed = discord.Embed(
        title=f"Queue · {format_words(settings.format)}",
        description="\n".join(lines),
        colour=text.GREY if settings.closed else text.BLUE,
    )
    return embed.set_footer(text=status.ladder.name)


def outlook(status: Status) -> str:
    if status.missing:
        return f"A game needs {status.missing} more."
    return "Looking for an even game. The search widens as you wait."


def own_place(status: Status) -> str:
    if status.mine is None:
        return "You are not in the queue."
    if status.place is None:
        return "A game is found. Press **Ready** on the message that pings you."
    return f"You are {text.ordinal(status.place)} in the queue. Your place expires <t:{status.mine.expires_at}:R>."


def check_embed(check: Check) -> discord.Embed:
    row = check.row
    if row.ending:
        # Undoing an import can delete a player.
        names = [text.name(check.people[each].name) for each in row.dropped if each in check.people]
        reason = _ENDINGS[row.ending].format(dropped=text.listed(names or ["Someone"]))
        lines = [reason]
        if check.ladder.settings.closed:
            lines = ["This ladder is closed."]
        elif len(row.dropped) < Format.read(row.format).players:
            lines.append("Everyone else has their old place in the queue.")
        embed = discord.Embed(title="Called off", description="\n".join(lines), colour=text.GREY)
        return embed.set_footer(text=check.ladder.name)
    # Neither sides nor odds are shown, so that nobody picks their games by them.
    lines = [
        f"{'✅' if entry.is_ready else '⏳'} {text.name(check.people[entry.player_id].name)}"
        for entry in sorted(check.entries, key=lambda entry: (entry.joined_at, entry.player_id))
    ]
    embed = discord.Embed(
        title=f"Game found · {format_words(row.format)}",
        description="\n".join([*lines, "", f"Press **Ready** to play. Time is up <t:{row.expires_at}:R>."]),
        colour=text.AMBER,
    )
    return embed.set_footer(text=check.ladder.name)
