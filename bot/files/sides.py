"""The sides of one match, from what a file says about each of its players."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from bot.files.numbers import write_number
from bot.ladder.matches import ScoreOrder, Side, places_from

# The place of a side for which the file states none.
UNPLACED = 0

T = TypeVar("T")


class BadMatch(Exception):
    """Rows that make no match together. The text follows the match's id in a sentence."""


def agreed(values: Iterable[T | None]) -> list[T]:
    """The distinct values stated. People often write what rows share on the first of them only."""
    return [value for value in dict.fromkeys(values) if value is not None]


def join_teams(
    keys: Sequence[str | int], labels: Sequence[str], alone: Sequence[Side]
) -> tuple[tuple[str, ...], tuple[Side, ...]]:
    """The labels and sides of a match, from each row's team and its side of one player."""
    teams: dict[str | int, list[Side]] = {}
    for key, side in zip(keys, alone, strict=True):
        teams.setdefault(key, []).append(side)
    if len(teams) < 2:
        raise BadMatch("has only one side. Add the opponent's row, or give opponents different teams.")
    return tuple([labels[keys.index(key)] for key in teams]), tuple(map(_join, teams.values()))


def _join(team: list[Side]) -> Side:
    players, stated, scored, forfeits, frags = zip(*team, strict=True)
    if len({side[1:] for side in team}) == 1:
        return Side(sum(players, ()), stated[0], scored[0], forfeits[0], sum(frags, ()))
    places, scores = set(stated) - {UNPLACED}, set(scored) - {None}
    if len(places) > 1:
        raise BadMatch(
            f"has teammates in places {min(places)} and {max(places)}. "
            "Give teammates the same place, or leave team empty if each played alone."
        )
    # They could be shares to add up or a slip in a total, and either guess can change the winner.
    if len(scores) > 1:
        raise BadMatch(
            f"has teammates with scores {write_number(min(scores))} and {write_number(max(scores))}. "
            "Write the whole team's score on each of its rows."
        )
    return Side(
        sum(players, ()),
        places.pop() if places else UNPLACED,
        scores.pop() if scores and not any(forfeits) else None,
        any(forfeits),
        tuple(own[0] if own else (0, 0) for own in frags) if any(frags) else (),
    )


def settle_places(sides: tuple[Side, ...], order: ScoreOrder, *, abandoned: bool) -> tuple[Side, ...]:
    """Fills in the places that are not stated, and checks that a forfeit is a loss."""
    played = [side for side in sides if not side.forfeit]
    places = [side.place for side in played]
    if not any(places):
        scores = [side.score for side in played if side.score is not None]
        if len(scores) == len(played):
            places = places_from(scores, order)
        elif abandoned or len(played) == 1:
            places = [1] * len(played)
        else:
            raise BadMatch("has no result. Give every side a place, or every side a score.")
    elif not all(places):
        raise BadMatch("has places for only some sides. Give every side a place.")
    last = max(places, default=0)
    if not abandoned and any(side.forfeit and UNPLACED < side.place <= last for side in sides):
        raise BadMatch("has a side that forfeited and did not lose. Mark only the side that walked out.")
    remaining = iter(places)
    behind = max(last, len(played)) + 1
    return tuple(
        Side(side.players, (side.place or behind) if side.forfeit else next(remaining), *side[2:])
        for side in sides
    )
