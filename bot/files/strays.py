"""Rows that are no results: totals, the header of another table, and games whose status rules them out."""

from collections.abc import Iterable, Mapping

from bot.files.texts import folded
from bot.files.titles import meaning

_TOTALS = {"total", "totals", "grand total", "subtotal", "average"}
_TOTALS |= {f"{word}:" for word in _TOTALS}
_HEADINGS = {"name", "player", "players", "player name", "team", "rank", "place", "pos", "position", "#"}
_STATUSES = {"status", "match status", "game status"}
_VOID = {"void", "voided", "cancelled", "canceled", "annulled", "deleted", "rejected", "invalid", "disputed"}
_VOID |= {"postponed", "not played", "unplayed", "scheduled", "pending"}


def may_be_stray(first_cells: Iterable[str]) -> bool:
    """A quick look at stripped cells, which spares most rows the two below."""
    return not (_TOTALS | _HEADINGS).isdisjoint(map(str.lower, first_cells))


def is_total(cells: list[str]) -> bool:
    """`cells` are those that hold something. Beside another name, Total is a player."""
    rest = "".join(cell for cell in cells if cell.lower() not in _TOTALS)
    return cells[0].lower() in _TOTALS and not any(map(str.isalpha, rest))


def is_heading(cells: list[str]) -> bool:
    if cells[0].lower() not in _HEADINGS:
        return False
    holds = {title.holds for cell in cells if (title := meaning(cell))}
    totals = {"wins", "won", "w", "games"}.intersection(map(str.lower, cells))
    return bool(holds & {"player", "team"} and (totals or holds & {"rating", "score", "place"}))


def status_column(header: list[str], columns: Mapping[str, str]) -> dict[str, int]:
    """Its position, unless the user has said what it holds."""
    free = _STATUSES.difference(map(folded, columns))
    return next(({"status": at} for at, cell in enumerate(header) if folded(cell) in free), {})


def is_void(status: str) -> bool:
    return folded(status) in _VOID
