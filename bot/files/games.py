"""The one path to matches from every kind of file that gives a whole game at a time."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from bot.files.ordering import in_order_played
from bot.files.problems import Problems, quoted
from bot.files.results import MAX_MATCHES, Person, Result, Results
from bot.files.sides import UNPLACED, BadMatch, settle_places
from bot.files.texts import folded
from bot.ladder.matches import MAX_PLAYERS, Match, ScoreOrder, Side
from bot.ladder.refusal import Refusal


class Entrant(NamedTuple):
    names: tuple[str, ...]
    place: int = UNPLACED
    score: float | None = None
    forfeit: bool = False


class Games:
    def __init__(self, problems: Problems, order: ScoreOrder) -> None:
        self.problems, self.order = problems, order
        self.notes: list[str] = []
        self._results: list[Result] = []
        self._indexes: dict[str, int] = {}
        self._uses: Counter[tuple[str, ...]] = Counter()
        self._counts: Counter[tuple[str, str]] = Counter()
        self._players: dict[tuple[str, ...], tuple[tuple[int, ...], str]] = {}
        # Games repeat a few players, places and scores, so their sides are shared.
        self._side = cache(Side)

    def count(self, what: str, fate: str = "left out", times: int = 1) -> None:
        """Counts towards a note. `what` has `{s}` where its plural needs one."""
        self._counts[what, fate] += times

    def add(self, label: str, at: int, entrants: Sequence[Entrant], **details: Any) -> None:  # noqa: ANN401
        """Raises BadMatch."""
        if len(self._results) == MAX_MATCHES:
            raise Refusal(f"The file has more than {MAX_MATCHES:,} matches. Split it into several files.")
        if len(entrants) < 2:
            raise BadMatch("has only one side. Fill in the opponent, or delete it.")
        sides, called, everyone = [], [], list[int]()
        for names, place, score, forfeit in entrants:
            players, team = self._players.get(names) or self._meet(names)
            self._uses[names] += 1
            everyone += players
            called.append(team)
            sides.append(self._side(players, place, None if forfeit else score, forfeit))
        if len(everyone) > MAX_PLAYERS:
            raise BadMatch(f"has {len(everyone):,} players, and the limit is {MAX_PLAYERS}.")
        if len(set(everyone)) < len(everyone):
            names = tuple(name for entrant in entrants for name in entrant.names)
            twice = next(names[i] for i, player in enumerate(everyone) if player in everyone[:i])
            raise BadMatch(f"has {quoted(twice)} twice. Correct one, or tell namesakes apart.")
        settled = tuple(sides)
        if not all(side.place for side in sides):
            settled = settle_places(settled, self.order, abandoned=bool(details.get("abandoned")))
        self._results.append(Result(label, tuple(called), Match(at, settled, **details)))

    def drop_mirrors(self) -> None:
        """Keeps one of each pair, if the file lists its games once from each side."""
        seen = Counter((result.match.at, result.match.sides) for result in self._results)
        mirrors = Counter({(at, sides[::-1]): times for (at, sides), times in seen.items()})
        spare = Counter({key: times for key, times in (seen & mirrors).items() if key[1][0] > key[1][1]})
        pairs, rows = spare.total(), len(self._results)
        alone = rows - 2 * pairs
        # Where the same people play often, rows pair up by chance, though seldom with none left over.
        even = sum(times for key, times in seen.items() if mirrors[key] == times)
        if 2 * even <= rows and 20 * alone > rows:
            if pairs:
                self.count("row{s} that could be another's game from the other side", "counted too", pairs)
            return
        kept = []
        for result in self._results:
            if spare[key := (result.match.at, result.match.sides)]:
                spare[key] -= 1
            else:
                kept.append(result)
        self._results = kept
        if alone:
            self.count("game{s} listed from both sides", "counted once", pairs)
            self.count("game{s} listed from one side only", "counted too", alone)
        elif pairs:
            self.notes.append("Every game is listed from both sides, and was counted once.")

    def finish(self, shape: str, *, is_numbered: bool = False) -> Results:
        self.problems.refuse_if_any()
        spellings: Counter[str] = Counter()
        for names, uses in self._uses.items():
            spellings.update(dict.fromkeys(names, uses))
        commonest = {folded(name): name for name, _ in reversed(spellings.most_common())}
        counted = [
            f"{n:,} {what.format(s='' if n == 1 else 's')} {'was' if n == 1 else 'were'} {fate}."
            for (what, fate), n in self._counts.items()
        ]
        notes = (*self.notes, *counted, *in_order_played(self._results, is_numbered=is_numbered))
        return Results(
            [Person(commonest[key]) for key in self._indexes], self._results, shape=shape, notes=notes
        )

    def _meet(self, names: tuple[str, ...]) -> tuple[tuple[int, ...], str]:
        players = tuple(self._indexes.setdefault(folded(name), len(self._indexes)) for name in names)
        met = self._players[names] = players, " & ".join(names)
        return met
