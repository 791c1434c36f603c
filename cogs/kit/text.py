"""Names, numbers and dates as every message writes them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

import discord

from bot.ladder.calendar import written_day
from bot.ladder.divisions import Division
from bot.ladder.plurals import count as count

BLUE, GREEN, AMBER, RED, GREY = 0x4C8DF6, 0x3BA55D, 0xF0B232, 0xED4245, 0x80848E
BADGES: dict[Division, str] = {"Bronze": "🥉", "Silver": "🥈", "Gold": "🥇", "Master": "👑"}

DESCRIPTION_LIMIT = 4000
FIELD_LIMIT = 1000
# A Discord name has at most 32 letters; an imported one may have more.
_LONGEST_NAME = 40

# Whatever could begin a style, a link, a mention, an emoji, a heading or a list.
_MARKUP = re.compile(r"[\\*_~`|\[\]<]|:(?=//|\w+:)|^[#>-]|(?<=^\d)\.", re.MULTILINE)
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Users' text, to be shown as typed."""
    return discord.utils.escape_mentions(_MARKUP.sub(r"\\\g<0>", _DIRECTION_CONTROLS.sub("", text)))


def unescaped(text: str) -> str:
    """Undoes `plain`, for the places where Discord reads no markup."""
    return re.sub(r"\\(.)", r"\1", text)


def short(text: str, limit: int = _LONGEST_NAME) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


# A board shows the same few again and again.
@lru_cache(512)
def name(text: str) -> str:
    shown = plain(short(text))
    # Without isolation a right-to-left name pulls the numbers beside it out of order.
    is_right_to_left = not shown.isascii() and any(
        unicodedata.bidirectional(letter) in ("R", "AL") for letter in shown
    )
    return f"\u2068{shown}\u2069" if is_right_to_left else shown


def listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def percent(chance: float) -> str:
    """Never 0 or 100, since no game is certain."""
    return f"{min(99, max(1, round(100 * chance)))}%"


def ordinal(place: int) -> str:
    return (
        f"{place}{'th' if place % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(place % 10, 'th')}"
    )


def score(value: float) -> str:
    return f"{value:.13g}".replace("-", "−")


def day(ordinal: int, *, weekday: bool = False) -> str:
    return f"{date.fromordinal(ordinal):%a} {written_day(ordinal)}" if weekday else written_day(ordinal)


def link(guild_id: int, channel_id: int, message_id: int) -> str:
    return f"https://discord.com/channels/{guild_id}/{channel_id}/{message_id}"


def fitted(lines: list[str], limit: int = DESCRIPTION_LIMIT) -> str:
    """As many whole lines as Discord takes, and how many were left out."""
    room = limit - len("\n…and 99,999 more")
    for index, line in enumerate(lines):
        room -= len(line) + 1
        if room < 0:
            return "\n".join([*lines[:index], f"…and {len(lines) - index:,} more"])
    return "\n".join(lines)
