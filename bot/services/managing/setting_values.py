"""Settings as people type and read them."""

import re
from dataclasses import replace
from datetime import time
from difflib import get_close_matches
from functools import cache
from math import inf
from typing import Literal, get_args, get_origin
from zoneinfo import available_timezones

from bot.ladder.formats import COMMON_FORMATS, FORMAT_WORDS, Format
from bot.ladder.refusal import Refusal
from bot.ladder.settings import FIELDS, Settings

_NOTHING = ("none", "off", "no", "-")
_SWITCH = dict.fromkeys(("on", "yes", "y", "true", "t", "1"), True)
_SWITCH |= dict.fromkeys(("off", "no", "n", "false", "f", "0"), False)


def setting_named(text: str) -> str:
    name = re.sub(r"[\s-]+", "_", text.strip().lower())
    if name not in FIELDS:
        close = get_close_matches(name, FIELDS, 1)
        hint = f"Did you mean {close[0]}?" if close else f"The settings are: {', '.join(FIELDS)}."
        raise Refusal(f"There is no setting called “{text}”. {hint}")
    return name


def with_value(settings: Settings, name: str, text: str) -> Settings:
    """The settings with one of them changed. A channel or a role is given by its id."""
    setting, typed = FIELDS[name], text.strip()
    value: object
    try:
        if setting.metadata["kind"] == "zone":
            value = _zones()[typed.lower().replace(" ", "_")]
        elif setting.metadata["kind"] == "clock":
            value = _clock(typed)
        elif setting.metadata["kind"] == "format":
            value = str(Format.read(typed))
        elif is_nothing(name, typed):
            value = None
        elif setting.type is bool:
            value = _SWITCH[_bare(typed) if _bare(typed) in _choices(name) else typed.lower()]
        elif choices := _choices(name):
            value = {_bare(each): each for each in choices}[_bare(typed)]
        else:
            value = _number(name, typed)
    except (ValueError, KeyError):
        raise Refusal(f"“{text}” is not a value of {name}. It takes {accepted(name)}.") from None
    return replace(settings, **{name: value})  # type: ignore[arg-type]


def is_nothing(name: str, text: str) -> bool:
    return type(None) in get_args(FIELDS[name].type) and text.strip().lower() in _NOTHING


def accepted(name: str) -> str:
    about = FIELDS[name].metadata
    if choices := _choices(name):
        return f"{', '.join(choices[:-1])} or {choices[-1]}" if choices[1:] else choices[0]
    words = {
        "zone": "a time zone such as Europe/Berlin",
        "clock": "a time such as 18:30",
        "format": FORMAT_WORDS,
        "channel": "a channel",
        "role": "a role",
    }.get(about["kind"])
    if words is None:
        number = "a number" if FIELDS[name].type is float else "a whole number"
        words = f"{number} from {about['ge']:g} to {about['le']:g}"
    return f"{words}, or off" if is_nothing(name, "off") else words


def suggestions(name: str) -> list[str]:
    setting = FIELDS[name]
    if setting.metadata["kind"] == "zone":
        return ["UTC", *sorted(zone for zone in {*_zones().values()} if "/" in zone)]
    if setting.metadata["kind"] == "clock":
        return [f"{hour:02}:00" for hour in range(24)]
    if setting.metadata["kind"] == "format":
        return list(COMMON_FORMATS)
    return _choices(name) or [shown(setting.default)]


def shown(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _bare(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.lower())


def _choices(name: str) -> list[str]:
    kind = FIELDS[name].type
    return ["on", "off"] if kind is bool else list(get_args(kind)) if get_origin(kind) is Literal else []


@cache
def _zones() -> dict[str, str]:
    """Each zone under its name and its city, in lower case."""
    # These two follow the host's own clock, and would change the ladder's days when it moves.
    zones = sorted(available_timezones() - {"localtime", "Factory"})
    cities = {zone.rpartition("/")[2].lower(): zone for zone in zones if not zone.startswith("Etc/")}
    # "GMT+2" stays out: in the zone database it means two hours behind.
    return cities | {zone.lower(): zone for zone in zones}


def _number(name: str, text: str) -> float:
    setting = FIELDS[name]
    # Not through a float, which would round an id.
    number = float(text) if setting.type is float else int(re.sub(r"(?<=\d)\.0+$", "", text))
    if not (text.isascii() and setting.metadata.get("ge", -inf) <= number <= setting.metadata.get("le", inf)):
        raise ValueError(text)
    return number


def _clock(text: str) -> str:
    if not (found := re.fullmatch(r"(\d\d?)(?:[:.h](\d\d))?\s*([ap]m)?", text.lower())):
        raise ValueError(text)
    hour = int(found[1])
    if found[3]:
        if not 1 <= hour <= 12:
            raise ValueError(text)
        hour = hour % 12 + 12 * (found[3] == "pm")
    return time(hour, int(found[2] or 0)).isoformat("minutes")
