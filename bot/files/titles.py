"""What one column's title means."""

import re
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from bot.files.words import ORDINALS

# Each column's other names, as `_squeezed` gives them. Of several in one header, the earliest here wins.
SYNONYMS = {
    "match_id": "match matchno matchnumber matchnr gameid gameno gamenumber gamenr raceid game race id",
    "played_at": "played playedon dateplayed datetime matchdate gamedate timestamp date datum fecha when",
    "time": "timeplayed starttime matchtime",
    "player": "playername name username user nickname nick participant competitor member driver playerid",
    "team": "side teamname teamid teamno teamnumber",
    "place": "placement placing finish finishposition finishingposition position pos rank ranking standing",
    "score": "scores finalscore teamscore points pts goals scoreline sets ft",
    "result": "results outcome matchresult gameresult res wl winloss ftr yourresult",
    "draw": "tie drawn tied isdraw",
    "rating": "startingrating startrating currentrating elo elorating currentelo mmr glicko",
    "discord_id": "discorduserid",
    "kills": "frags",
    "deaths": "",
    "forfeit": "forfeited walkover",
    "abandoned": "",
    "event": "eventname",
    "event_value": "",
    "mode": "",
    "target": "",
}
LAST = 1000

_RANKED = {
    **dict.fromkeys(["winner", "winners", "winning", "won", "victor", "w"], 1),
    **dict.fromkeys(["loser", "losers", "losing", "lost", "defeated", "l", "last"], LAST),
    "runnerup": 2,
}
_NAMED = {
    **dict.fromkeys(["home", "host", "white", "challenger", "your", "you", "my"], 1),
    **dict.fromkeys(
        ["away", "visitor", "visiting", "black", "challenged", "opponent", "opponents", "opp"], 2
    ),
}
# These have no customary order, so the header's own is taken.
COLOURS = ("red", "blue", "orange", "yellow", "green")
_INDEXES = {"a": 1, "b": 2, "c": 3, "d": 4, "one": 1, "two": 2, "three": 3, "four": 4}
_SCORES = {"score", "scores", "points", "pts", "goals", "games", "sets", "frames", "legs", "wins"}
_TEAMS = {"team", "side", "t", "pair"}
_PLAYERS = {"player", "players", "p", "partner", "teammate", "offense", "defense", "attack", "defence"}
_FILLERS = {"name", "names", "username", "s", "the", "of", "who", "place", "match", "game", "final"}
_KNOWN = {*_RANKED, *_NAMED, *COLOURS, *_SCORES, *_TEAMS, *_PLAYERS, *_FILLERS}
_WORD = re.compile(r"\d{1,3}(?:st|nd|rd|th)\b|\d{1,3}|runner.?up|[^\W\d_]+")
_GLUED = re.compile(r"(home|away|winner|loser|team|player|score)(?=team|player|score|goals|name|[ab]\b)")
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th)")
_OFTEN_MISSPELT = ("winner", "loser", "player", "score", "result", "opponent", "date", "rating", "timestamp")
_REAL_WORDS = {
    "winter",
    "winger",
    "scorer",
    "scored",
    "store",
    "played",
    "lower",
    "dates",
    "racing",
    "ranking",
}


class Title(NamedTuple):
    # A key of `SYNONYMS`; or, for one side's column, "names", "team" or "score".
    holds: str
    # The side's number, or with `is_ranked` its place. 0 for a column that is not one side's.
    side: int = 0
    is_ranked: bool = False
    # Of several columns that hold the same, the lowest is read.
    preference: int = 0
    words: tuple[str, ...] = ()


def _squeezed(title: str) -> str:
    return "".join(filter(str.isalnum, title.partition("(")[0].casefold()))


_PLAIN = {
    title: Title(column, preference=rank)
    for column, synonyms in SYNONYMS.items()
    for rank, title in enumerate([_squeezed(column), *synonyms.split()])
}


@lru_cache(maxsize=1024)
def meaning(title: str) -> Title | None:
    words = _words(title)
    if words in (["partner"], ["teammate"]):
        return Title("partner")
    # Only by itself, as a team's defender is one of its players.
    if set(words) - _SCORES - _FILLERS == {"defender"}:
        found = _sided(["challenged" if word == "defender" else word for word in words])
        return found and found._replace(words=tuple(words))
    # The brackets matter in "Score (winner)", and do not in "Winner (full name)".
    return _sided(words) or _PLAIN.get(_squeezed(title)) or _sided(_words(title.partition("(")[0]))


def respelt(title: str) -> str:
    """The title with slips such as "Looser" and "Scroe" put right."""
    return " ".join(map(_respelt, _words(title)))


def _respelt(word: str) -> str:
    if word in _KNOWN or word in _REAL_WORDS or word in _PLAIN:
        return word
    alike = [known for known in _OFTEN_MISSPELT if known[0] == word[0] and abs(len(known) - len(word)) < 2]
    shuffled = [known for known in alike if sorted(known) == sorted(word)]
    return next(iter(shuffled or get_close_matches(word, alike, 1, 0.8)), word)


def _words(title: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", title[:100]).casefold()
    return [re.sub(r"\W", "", word) for word in _WORD.findall(_GLUED.sub(r"\1 ", spaced))]


def _ordinal(word: str) -> int:
    found = _ORDINAL.fullmatch(word)
    return int(found[1]) if found else ORDINALS.index(word) + 1 if word in ORDINALS else 0


def _index(word: str) -> int:
    return int(word) if word.isdecimal() else _INDEXES.get(word, 0)


def _sided(words: list[str]) -> Title | None:
    if not words or not all(word in _KNOWN or _index(word) or _ordinal(word) for word in words):
        return None
    has = set(words)
    # "First name" is part of a name, and "Games won", "W" and "Lost" are totals.
    if ("name" in has and has & {"first", "second", "last"}) or (
        has & {"won", "lost", "w", "l"} and not has & {"who", "score", "pts"}
    ):
        return None
    nouns = [word for word in words if word in _TEAMS or word in _PLAYERS]
    indexes = [index for index in map(_index, words) if index]
    is_team = bool(nouns) and nouns[-1] in _TEAMS and len(indexes) < 2
    holds = "score" if has & _SCORES else "team" if is_team else "names"
    side, is_ranked = _side(words, indexes, has_noun=bool(nouns))
    if not side:
        return None
    if holds == "score":
        # A player's own score, or one set's, is not the side's.
        if len(indexes) > (not has & {*_RANKED, *_NAMED, *COLOURS}):
            return None
        return Title(holds, side, is_ranked, int("score" not in has), tuple(words))
    return Title(holds, side, is_ranked, 0, tuple(words))


def _side(words: list[str], indexes: list[int], *, has_noun: bool) -> tuple[int, bool]:
    for word in words:
        if word in _RANKED:
            return _RANKED[word], True
        if word in _NAMED:
            return _NAMED[word], False
        if word in COLOURS:
            return LAST + 1 + COLOURS.index(word), False
    if place := max(map(_ordinal, words)):
        # The "first player" moved first, and need not have won.
        return place, "place" in words or not has_noun
    after_team = [_index(word) for before, word in pairwise(words) if before in _TEAMS]
    if len(words) < 2 or not indexes or all(map(str.isdecimal, words)) or {"game", "match"} & {*words}:
        return 0, False
    if "place" in words:
        # "Place 1" holds a name, but "Player 1 place" holds a number.
        return (0, False) if has_noun else (indexes[0], True)
    return next(filter(None, after_team), indexes[0]), False
