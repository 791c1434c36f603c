"""Files with a row for each game: winner and loser, sides with scores or a result, or finishing order."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from bot.files.games import Entrant, Games
from bot.files.header import Layout
from bot.files.lineups import find_lineups
from bot.files.native import read_details
from bot.files.numbers import decimal_mark, read_number, write_number
from bot.files.problems import BadValue, quoted
from bot.files.results import Results
from bot.files.scorelines import Scorelines, Verdict, is_unplayed
from bot.files.sides import UNPLACED, BadMatch
from bot.files.table import Table
from bot.files.texts import folded, read_name, read_text
from bot.files.words import DRAWS, read_flag
from bot.ladder.matches import MAX_SCORE, ScoreOrder, places_from

Lineup = tuple[str, ...]

_NOBODY = {"-", "–", "—", "n/a", "tbd", "tba"}
_WON = re.compile(r" (?:wins?|won)$")
_NOT_A_SIDE = {"player", "players", "team", "side", "p", "t", "name"}


def read_fixtures(
    table: Table, layout: Layout, times: Sequence[int | None], order: ScoreOrder, delimiter: str, now: int
) -> Results:
    games = Games(table.problems, order)
    reader = _Rows(table, layout, games, now)
    lineups = _read_lineups(table, layout, games)
    scores = _read_scores(table, layout, delimiter)
    labels = table.read("match_id", read_text)
    details = read_details(table, delimiter)
    for row, (line, at, who, scored) in enumerate(zip(table.lines, times, lineups, scores, strict=True)):
        if line in table.problems:
            continue
        shared: dict[str, Any] = {key: cells[row] for key, cells in details.items() if cells[row] is not None}
        try:
            if entrants := reader.entrants(row, at, who, scored, is_abandoned=bool(shared.get("abandoned"))):
                if at is None:
                    raise BadMatch("has no date, though others do. Fill it in.")
                games.add(labels[row] or str(line), at, entrants, **shared)
        except BadMatch as cause:
            table.problems.add(line, f"the game {cause}")
    if len(layout.sides) == 2 and any(word.startswith("opp") for word in layout.sides[1].words):
        games.drop_mirrors()
    shapes = (
        ("winner and loser", "finishing order")
        if layout.shape == "ranked"
        else ("two sides", "several sides")
    )
    return games.finish(shapes[len(layout.sides) > 2], is_numbered=all(labels))


def _read_lineups(table: Table, layout: Layout, games: Games) -> list[tuple[Lineup, ...]]:
    keys = [key for side in layout.sides for key in side.names]
    cells = dict.fromkeys(read_text(raw) for key in keys for raw in table.filled(key))
    lineups, notes = find_lineups(
        (cell for cell in cells if cell.lower() not in _NOBODY),
        # Where teammates have a column each, a cell is one name.
        split=layout.split if len(keys) == len(layout.sides) else False,
        says_team=any(side.words & {"team", "winners", "players", "pair"} for side in layout.sides),
    )
    games.notes += notes

    def read(raw: str) -> Lineup:
        names = lineups.get(read_text(raw), ())
        for name in names:
            read_name(name)
        return names

    sides = [
        [
            sum(filter(None, row), ())
            for row in zip(*(table.read(key, read) for key in side.names), strict=True)
        ]
        for side in layout.sides
    ]
    return list(zip(*sides, strict=True))


def _read_scores(table: Table, layout: Layout, delimiter: str) -> list[tuple[float | None, ...]]:
    keys = [side.score or "" for side in layout.sides]
    mark = decimal_mark([raw for key in keys for raw in table.filled(key)], delimiter)

    def read(raw: str) -> float | None:
        halves = re.sub(r"^\s*(\d*)½\s*$", r"0\1.5", raw)
        return None if is_unplayed(raw) else read_number(halves, mark, -MAX_SCORE, MAX_SCORE)

    return list(zip(*(table.read(key, read) for key in keys), strict=True))


class _Rows:
    """Gathers all that a row says of who won, and refuses a row that disagrees with itself."""

    def __init__(self, table: Table, layout: Layout, games: Games, now: int) -> None:
        self._games, self._now = games, now
        self._is_ranked = layout.shape == "ranked"
        self._draws, self._forfeits = table.read("draw", _read_draw), table.read("forfeit", read_flag)
        self._marks_draws = "draw" in table.cells
        self._folded = cache(folded)
        self._written = [
            (role, table.cells[role], cache(Scorelines(table.filled(role), is_result=role != "score").read))
            for role in ("winner", "result", "score")
            if table.filled(role)
        ]
        called = [side.words - _NOT_A_SIDE for side in layout.sides]
        called = [
            words | {word[0] for word in words & {"home", "away", "white", "black"}} for words in called
        ]
        self._called = {
            word: side
            for side, words in enumerate(called)
            for word in words
            if sum(word in c for c in called) == 1
        }

    def entrants(
        self,
        row: int,
        at: int | None,
        who: Sequence[Lineup],
        scores: Sequence[float | None],
        *,
        is_abandoned: bool,
    ) -> list[Entrant]:
        """Nobody, for a row that is left out."""
        places, scores, forfeit, is_reported = self._stated(row, who, scores)
        is_scored = any(score is not None for score in scores)
        if any(len(names) == 1 and self._folded(names[0]) == "bye" for names in who) and len(who) == 2:
            self._games.count("bye{s}")
            return []
        is_reported |= bool(places) or is_abandoned or (self._is_ranked and any(who))
        # Sheets of fixtures often show 0-0 until the game is played.
        if not is_reported and (not is_scored or (not any(scores) and (at or 0) > self._now)):
            self._games.count("unplayed fixture{s}")
            return []
        if any(not names and score is not None for names, score in zip(who, scores, strict=True)):
            raise BadMatch("has a score with no name. Fill in who played.")
        present = [side for side, names in enumerate(who) if names]
        if self._is_ranked:
            places = self._ranks(row, who, places, scores)
        known = [score for side in present if (score := scores[side]) is not None]
        if known and len(known) < len(present) and not (places and (forfeit or len(present) > 2)):
            raise BadMatch("has a score for only some sides. Fill in the rest.")
        stated = [places[side] for side in present] if places else []
        if len(known) == len(present) and not is_abandoned:
            stated = self._with_scores(stated, known)
        if forfeit and (len(present) != 2 or len(set(stated)) != 2):
            raise BadMatch("is a forfeit with no clear loser. Say who won.")
        return [
            Entrant(who[side], place, None if forfeit else scores[side], forfeit and place > 1)
            for side, place in zip(present, stated or [UNPLACED] * len(present), strict=True)
        ]

    def _stated(
        self, row: int, who: Sequence[Lineup], scores: Sequence[float | None]
    ) -> tuple[Sequence[int], Sequence[float | None], bool, bool]:
        places: Sequence[int] = (1,) * len(who) if self._draws[row] else ()
        forfeit = is_reported = bool(self._forfeits[row])
        for role, cells, read in self._written:
            raw = cells[row]
            said = self._named(raw, who) if role != "score" else ()
            if not said and (not raw.strip() or is_unplayed(raw)):
                continue
            is_reported |= role != "score"
            if not said:
                try:
                    # A winner of 0 or 1 may count the sides from either number.
                    if len(who) > 2 or (role == "winner" and raw.strip() in ("0", "0.0")):
                        raise BadValue("is none of its sides. Write the winner's name, or draw.")
                    verdict: Verdict = read(raw)
                except BadValue as cause:
                    why = (
                        "is none of its sides. Write the winner's name, or draw."
                        if role == "winner"
                        else cause
                    )
                    raise BadMatch(f"has {role} {quoted(raw)}, which {why}") from None
                said, forfeit = verdict.places or (), forfeit or verdict.forfeit
                is_reported |= not verdict.scores
                if verdict.scores and scores[0] is not None and tuple(scores) != verdict.scores:
                    raise BadMatch(f"has {role} {quoted(raw)} and another score besides. Make them agree.")
                scores = verdict.scores or scores
            if places and said and tuple(places) != tuple(said):
                raise BadMatch(
                    f"has {role} {quoted(raw)}, which the rest of the row contradicts. Correct one."
                )
            places = said or places
        return places, scores, forfeit, is_reported

    def _named(self, raw: str, who: Sequence[Lineup]) -> Sequence[int]:
        """The places, if the cell is a draw or names a side by its players or by its title."""
        whole = self._folded(raw)
        for text in whole, _WON.sub("", whole):
            found = [side for side, names in enumerate(who) if names and self._is_side(text, names)]
            title = text.removeprefix("team").removeprefix("player").strip()
            title = title.removeprefix("p") if title[1:].isdecimal() else title
            # Among four players, "Team 1" or "1" may well mean the first two.
            is_clear = len(who) == 2 or text.startswith("p") or len(text) == len(title) > 2
            if not found and is_clear and title in self._called:
                found = [self._called[title]]
            if len(found) == 1:
                return [1 if side == found[0] else 2 for side in range(len(who))]
        return [1] * len(who) if whole in DRAWS else ()

    def _is_side(self, text: str, names: Lineup) -> bool:
        own = set(map(self._folded, names))
        return text in own or (len(own) > 1 and own == set(re.split(r" ?[&+/;|] ?|,? and |, ?", text)))

    def _ranks(
        self, row: int, who: Sequence[Lineup], places: Sequence[int], scores: Sequence[float | None]
    ) -> Sequence[int]:
        if not who[0] or self._folded(who[0][0]) in ("draw", "tie"):
            raise BadMatch(
                "has no winner's name. For a draw, name both sides and add a draw column with yes."
            )
        if places and places[0] != 1:
            raise BadMatch("has a result in which its winner lost. Correct one.")
        if len(set(places)) == 1:
            return places
        # With no column for draws, equal scores are the only way to write one.
        is_level = len(who) == 2 and scores[0] is not None and scores[0] == scores[1]
        if is_level and not (places or self._marks_draws or self._forfeits[row]):
            if scores[0]:
                self._games.count("game{s} with equal scores", "read as drawn")
                return (1, 1)
            # People write 0-0 for a walkover, or a score that nobody kept.
            self._games.count("game{s} at 0-0", "read as won by the named winner")
        return [1 + sum(map(bool, who[:side])) for side in range(len(who))]

    def _with_scores(self, places: list[int], scores: list[float]) -> list[int]:
        """Stated places may break a tie in the scores, and may not go against them."""
        scored = places_from(scores, self._games.order)
        if not places or places == scored:
            return scored
        both = sorted(zip(places, scored, strict=True))
        if len(set(places)) == 1 or [place for _, place in both] != sorted(scored):
            best = "highest" if self._games.order == "high" else "lowest"
            raise BadMatch(
                f"has the score {'-'.join(map(write_number, scores[:8]))}, which contradicts who won, as the "
                f"{best} score wins here. Correct the row, change score_order, or ignore the scores."
            )
        pairs = list(zip(places, scored, strict=True))
        return [both.index(pair) + 1 for pair in pairs]


def _read_draw(raw: str) -> bool:
    return folded(raw) in DRAWS or read_flag(raw)
