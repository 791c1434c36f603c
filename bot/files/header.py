"""Which column is which."""

from bot.files.problems import UnknownColumns, listed
from bot.ladder.refusal import Refusal

# Each column's other names, as `_squeezed` gives them. Of several in one header, the earliest here wins.
_SYNONYMS = {
    "match_id": "match matchno matchnumber matchnr gameid gameno gamenumber gamenr raceid game race id",
    "played_at": "played playedon dateplayed datetime timestamp matchdate gamedate date datum fecha when",
    "time": "timeplayed starttime matchtime",
    "player": "playername name username user nickname nick participant competitor member driver playerid",
    "team": "side teamname teamid teamno teamnumber",
    "place": "placement placing finish finishposition finishingposition position pos rank ranking standing",
    "score": "scores finalscore teamscore points pts goals",
    "discord_id": "discorduserid",
    "kills": "frags",
    "deaths": "",
    "forfeit": "forfeited",
    "abandoned": "",
    "event": "eventname",
    "event_value": "",
    "mode": "",
    "target": "",
}


def _squeezed(title: str) -> str:
    return "".join(filter(str.isalnum, title.partition("(")[0].casefold()))


_MEANINGS = {
    title: (column, rank)
    for column, synonyms in _SYNONYMS.items()
    for rank, title in enumerate([_squeezed(column), *synonyms.split()])
}


def likeness(row: list[str]) -> int:
    """How many of our columns this row names."""
    return len({_MEANINGS[title][0] for title in map(_squeezed, row) if title in _MEANINGS})


def find_columns(header: list[str], line: int) -> dict[str, int]:
    """The position of each column that we know."""
    found: dict[str, list[tuple[int, int]]] = {}
    for position, title in enumerate(map(_squeezed, header)):
        if title in _MEANINGS:
            column, rank = _MEANINGS[title]
            found.setdefault(column, []).append((rank, position))
    missing = [column for column in ("match_id", "player") if column not in found]
    if not found.keys() & {"place", "score"}:
        missing.append("place or score")
    if missing:
        raise UnknownColumns(
            f"Line {line}: the header ({listed(header)}) has no column for {', nor for '.join(missing)}. "
            "Use the header match_id,played_at,player,team,place,score with a row for each player in each "
            "match, and save as CSV UTF-8."
        )
    for column, candidates in found.items():
        candidates.sort()
        if len(titles := [header[at] for rank, at in candidates if rank == candidates[0][0]]) > 1:
            raise Refusal(f"Line {line}: the columns {listed(titles)} each mean {column}. Keep only one.")
    return {column: candidates[0][1] for column, candidates in found.items()}


def parse_columns(text: str) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in text.split(",") if pair.strip()]
    return {title.strip(): role.strip() for title, _, role in pairs}
