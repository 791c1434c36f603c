"""A setting's value in a message."""

from bot.ladder.settings import FIELDS
from bot.services.setting_values import shown
from cogs.kit import text


def setting_value(name: str, value: object) -> str:
    mention = {"channel": "#", "role": "@&"}.get(FIELDS[name].metadata["kind"])
    if mention:
        return f"<{mention}{value}>" if value else "none"
    return text.plain(shown(value))
