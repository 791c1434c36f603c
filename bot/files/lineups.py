"""Whether a cell such as "Ann and Bob" or "Trinidad and Tobago" is a team, decided once for a file."""

import re
from collections import Counter
from collections.abc import Iterable

from bot.files.problems import quoted
from bot.files.texts import folded

# Commas come last, so that "Lee, Al & Ng, Bo" is two people.
_SEPARATORS = [re.compile(mark, re.IGNORECASE) for mark in (r"[&+;]", "/", r",? and ", r"\|", ",")]
_BAR, _COMMA = _SEPARATORS[-2:]


def find_lineups(
    cells: Iterable[str], *, split: bool | None, says_team: bool
) -> tuple[dict[str, tuple[str, ...]], list[str]]:
    """The names in each cell, and notes on what was assumed."""
    lineups: dict[str, tuple[str, ...]] = {cell: (cell,) for cell in cells}
    notes: list[str] = []
    if split is False:
        return lineups, notes
    joined = sum(
        any(len(_parts(mark, cell)) > 1 for mark in _SEPARATORS if mark is not _BAR) for cell in lineups
    )
    is_usual, has_split = joined * 2 > len(lineups), False
    for separator in _SEPARATORS:
        parts = {name: _parts(separator, name) for names in lineups.values() for name in names}
        if not (example := next((name for name in parts if len(parts[name]) > 1), None)):
            continue
        if separator is _COMMA:
            # "Lee, Al" has two parts, so three are a team, if such cells are the rule.
            is_list = says_team or _mostly([len(each) > 2 for each in parts.values()])
            is_told = not has_split and bool(split or (is_usual and is_list))
            is_team = is_told or _change_places(parts.values())
        elif separator is _BAR:
            is_team = bool(split) or _lead_with_players(parts.values())
        else:
            is_team = bool(split) or is_usual or _change_partners(parts.values())
        if is_team:
            has_split = True
            lineups = {
                cell: tuple(p for name in names for p in parts[name]) for cell, names in lineups.items()
            }
        notes.append(f"Cells such as {quoted(example)} were read as {'teams' if is_team else 'one name'}.")
    return lineups, notes


def _parts(separator: re.Pattern[str], name: str) -> tuple[str, ...]:
    parts = tuple(map(str.strip, separator.split(name)))
    return parts if len(parts) > 1 and all(parts) else (name,)


def _change_partners(cells: Iterable[tuple[str, ...]]) -> bool:
    """Whether most joined cells have a name that is also met alone or with someone else."""
    distinct = {frozenset(map(folded, parts)) for parts in cells}
    uses = Counter(name for names in distinct for name in names)
    return _mostly([any(uses[name] > 1 for name in names) for names in distinct if len(names) > 1])


def _change_places(cells: Iterable[tuple[str, ...]]) -> bool:
    """As above; but families share a surname, so a name has to be met alone, or both first and last."""
    distinct = {tuple(map(folded, parts)) for parts in cells}
    both = {names[0] for names in distinct} & {names[-1] for names in distinct}
    return _mostly([not both.isdisjoint(names) for names in distinct if len(names) > 1])


def _lead_with_players(cells: Iterable[tuple[str, ...]]) -> bool:
    """A sponsor, as in "C9 | Mango", is never met last or alone."""
    distinct = {tuple(map(folded, parts)) for parts in cells}
    lasts = {names[-1] for names in distinct}
    return _mostly([names[0] in lasts for names in distinct if len(names) > 1])


def _mostly(signs: list[bool]) -> bool:
    return sum(signs) * 2 > len(signs)
