"""Which shape a file has, and which column is which."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from bot.files.problems import UnknownColumns, listed, quoted
from bot.files.texts import folded
from bot.files.titles import LAST, SYNONYMS, Title, meaning, respelt
from bot.ladder.refusal import Refusal

MAX_COLUMNS = 500

Shape = Literal["players", "ranked", "sides", "ratings"]

_ROLES = (
    "A column can hold: played_at, time, winner, loser, winner_score, loser_score, score, result, draw; "
    "player1, player2, score1, score2; 1st, 2nd, 3rd; match_id, player, team, place; rating; or ignore."
)
_READ = {
    "players": set(SYNONYMS) - {"draw", "rating"},
    "ratings": {"player", "rating", "discord_id"},
}
_OF_A_GAME = {"match_id", "played_at", "time", "score", "result", "draw", "forfeit", "abandoned", "event"}
_OF_A_GAME |= {"event_value", "winner"}


class SideColumns(NamedTuple):
    names: list[str]
    score: str | None
    # What the titles call this side, by which a result may name it.
    words: frozenset[str]


class Layout(NamedTuple):
    shape: Shape
    # By role, except that a side's columns go by their titles, which messages then show.
    positions: dict[str, int]
    sides: list[SideColumns]
    # Whether a cell holds several names, if the user has said.
    split: bool | None
    ignored: tuple[str, ...]
    notes: tuple[str, ...]


def parse_columns(text: str) -> dict[str, str]:
    """`Sieger=winner, Verlierer=loser` as a mapping. A title may have commas of its own."""
    pair = r"\s*([^=]+)=([^=,;]+)(?:[,;]|$)"
    text = text.strip()
    if not re.fullmatch(f"(?:(?>{pair}))*", text):
        raise Refusal(f"{quoted(text)} does not say what columns hold. Write Sieger=winner, Verlierer=loser.")
    return {title.strip().strip('"'): role.strip() for title, role in re.findall(pair, text)}


def likeness(row: list[str], columns: Mapping[str, str]) -> tuple[int, int]:
    """How many kinds of column this row names, and then whether it is wide enough for a header."""
    cells = [cell for cell in row[:MAX_COLUMNS] if cell.strip()]
    if len(cells) < 2:
        return 0, len(cells)
    mapped = set(map(folded, columns)) & set(map(folded, cells))
    kinds = {title[:3] for cell in cells if (title := meaning(cell) or meaning(respelt(cell)))}
    return len(kinds) + 2 * len(mapped), min(len(cells), 3)


def find_layout(header: list[str], line: int, columns: Mapping[str, str]) -> Layout:
    if len(header) > MAX_COLUMNS and any(header[MAX_COLUMNS:]):
        raise Refusal(f"Line {line}: the header has more than {MAX_COLUMNS} columns. Delete some.")
    return _Header(header[:MAX_COLUMNS], line, columns).layout()


class _Header:
    def __init__(self, cells: list[str], line: int, columns: Mapping[str, str]) -> None:
        self.cells, self.line = [" ".join(cell.split()) for cell in cells], line
        self.mapped = self._mapped(columns)
        free = {at: cell for at, cell in enumerate(self.cells) if at not in self.mapped}
        self.titles = {at: title for at, cell in free.items() if (title := meaning(cell))}
        self.titles |= {at: title._replace(preference=-1) for at, title in self.mapped.items() if title}
        # A guess at a misspelling never competes with a title that is spelt right.
        spelt = {(*title[:3], title.words) for title in self.titles.values()}
        self.guessed = {
            at: title._replace(preference=title.preference + 100)
            for at, cell in free.items()
            if at not in self.titles
            and (title := meaning(respelt(cell)))
            and (*title[:3], title.words) not in spelt
        }
        self.titles = dict(sorted((self.titles | self.guessed).items()))
        self.positions: dict[str, int] = {}

    def layout(self) -> Layout:
        shape = self._shape()
        sides = self._sides(is_ranked=shape == "ranked") if shape in ("ranked", "sides") else []
        for role in sorted(_READ.get(shape, _OF_A_GAME)):
            if (at := self._best(self._holding(role), role)) is not None:
                self.positions[role] = at
        if shape == "players" and "place" in self.positions:
            self.positions.pop("result", None)
        if shape == "sides":
            self._check_result(sides)
        read = set(self.positions.values())
        said = {
            word for title in self.mapped.values() if title and title.holds != "score" for word in title.words
        }
        return Layout(
            shape,
            self.positions,
            sides,
            False if "name" in said else True if said & {"team", "winners", "losers"} else None,
            tuple(cell for at, cell in enumerate(self.cells) if cell and at not in read),
            tuple(
                f"The column {quoted(self.cells[at])} was read as {quoted(respelt(self.cells[at]))}."
                for at in self.guessed
                if at in read
            ),
        )

    def _mapped(self, columns: Mapping[str, str]) -> dict[int, Title | None]:
        mapped: dict[int, Title | None] = {}
        for name, role in columns.items():
            found = [at for at, cell in enumerate(self.cells) if folded(cell) == folded(name)]
            if not found:
                raise self._unknown(f"there is no column called {quoted(name)}")
            if not meaning(role) and folded(role) != "ignore":
                raise self._unknown(f"{quoted(role)} is not something that a column can hold")
            mapped |= dict.fromkeys(found, meaning(role))
        return mapped

    def _unknown(self, cause: str) -> UnknownColumns:
        titles = listed([cell for cell in self.cells if cell], 20)
        return UnknownColumns(f"Line {self.line}: {cause}. The file's columns are {titles}.\n{_ROLES}")

    def _holding(self, holds: str, side: int = 0, *, is_ranked: bool = False) -> list[int]:
        return [at for at, title in self.titles.items() if title[:3] == (holds, side, is_ranked)]

    def _best(self, found: list[int], role: str) -> int | None:
        first = min((self.titles[at].preference for at in found), default=0)
        best = [at for at in found if self.titles[at].preference == first]
        if len(best) > 1:
            raise self._unknown(f"the columns {listed([self.cells[at] for at in best])} each mean {role}")
        return best[0] if best else None

    def _numbers(self, *, is_ranked: bool) -> list[int]:
        titles = [
            t for t in self.titles.values() if t.side and t.is_ranked == is_ranked and t.holds != "score"
        ]
        # Colours stay in the header's order.
        return sorted(dict.fromkeys(title.side for title in titles), key=lambda side: min(side, LAST + 1))

    def _shape(self) -> Shape:
        has = {title.holds for title in self.titles.values() if not title.side}
        faces = any(word.startswith("opp") for title in self.titles.values() for word in title.words)
        is_listed = {"match_id", "player"} <= has and bool(has & {"place", "score", "result"})
        is_roster = {"player", "rating"} <= has and not has & {"result", "played_at"}
        if is_roster and all(folded(self.cells[at]) == "id" for at in self._holding("match_id")):
            is_listed = False
        if is_listed and (not faces or has & {"place", "team"}):
            return "players"
        if faces:
            self._face_opponent()
        winners = [at for at, title in self.titles.items() if title.is_ranked and title.side == 1]
        if {"winner"} < {self.titles[at].words[0] for at in winners} & {"winner", "first", "1st"}:
            # Beside a winner, "First" and "Second" are only the order of play.
            for at, title in self.titles.items():
                if title.is_ranked and title.words[0] not in ("winner", "loser"):
                    self.titles[at] = title._replace(is_ranked=False)
        numbered, ranked = self._numbers(is_ranked=False), self._numbers(is_ranked=True)
        is_by_rank = len(ranked) > 1 and (ranked != [1, LAST] or self._holding("score", 1, is_ranked=True))
        if len(numbered) > 1 and not is_by_rank:
            return "sides"
        if len(ranked) > 1 and ranked[0] == 1:
            return "ranked"
        if "rating" in has and has & {"player", "team"}:
            if "player" not in has:
                self.titles |= dict.fromkeys(self._holding("team"), Title("player"))
            return "ratings"
        raise self._unknown(f"the header has no column for {_missing(has, numbered, ranked)}")

    def _face_opponent(self) -> None:
        """Against an opponent, "Player", "Partner" and "Player 2" are all the first side."""
        own = self._holding("player") or self._holding("team")
        for at, title in self.titles.items():
            if (
                at in own
                or title.holds == "partner"
                or (title.holds == "names" and title.words[0] == "player")
            ):
                self.titles[at] = Title("names", 1, words=("player",))

    def _sides(self, *, is_ranked: bool) -> list[SideColumns]:
        numbers = self._numbers(is_ranked=is_ranked)
        bare = self._holding("score")
        if len(bare) == len(numbers) and len({self.cells[at].casefold() for at in bare}) == 1:
            in_file = dict.fromkeys(
                t.side for t in self.titles.values() if t.side and t.is_ranked == is_ranked
            )
            for at, side in zip(bare, in_file, strict=False):
                self.titles[at] = Title("score", side, is_ranked)
        elif len(bare) == 1 and self._holding("score", 2) and not self._holding("score", 1):
            self.titles[bare[0]] = Title("score", 1)
        if self._holding("partner"):
            raise self._unknown("it is not clear whose partner a column holds")
        if not is_ranked:
            for at in self._holding("names", 1, is_ranked=True) or self._holding("team", 1, is_ranked=True):
                self.titles[at] = Title("winner")
        self._match_scores(numbers, is_ranked=is_ranked)
        return [self._side(number, is_ranked=is_ranked) for number in numbers]

    def _match_scores(self, numbers: list[int], *, is_ranked: bool) -> None:
        scored = [n for n in numbers if self._holding("score", n, is_ranked=is_ranked)]
        if scored and scored != numbers:
            raise self._unknown(
                f"the header has {len(numbers)} sides and a score for {len(scored)} of them. "
                "Teammates' columns all hold player1, or all player2"
            )

    def _side(self, number: int, *, is_ranked: bool) -> SideColumns:
        # Beside players, a team is only what they were called, or the club that they played as.
        names = self._holding("names", number, is_ranked=is_ranked)
        names = names or self._holding("team", number, is_ranked=is_ranked)
        # "Player 1" and "Player 1 username" are one person, not teammates.
        people = {
            at: tuple(w for w in self.titles[at].words if w not in ("name", "username")) for at in names
        }
        best = {
            people[at]: self.titles[at]
            for at in sorted(names, key=lambda at: "name" in self.titles[at].words)
        }
        names = [at for at in names if self.titles[at] == best[people[at]]]
        score = self._best(self._holding("score", number, is_ranked=is_ranked), "one side's score")
        words = frozenset(word for at in names for word in self.titles[at].words[:2])
        return SideColumns([*map(self._key, names)], None if score is None else self._key(score), words)

    def _key(self, at: int) -> str:
        key = quoted(self.cells[at]) + ":"
        if key in self.positions:
            key = f"{quoted(self.cells[at])} (column {at + 1}):"
        self.positions[key] = at
        return key

    def _check_result(self, sides: list[SideColumns]) -> None:
        written = self.positions.keys() & {"score", "result"}
        if sides[0].score or "winner" in self.positions:
            return
        if not written:
            raise self._unknown("the header has no column for the result, the winner or each side's score")
        first, second = (self.positions[side.names[0]] for side in sides[:2])
        if second < first and "home" in sides[0].words:
            raise self._unknown(
                "the away side comes first, so a result could be either way round. "
                "The side whose score is written first is player1, and the other player2"
            )


def _missing(has: set[str], numbered: list[int], ranked: list[int]) -> str:
    if ranked:
        return "the loser" if ranked[0] == 1 else "the winner"
    if numbered:
        return "the other side"
    if not has & {"match_id", "player", "place", "rating"}:
        return "who played, such as winner and loser"
    missing = [role for role in ("match_id", "player") if role not in has and "rating" not in has]
    if not has & {"place", "score", "rating"}:
        missing.append("place or score")
    return ", nor for ".join(missing or ["player"])
