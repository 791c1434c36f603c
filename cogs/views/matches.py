"""A match in words."""

from collections.abc import Mapping, Sequence

from bot.ladder.calendar import Calendar, moment
from bot.ladder.figures import Figures
from bot.ladder.matches import Match, Player, Side
from cogs.kit import text
from db.players import PlayerRow

People = Mapping[Player, PlayerRow]

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_TITLE_LIMIT = 200
_DESCRIPTION_LIMIT = 1200


def side_name(side: Side, people: People) -> str:
    return " & ".join(text.name(people[player].name) for player in side.players)


def _is_crowded(sides: Sequence[Side], people: People) -> bool:
    return (
        any(side.players[2:] for side in sides)
        or sum(len(side_name(side, people)) for side in sides) > _TITLE_LIMIT
    )


def team_name(side: Side, people: People) -> str:
    """Short, however many play."""
    return text.plain(text.short(people[side.players[0]].name)) + ("'s team" if side.players[1:] else "")


def scoreline(first: Side, second: Side) -> str:
    if first.score is None or second.score is None:
        return ""
    return f" {text.score(first.score)}–{text.score(second.score)}"


def headline(match: Match, people: People) -> str:
    """One line, within the length of a title."""
    sides = sorted(match.sides, key=lambda side: side.place)
    names = [side_name(side, people) for side in sides[:2]]
    if _is_crowded(sides[:2], people):
        names = [team_name(side, people) for side in sides[:2]]
    if len(sides) == 1:
        return f"Adjustment of {names[0]}'s points"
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
    scores = scoreline(first, second)
    return f"{names[0]} {'drew with' if first.place == second.place else 'beat'} {names[1]}{scores}"


def needs_listing(match: Match, people: People) -> bool:
    """Whether the headline leaves something out."""
    if len(match.sides) > 2 or any(side.frags and side.score is None for side in match.sides):
        return True
    return _is_crowded(match.sides, people)


def place_mark(match: Match, side: Side) -> str:
    return "•" if match.abandoned else _MEDALS.get(side.place, f"`{side.place}`")


def side_result(side: Side) -> str:
    return " · forfeit" if side.forfeit else "" if side.score is None else f" · {text.score(side.score)}"


def player_name(side: Side, player: Player, people: People) -> str:
    """With their kills and deaths, if there are any."""
    frags = " {}/{}".format(*side.frags[side.players.index(player)]) if side.frags else ""
    return text.name(people[player].name) + frags


def side_line(match: Match, side: Side, people: People) -> str:
    names = " & ".join(player_name(side, player, people) for player in side.players)
    return f"{place_mark(match, side)} {names}{side_result(side)}"


def adjustment(match: Match, points: float, people: People, figures: Figures) -> str:
    return f"Adjustment of {side_name(match.sides[0], people)}'s points by {figures.difference(points)}"


def substitution(before: Match, after: Match, people: People) -> str | None:
    """Who came in for whom, which is easily missed in two long lists."""
    came, went = (
        [text.name(people[player].name) for player in one.players if player not in other.players]
        for one, other in ((after, before), (before, after))
    )
    return f"{came[0]} in place of {went[0]}" if len(came) == len(went) == 1 else None


def circumstances(match: Match, calendar: Calendar) -> str:
    details = [
        f"{text.day(calendar.day(match.at))} {moment(match.at, calendar.zone):%H:%M}",
        match.event and text.plain(match.event),
        match.mode and match.mode.replace("_", " "),
        match.target and f"to {match.target}",
    ]
    return ", ".join(each for each in details if each)


def described(match: Match, people: People, calendar: Calendar, *, in_lines: bool = False) -> str:
    """All that a correction can change: on one line, or with a line for each side that has to be listed."""
    when = circumstances(match, calendar)
    if not (needs_listing(match, people) or match.sides[0].frags):
        return f"{headline(match, people)} ({when})"
    lines = [side_line(match, side, people) for side in sorted(match.sides, key=lambda side: side.place)]
    if in_lines:
        shortened = [text.short(line, _DESCRIPTION_LIMIT // 2 - 20) for line in lines]
        return f"{when}\n{text.fitted(shortened, _DESCRIPTION_LIMIT)}"
    return f"{text.short(', '.join(lines), _DESCRIPTION_LIMIT)} ({when})"
