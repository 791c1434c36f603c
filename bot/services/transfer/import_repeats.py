"""Which of a file's matches a ladder has already.

An imported match keeps a digest of how its file had it, its origin, which no later correction or merge changes.
Two identical rows are two games, so each match on the ladder stands for only one of them.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, tzinfo
from hashlib import blake2b
from operator import eq
from typing import Any
from zoneinfo import ZoneInfo

from bot.files.results import Results
from bot.files.texts import folded
from bot.ladder.calendar import moment
from bot.ladder.matches import Match
from bot.services.ladders import Ladder
from db import imports
from db.connection import Session

# A file without dates continues an earlier one if it has this share of that one's matches. With less, it is
# another evening's, on which some of the same people won again.
_CONTINUES = 0.9
# Or this share, if they are also in the same rows.
_IN_PLACE = 0.75


def digest_of(match: Match, key: Callable[[Any], str], *, scored: bool = True) -> int:
    """Of all but the time. Places count by their order alone, as one file has 1, 1, 3 and another 1, 1, 2."""
    places = sorted({side.place for side in match.sides})
    told = [
        f"{places.index(place)}\t{'' if score is None or not scored else score + 0.0}\t"
        + (key(who[0]) if len(who) == 1 else "\t".join(sorted(map(key, who))))
        for who, place, score, _, _ in match.sides
    ]
    told.sort()
    digest = blake2b("\n".join(told).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True) ^ (-1 if match.abandoned else 0)


def origins_of(results: Results) -> list[int]:
    """The time is mixed in by exclusive or, so that another can be put in its place."""
    key = [str(person.discord_id or folded(person.name)) for person in results.people].__getitem__
    if not results.is_dated:
        return [digest_of(result.match, key) for result in results.results]
    return [digest_of(result.match, key) ^ result.match.at for result in results.results]


async def lacking(
    tx: Session, ladder: Ladder, results: Results, origins: list[int]
) -> tuple[list[int], Counter[int | None]]:
    """The indexes of the results that no earlier file had, and the origins that the others claimed."""
    earlier = [
        (row.timezone, await imports.origins(tx, ladder.id, row))
        for row in await imports.of_ladder(tx, ladder.id)
        if (row.timezone is not None) == results.is_dated
    ]
    if not results.is_dated:
        return await asyncio.to_thread(_undated, origins, [each for _, each in earlier])
    matches = [result.match for result in results.results]
    return await asyncio.to_thread(_dated, matches, origins, earlier, ladder.calendar.zone)


def _without(indexes: Iterable[int], keys: Iterable[int | None], present: Counter[Any]) -> list[int]:
    """The indexes whose keys find no partner. Partners are used up."""
    left = []
    for index, key in zip(indexes, keys, strict=True):
        if present.get(key):
            present[key] -= 1
        else:
            left.append(index)
    return left


def _undated(origins: list[int], earlier: list[list[int]]) -> tuple[list[int], Counter[int | None]]:
    unclaimed, claimed = Counter(origins), Counter[int | None]()
    for theirs in earlier:
        shared = Counter(theirs) & unclaimed
        in_place = sum(map(eq, theirs, origins))
        if shared.total() >= _CONTINUES * len(theirs) or in_place >= min(
            len(origins), _IN_PLACE * len(theirs)
        ):
            claimed.update(shared)
            unclaimed.subtract(shared)
    return _without(range(len(origins)), origins, claimed.copy()), claimed


def _dated(
    matches: Sequence[Match], origins: list[int], earlier: list[tuple[str | None, list[int]]], zone: tzinfo
) -> tuple[list[int], Counter[int | None]]:
    """What is left of the file, and the origins that the rest of it claimed."""
    by_zone: dict[tzinfo, Counter[int]] = {}
    for name, theirs in earlier:
        by_zone.setdefault(ZoneInfo(name or "UTC"), Counter()).update(theirs)
    left, claimed = list(range(len(origins))), Counter[int | None]()
    for old, present in by_zone.items():
        claimed.update(present)
        readings = [origins]
        if old != zone:
            # A time without an offset was another instant then. The reading that fits more goes first.
            readings += [
                [
                    origin ^ match.at ^ _same_clock(match.at, back, zone, old)
                    for origin, match in zip(origins, matches, strict=True)
                ]
                for back in (0, 3600)
            ]
            readings.sort(key=lambda keys: -sum(keys[index] in present for index in left))
        for keys in readings:
            left = _without(left, map(keys.__getitem__, left), present)
        claimed.subtract(present)
    return left, claimed


def _same_clock(at: int, back: int, zone: tzinfo, old: tzinfo) -> int:
    """When the old zone's clocks showed this time. An hour `back` finds one that this zone's clocks skip."""
    offset = moment(at - back, zone).utcoffset()
    assert offset is not None
    return int((moment(at, UTC) + offset).replace(tzinfo=old).timestamp())
