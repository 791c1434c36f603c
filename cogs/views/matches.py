"""A match in words."""

from collections.abc import Mapping

from bot.ladder.matches import Match, Player, Side
from cogs.kit import text
from db.players import PlayerRow

People = Mapping[Player, PlayerRow]

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_TITLE_LIMIT = 200


def side_name(side: Side, people: People) -> str:
    return " & ".join(text.name(people[player].name) for player in side.players)


def headline(match: Match, people: People) -> str:
    """One line, within the length of a title."""
    sides = sorted(match.sides, key=lambda side: side.place)
    names = [side_name(side, people) for side in sides[:2]]
    if sum(map(len, names)) > _TITLE_LIMIT:
        names = [
            text.plain(text.short(people[side.players[0]].name)) + ("'s team" if side.players[1:] else "")
            for side in sides[:2]
        ]
    first, second = sides[:2]
    if len(sides) > 2:
        field = f"{len(sides)} {'players' if len(match.players) == len(sides) else 'sides'}"
        if match.abandoned:
            return f"Abandoned game of {field}"
        return (
            f"Shared first place in a game of {field}"
            if first.place == second.place
            else f"{names[0]} won a game of {field}"
        )
    if match.abandoned:
        return f"{names[0]} v {names[1]}, abandoned"
    if second.forfeit:
        return f"{names[0]} beat {names[1]} by forfeit"
    scores = (
        ""
        if first.score is None or second.score is None
        else f" {text.score(first.score)}–{text.score(second.score)}"
    )
    return f"{names[0]} {'drew with' if first.place == second.place else 'beat'} {names[1]}{scores}"


def needs_listing(match: Match, people: People) -> bool:
    """Whether the headline leaves something out."""
    if len(match.sides) > 2 or any(side.frags and side.score is None for side in match.sides):
        return True
    return sum(len(side_name(side, people)) for side in match.sides) > _TITLE_LIMIT


def side_line(match: Match, side: Side, people: People) -> str:
    place = "•" if match.abandoned else _MEDALS.get(side.place, f"`{side.place}`")
    result = " · forfeit" if side.forfeit else "" if side.score is None else f" · {text.score(side.score)}"
    frags = [f" {kills}/{deaths}" for kills, deaths in side.frags] or [""] * len(side.players)
    names = (text.name(people[player].name) + own for player, own in zip(side.players, frags, strict=True))
    return f"{place} {' & '.join(names)}{result}"
