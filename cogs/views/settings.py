"""Settings in messages."""

import discord

from bot.ladder.settings import FIELDS, TOPICS
from bot.services.ladders import Ladder
from bot.services.managing.setting_values import shown
from cogs.kit import text

_IN_A_DAY = {"hours": 24, "minutes": 24 * 60}


def setting_value(name: str, value: object) -> str:
    mention = {"channel": "#", "role": "@&"}.get(FIELDS[name].metadata["kind"])
    if mention:
        return f"<{mention}{value}>" if value else "none"
    return text.plain(shown(value))


def _in_days(name: str, value: object) -> str:
    """Nobody reads 10080 minutes as a week."""
    a_day = _IN_A_DAY.get(name.rpartition("_")[2])
    if a_day and isinstance(value, int) and value > a_day:
        return f" ({round(value / a_day, 1):g} days)"
    return ""


def topic_embed(ladder: Ladder, topic: str) -> discord.Embed:
    lines = []
    for name in TOPICS[topic]:
        details, value = FIELDS[name].metadata, getattr(ladder.settings, name)
        if details.get("system") in (None, ladder.settings.system):
            lines.append(f"`{name}` **{setting_value(name, value)}**{_in_days(name, value)}")
            lines.append(f"-# {details['about']}")
    embed = discord.Embed(
        title=f"Settings · {text.plain(ladder.name)} · {topic}",
        description="\n".join(lines),
        colour=text.BLUE,
    )
    return embed.set_footer(text="Change one with /ladder set")
