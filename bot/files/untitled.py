"""Columns without a title: a side's other players, as under a merged cell, or else data that is not read."""

from itertools import takewhile

from bot.files.dates import looks_like_date
from bot.files.header import Layout
from bot.files.problems import quoted
from bot.files.scorelines import is_unplayed
from bot.files.table import Table
from bot.files.texts import folded

MAX_TEAMMATES = 10


def _key(at: int) -> str:
    return f"column {at + 1} (no title):"


def _beside(header: list[str], at: int) -> list[int]:
    after = range(at + 1, min(len(header), at + 1 + MAX_TEAMMATES))
    return list(takewhile(lambda each: not header[each].strip(), after))


def possible_teammates(header: list[str], layout: Layout) -> dict[str, int]:
    """The positions to load besides the layout's own."""
    titled = (layout.positions[key] for side in layout.sides for key in side.names)
    return {_key(at): at for each in titled for at in _beside(header, each)}


def with_untitled(header: list[str], layout: Layout, table: Table) -> Layout:
    def names(key: str) -> set[str]:
        return {folded(raw) for raw in table.filled(key) if not is_unplayed(raw)}

    def holds_names(at: int) -> bool:
        cells = names(_key(at))
        return 2 * sum(any(map(str.isalpha, c)) and not looks_like_date(c) for c in cells) > len(cells)

    found = [
        [at for key in side.names for at in takewhile(holds_names, _beside(header, layout.positions[key]))]
        for side in layout.sides
    ]
    if any(found) and not all(found):
        # Beside one side only, they may be remarks or "beat", unless they also play under a title.
        known = {name for side in layout.sides for key in side.names for name in names(key)}
        found = [
            [at for at in each if 2 * len(names(_key(at)) & known) > len(names(_key(at)))] for each in found
        ]
    notes = [
        f"Column {at + 1} has no title, and was read as teammates of "
        f"{quoted(header[layout.positions[side.names[0]]])}. If it is not, give it a title."
        for side, each in zip(layout.sides, found, strict=True)
        for at in each
    ]
    unread = sorted(table.untitled.difference(*found))
    return layout._replace(
        sides=[
            side._replace(names=[*side.names, *map(_key, each)])
            for side, each in zip(layout.sides, found, strict=True)
        ],
        ignored=(*layout.ignored, *(_key(at).removesuffix(":") for at in unread)),
        notes=(*layout.notes, *notes),
    )
