"""Cells with a small vocabulary: places, yes and no, and modes."""

import re
from typing import get_args

from bot.files.problems import BadValue
from bot.files.texts import folded
from bot.ladder.settings import Mode

_PLACE = re.compile(r"(?:[#=pt]-? ?)?(\d{1,6})(?:[.,]0{0,2}| ?(?:st|nd|rd|th|er|e|o|°))?(?:=| place)?")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_YES = {"yes", "y", "true", "t", "1", "1.0", "x", "✓", "ja", "wahr", "oui", "vrai", "sí", "verdadero"}
_NO = {"no", "n", "false", "f", "0", "0.0", "-", "nein", "falsch", "non", "faux", "falso"}
_NOTHING = {"-", "–", "—", "n/a", "na", "null", "none", "\\n"}
WINS = {"w", "win", "won", "winner", "victory"}
LOSSES = {"l", "loss", "lose", "lost", "loser", "defeat"}
DRAWS = {"d", "draw", "drawn", "drew", "tie", "tied", "remis", "="}
_MODES = get_args(Mode)


def is_nothing(raw: str) -> bool:
    """Whether this is what people and databases put in place of an empty cell."""
    return raw.strip().lower() in _NOTHING


def read_place(raw: str) -> int | None:
    text = folded(raw).removeprefix("'")
    if text in ORDINALS:
        return ORDINALS.index(text) + 1
    if (found := _PLACE.fullmatch(text)) and int(found[1]):
        return int(found[1])
    if is_nothing(raw):
        return None
    raise BadValue("is not a place. Write 1 for the winner, 2 for the next, and equal numbers for a tie.")


def read_outcome(raw: str) -> int | None:
    """A place, from one player's win, loss or draw."""
    if (text := folded(raw)) in WINS | DRAWS | LOSSES:
        return 2 if text in LOSSES else 1
    if is_nothing(raw):
        return None
    raise BadValue("is not win, loss or draw. If the column holds a place or a score, call it that.")


def read_flag(raw: str) -> bool:
    if (text := folded(raw)) in _YES or text in _NO or is_nothing(raw):
        return text in _YES
    raise BadValue("is neither yes nor no. Write yes, or leave the cell empty.")


def read_mode(raw: str) -> str:
    if (mode := re.sub("[- ]", "_", folded(raw))) in _MODES:
        return mode
    raise BadValue(f"is not a mode. Use one of {', '.join(_MODES)}, or rename the column to have it ignored.")
