"""The settings and audit entries of an archive, checked as if someone had typed them."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Annotated, Any, get_args

from msgspec import Meta

from bot.files.archive import checked, damaged
from bot.files.archive_tables import (
    Audit,
    EventValue,
    Number,
    Points,
    Score,
    Snowflake,
    Status,
    Text,
    Time,
    Whole,
)
from bot.files.problems import quoted
from bot.ladder.refusal import Refusal
from bot.ladder.settings import FIELDS, Settings
from bot.ladder.systems.bayes_constants import Constants
from bot.services import audit
from bot.services.managing.setting_values import with_value

# The model is sound only near its own constants.
_CONSTANTS_WITHIN = 3
_PLACES = {name for name, setting in FIELDS.items() if setting.metadata["kind"] in ("channel", "role")}

_Side = tuple[Annotated[list[int], Meta(min_length=1)], Whole, Score | None, bool, list[tuple[Whole, Whole]]]
_Match = tuple[
    Time,
    Annotated[list[_Side], Meta(min_length=2)],
    bool,
    Text | None,
    EventValue | None,
    Text | None,
    Whole | None,
]
_DETAILS: dict[str, object] = {
    "players": list[int],
    "aliases": list[int],
    "moved": list[Number],
    "voided": list[tuple[Number, Status, int | None]],
    "before": _Match | None,
    "after": _Match | None,
    "name": Text,
    "value": EventValue | None,
    "matches": Whole,
    "starts": Whole,
    "days": Whole,
    "points": Points,
    "rating": Points,
}
# Any other detail has to be a plain value, so that it cannot hide another server's player.
_Plain = bool | int | Points | Text | None

# What the audit needs to put an entry in words.
_NEEDS = {
    "edit": {"before", "after"},
    "set": {"name", "old", "new"},
    "event": {"name", "value"},
    "import": {"matches"},
    "unimport": {"matches"},
    "adjust": {"points"},
    "start": {"rating"},
    "merge": {"players", "aliases", "moved", "voided"},
    "suspend": {"days"},
    "away": {"days"},
}


def settings_of(stored: dict[str, Any], *, same_server: bool) -> Settings:
    """Channels and roles are kept only for the server that they are of. A public page is asked for anew."""
    settings = Settings()
    for name, value in stored.items():
        if name == "constants":
            settings = replace(settings, constants=_constants(value))
        elif name not in FIELDS:
            raise Refusal(f"This Topseed knows no setting {quoted(name)}. Upgrade it to read the archive.")
        elif name != "public" and (same_server or name not in _PLACES):
            if name in _PLACES:
                checked(value, Snowflake | None, name)
            try:
                settings = with_value(settings, name, str(value)[:100])
            except Refusal as refusal:
                raise damaged(str(refusal).rstrip(".")) from None
    return settings


def _constants(stored: object) -> Constants:
    constants: Constants = checked(stored, Constants, "constants")
    for name, usual in asdict(Constants()).items():
        value = getattr(constants, name)
        # One that is below 1 is a share, or keeps something else from growing without end.
        if not usual / _CONSTANTS_WITHIN <= value <= usual * _CONSTANTS_WITHIN or usual < 1 <= value:
            raise damaged(f"the constant {name} is {value:g}, far from the usual {usual:g}")
    return constants


def detail_of(row: Audit, ids: Mapping[int, int], *, same_server: bool) -> str:
    """An entry's details, with the ids that its players have now."""
    try:
        stated = checked(json.loads(row.detail), dict[str, Any], "audit")
    except (ValueError, RecursionError):
        raise damaged(f"audit has {quoted(row.detail)} (not JSON)") from None
    detail = {key: checked(value, _DETAILS.get(key, _Plain), "audit") for key, value in stated.items()}
    if (
        row.action not in get_args(audit.Action)
        or not _NEEDS.get(row.action, set()) <= detail.keys()
        or (row.action == "set" and detail["name"] not in FIELDS)
        or (row.action == "edit" and not (detail["before"] and detail["after"]))
    ):
        raise damaged(f"an audit entry {quoted(row.action)} is unknown or incomplete")
    if row.action == "set" and detail["name"] in _PLACES:
        detail |= {key: None for key in ("old", "new") if not (same_server and isinstance(detail[key], int))}
    sides = [side for key in ("before", "after") if detail.get(key) for side in detail[key][1]]
    try:
        for who in (detail.get("players", []), detail.get("aliases", []), *(side[0] for side in sides)):
            who[:] = [ids[player] for player in who]
        if voided := detail.get("voided"):
            voided[:] = [(number, status, player and ids[player]) for number, status, player in voided]
    except KeyError:
        raise damaged("audit refers to players that are not in it") from None
    return json.dumps(detail)
