"""Matches that a ladder has in another form than the file's: reported here, corrected since, or read otherwise.

Those that are certainly the same are left out. A file that only resembles an earlier import gets a warning.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from datetime import date
from typing import Any, NamedTuple

from bot.files.results import Person, Results
from bot.ladder.calendar import NOON, Calendar
from bot.ladder.matches import Match, Player
from bot.ladder.refusal import Refusal
from bot.services.audit import details
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.transfer import import_people
from bot.services.transfer.import_repeats import digest_of
from db import archive, audit, imports, matches
from db.connection import Session
from db.imports import ImportRow
from db.matches import Stored

# Erased players cannot be told apart.
_ERASED = "erased"
# The share of an earlier import's matches at which a file is taken to resemble it.
_HEAVY = 2 / 3


class Overlap(NamedTuple):
    lacking: list[int] | range
    # How many were known by their day, as one of the two has no time.
    by_day: int = 0
    warnings: tuple[str, ...] = ()


class _Game(NamedTuple):
    """One version of a match. `id` is its number on the ladder, or its index in the file."""

    id: int
    outcome: int
    scores: int | None
    at: int
    day: int
    is_timeless: bool
    import_id: int | None = None


def _game(number: int, match: Match, key: Callable[[Any], str], calendar: Calendar) -> _Game:
    day, is_scored = calendar.day(match.at), any(side.score is not None for side in match.sides)
    outcome, scores = digest_of(match, key, scored=False), digest_of(match, key) if is_scored else None
    return _Game(number, outcome, scores, match.at, day, match.at == calendar.instant(day, NOON))


async def find(
    tx: Session,
    ladder: Ladder,
    results: Results,
    people: list[Person],
    ids: Mapping[Player, int],
    left: list[int],
    claimed: Counter[int | None],
) -> Overlap:
    """`left` and `claimed` are from `import_repeats`. `ids` has the player that each known person is."""
    if not left:
        return Overlap(left)
    rows = await archive.rows(tx, ladder.id, "players", ("id", "merged_into", "is_erased", "returned"), "id")
    here = {player: _ERASED if is_erased else str(into or player) for player, into, is_erased, _ in rows}
    returned = {player for player, _, _, is_back in rows if is_back}
    erased = await import_people.erased(tx, ladder, people)
    names: dict[Player, str] = {index: _ERASED for index, person in enumerate(people) if person in erased}
    names |= {index: here[player] for index, player in ids.items()}
    # The earlier games of someone who came back are an erased player's.
    former = {index: _ERASED for index, player in ids.items() if player in returned}
    theirs = await asyncio.to_thread(
        lambda: [
            _game(index, match, reading.__getitem__, ladder.calendar)
            for reading in ([names, names | former] if former else [names])
            for index in left
            if all(map(reading.__contains__, (match := results.results[index].match).players))
        ]
    )
    if not theirs:
        return Overlap(left)
    in_file = {*names.values(), *former.values()}
    suspects = await matches.numbers_of(tx, *(player for player, name in here.items() if name in in_file))
    ours, unclaimed = await _ours(tx, ladder, here, claimed, suspects, {game.outcome for game in theirs})
    earlier = await imports.of_ladder(tx, ladder.id)

    def compare() -> Overlap:
        pairing = _Pairing(theirs, ours)
        by_day = pairing.by_time() if results.is_dated else pairing.by_order(earlier)
        lacking = [index for index in left if index not in pairing.found]
        unclaimed.subtract({game.id: game.import_id for game in ours if game.id in pairing.used}.values())
        warnings = [_warning(row, unclaimed[row.id], pairing) for row in earlier] if lacking else []
        return Overlap(lacking, by_day, tuple(filter(None, warnings))[-2:])

    return await asyncio.to_thread(compare)


async def _ours(
    tx: Session,
    ladder: Ladder,
    names: dict[int, str],
    claimed: Counter[int | None],
    suspects: set[int],
    outcomes: set[int],
) -> tuple[list[_Game], Counter[int | None]]:
    """Each version of the unclaimed matches with these outcomes, and how many each import has unclaimed.

    Only `suspects` can have such an outcome, and matches that had other players before an edit.
    """
    versions = defaultdict(list)
    for entry in await audit.edits(tx, ladder.id):
        versions[entry.number].append(details(entry)["before"])
    games, unclaimed, wanted = list[_Game](), Counter[int | None](), list[int]()
    for number, import_id, origin, is_game in await matches.outline(tx, ladder.id, ladder.imports):
        if claimed.get(origin):
            claimed[origin] -= 1
        elif is_game:
            unclaimed[import_id] += 1
            if number in suspects or number in versions:
                wanted.append(number)

    def gather(found: list[Stored]) -> None:
        for row, seats in sorted(found, key=lambda each: each[0].position):
            for match in log.match_of(row, seats), *versions.get(row.number, ()):
                game = _game(row.number, match, lambda player: names.get(player, ""), ladder.calendar)
                if game.outcome in outcomes:
                    games.append(game._replace(import_id=row.import_id))

    for first in range(0, len(wanted), log.CHUNK):
        chunk = wanted[first : first + log.CHUNK]
        await asyncio.to_thread(gather, await matches.by_numbers(tx, ladder.id, ladder.imports, chunk))
    return games, unclaimed


def _once(games: Iterable[_Game]) -> list[_Game]:
    """The first version of each, in the order of their ids."""
    return sorted({game.id: game for game in reversed(list(games))}.values())


class _Pairing:
    """Each match of the ladder stands for at most one of the file's."""

    def __init__(self, theirs: list[_Game], ours: list[_Game]) -> None:
        self._theirs, self._ours = theirs, ours
        self.found, self.used = set[int](), set[int]()

    def rest(self, import_id: int) -> tuple[list[_Game], list[_Game]]:
        """What has no partner in the file, and in one import."""
        ours = _once(game for game in self._ours if game.import_id == import_id and game.id not in self.used)
        return _once(game for game in self._theirs if game.id not in self.found) if ours else [], ours

    def by_time(self) -> int:
        """The surest pairs come first. Returns how many were paired by their day alone."""
        self._by_scores(self._theirs, self._ours, lambda game: game.at)
        exact = len(self.found)
        self._by_scores(
            [game for game in self._theirs if game.is_timeless], self._ours, lambda game: game.day
        )
        self._by_scores(
            self._theirs, [game for game in self._ours if game.is_timeless], lambda game: game.day
        )
        return len(self.found) - exact

    def by_order(self, earlier: list[ImportRow]) -> int:
        """Without dates, only a whole import in the same order is certainly the same."""
        for row in earlier:
            theirs, ours = self.rest(row.id)
            pairs = list(zip(theirs, ours, strict=False))
            if (row.timezone, len(pairs)) == (None, row.matches) and all(
                a.outcome == b.outcome and (a.scores == b.scores or None in (a.scores, b.scores))
                for a, b in pairs
            ):
                self.found.update(a.id for a, _ in pairs)
                self.used.update(b.id for _, b in pairs)
        return 0

    def _by_scores(self, theirs: list[_Game], ours: list[_Game], when: Callable[[_Game], int]) -> None:
        """Scores have to agree, unless one of the two has none."""
        self._pair(theirs, ours, lambda game: (when(game), game.outcome, game.scores))
        for some, others in (
            ([game for game in theirs if game.scores is None], ours),
            (theirs, [game for game in ours if game.scores is None]),
        ):
            self._pair(some, others, lambda game: (when(game), game.outcome))

    def _pair(self, theirs: list[_Game], ours: list[_Game], key: Callable[[_Game], Hashable]) -> None:
        free = defaultdict(list)
        for game in reversed(ours):
            free[key(game)].append(game.id)
        for game in theirs:
            numbers = free.get(key(game))
            while numbers and game.id not in self.found:
                if (number := numbers.pop()) not in self.used:
                    self.found.add(game.id)
                    self.used.add(number)


def _warning(row: ImportRow, unclaimed: int, pairing: _Pairing) -> str | None:
    theirs, ours = pairing.rest(row.id)
    swapped = _dates(ours, -1) if row.timezone and len(ours) == unclaimed > 1 else None
    if swapped and swapped != _dates(ours, 1) and swapped <= _dates(theirs, 1):
        raise Refusal(
            f"This file has {unclaimed:,} matches of {row.source} with the day and month the other way round. "
            "Undo that import first, or correct the dates option."
        )
    shared = (Counter(game.outcome for game in ours) & Counter(game.outcome for game in theirs)).total()
    if shared >= max(min(2, row.matches), _HEAVY * unclaimed, 1):
        return (
            f"Warning: the players and outcome of {shared:,} of these matches are in {row.source} too. "
            "If they are the same games, undo that import first, or they will count twice."
        )
    if 0 < unclaimed <= row.matches / 2:
        return (
            f"Warning: this file continues {row.source}, but lacks {unclaimed:,} of its matches. "
            "If rows were corrected, undo that import first, or both versions will count."
        )
    return None


def _dates(games: list[_Game], step: int) -> Counter[Hashable]:
    """A `step` of -1 swaps the day and the month."""
    days = ((game.outcome, date.fromordinal(game.day)) for game in games)
    return Counter((outcome, day.year, (day.month, day.day)[::step]) for outcome, day in days)
