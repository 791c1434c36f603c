"""A game's result in one cell: 3-1, 6-4 3-6 7-5, ½-½, W or a walkover."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.files.dates import looks_like_date
from bot.files.problems import BadValue
from bot.files.texts import folded
from bot.files.words import DRAWS, LOSSES, WINS, is_nothing

_NUMBER = r"(\d{1,12}(?:\.\d+)?)"
_SET = re.compile(rf"{_NUMBER} ?(?:[-:x]|to) ?{_NUMBER}(?: ?\(\d+\))?")
_DETAILED = re.compile(rf"({_NUMBER} ?[-:] ?{_NUMBER}) ?\((?:ht:? ?)?(\d+ ?[-:] ?\d[-:\d ,;/.…]*)\)")
_BETWEEN_SETS = re.compile(r"[ ,;/\[\]]*")
_SPOILT = re.compile(r"\d+[-/. ]+[a-zä]{3,4}\.?|[a-zä]{3,4}[-/. ]+\d+|\d+:\d\d:\d\d.*|\d+/\d+|[34]\d{4}")
_STOPPED = re.compile(r"\b(?:ret|retired|def)\b\.?")
_WALKOVER = re.compile(r"\(?(?:w/o|w\.o\.|(?<![a-z])(?:wo|walkover|forfeit|ff|dq)\b)\)?")
_EXTRA_TIME = re.compile(r" \(?(?:aet|a\.e\.t\.|ot)\)?$")
_UNPLAYED = {"*", "?", "v", "vs", "vs.", "tbd", "tba", "p-p", "-:-", "postponed", "cancelled", "canceled"}
_UNPLAYED |= {"not played", "unplayed", "pending", "scheduled"}
_CHESS = {(1, 0), (0, 1), (0.5, 0.5)}


class Verdict(NamedTuple):
    # The places of the two sides, where the cell states more than scores.
    places: tuple[int, int] | None = None
    scores: tuple[float, float] | None = None
    forfeit: bool = False


FIRST, SECOND, LEVEL = Verdict((1, 2)), Verdict((2, 1)), Verdict((1, 1))


def is_unplayed(raw: str) -> bool:
    return is_nothing(raw) or raw.strip().lower() in _UNPLAYED


def overall(sets: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """The score of a single set, or else the sets that each side won."""
    return sets[0] if len(sets) == 1 else (sum(a > b for a, b in sets), sum(b > a for a, b in sets))


class Scorelines:
    def __init__(self, cells: Iterable[str], *, is_result: bool) -> None:
        texts = set(map(_plain, cells))
        pairs = {overall(sets) for text in texts if (sets := _sets(text))}
        # Among other scores 1-0 is a score, and in chess it only says who won.
        self._is_chess = pairs <= _CHESS and (is_result or (0.5, 0.5) in pairs)
        self._words = dict.fromkeys(DRAWS, LEVEL) | dict.fromkeys(WINS, FIRST) | dict.fromkeys(LOSSES, SECOND)
        self._words |= {"+--": Verdict((1, 2), forfeit=True), "--+": Verdict((2, 1), forfeit=True)}
        self._words |= {"+/-": self._words["+--"], "-/+": self._words["--+"]}
        if is_result:
            # With 2 for the second side, 0 could be a draw or no result.
            self._words |= {"1": FIRST, "1.0": FIRST, "0.5": LEVEL, "x": LEVEL}
            self._words |= {"2": SECOND} if "2" in texts else {"0": SECOND, "0.0": SECOND}

    def read(self, raw: str) -> Verdict:
        text = _plain(raw)
        if text in self._words:
            return self._words[text]
        if _WALKOVER.search(text):
            rest = _WALKOVER.sub("", text).strip()
            verdict = self.read(rest) if rest else Verdict()
            return verdict._replace(forfeit=True)
        if _STOPPED.search(text):
            # The score when someone retired says nothing of who won.
            return Verdict()
        if looks_like_date(text) or (_SPOILT.fullmatch(text) and not _sets(text)):
            raise BadValue(
                "looks like a score that a spreadsheet turned into a date or a time. "
                "Format the column as text and enter it again, or give each side a score column."
            )
        if not (sets := _sets(text)):
            raise BadValue("is not a result. Write it like 3-1, 1-0, ½-½, W, L or draw.")
        a, b = overall(sets)
        return (FIRST if a > b else SECOND if b > a else LEVEL) if self._is_chess else Verdict(scores=(a, b))


def _plain(raw: str) -> str:
    text = folded(re.sub(r"(?<=\d)½", ".5", raw).replace("½", "0.5")).removeprefix("'")
    text = re.sub("[–—−‐]", "-", re.sub(r'^="(.*)"$', r"\1", text))
    text = re.sub(r"(?<![\d/])1/2(?![\d/])|(?<![-\d])0,5$|^0,5(?= ?[-:])|(?<=^0,5-)0,5", "0.5", text)
    return _without_detail(_EXTRA_TIME.sub("", text))


def _without_detail(text: str) -> str:
    """The score before a half-time score or the sets in brackets."""
    if not (found := _DETAILED.fullmatch(text)):
        return text
    detail, level = _sets(found[4]), float(found[2])
    # More than was scored in a drawn game is a shoot-out, which may or may not count as a win.
    is_shoot_out = level == float(found[3]) and len(detail) == 1 and max(detail[0]) > level
    return text if is_shoot_out else found[1]


def _sets(text: str) -> list[tuple[float, float]]:
    if len(text) > 200 or not _BETWEEN_SETS.fullmatch(_SET.sub("", text)):
        return []
    sets = [(float(a), float(b)) for a, b in _SET.findall(text)]
    # No set is drawn, so 1-1 4-3 is something else, such as penalties.
    return [] if len(sets) > 1 and any(a == b != 0 for a, b in sets) else sets
