"""The order in which a file's matches were played."""

from itertools import pairwise
from operator import attrgetter

from bot.files.results import Result

_TIME = attrgetter("match.at")


def in_order_played(results: list[Result], *, is_numbered: bool) -> tuple[str, ...]:
    """Sorts in place and gives notes. `is_numbered` says that the labels are the file's own ids."""
    notes: tuple[str, ...] = ()
    if _is_newest_first(results):
        if not is_numbered or not all(each.label.isdecimal() and len(each.label) < 20 for each in results):
            results.reverse()
            notes = ("The file is newest first, so a day's games were taken from the bottom up.",)
        elif any(int(one.label) > int(other.label) for one, other in pairwise(results)):
            results.sort(key=lambda result: int(result.label))
            notes = ("The file is newest first, so a day's games were taken in the order of their ids.",)
    results.sort(key=_TIME)
    return notes


def _is_newest_first(results: list[Result]) -> bool:
    """Whether time runs backwards, but for the odd late entry, and some matches share a time."""
    if not results or results[0].match.at <= results[-1].match.at:
        return False
    steps = [(one < other) - (one > other) for one, other in pairwise(map(_TIME, results))]
    return 0 in steps and steps.count(-1) > 4 * steps.count(1)
