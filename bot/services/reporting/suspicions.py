"""Patterns that a moderator should see before confirming. None of them proves anything."""

from typing import NamedTuple

from bot.ladder.matches import LOSS, Match, Player, outcomes
from bot.services.ladders import Ladder
from bot.services.ledger import log
from db import matches
from db.connection import Session
from db.matches import MatchRow

_DAY = 86_400
# Another report between the same players this close in time may be the same game.
_NEARBY = 3 * 3600
# Longer than a best of three and a rematch.
_LONG_RUN = 5
# An account is new until it has this many games.
NEW_GAMES = 10
_FEEDING = 3
# A few wins a day over a friend who is not new make no long run, but they soon make this many.
_FARMING = 8


class Suspicions(NamedTuple):
    # The latest other report between the same players, and whether it has the same result.
    nearby: tuple[int, bool] | None = None
    # How many games these players have had in 24 hours, if that is a lot.
    run: int | None = None
    # A new player, and how many games they have had: all of them losses to this opponent.
    feeding: tuple[Player, int] | None = None
    # The winner, and how many of their latest games were all wins over this opponent.
    farming: tuple[Player, int] | None = None


def _claims(match: Match) -> dict[object, object]:
    """All that a report says, whatever the order in which it names sides and players."""
    claims: dict[object, object] = {
        "abandoned": match.abandoned,
        "event": match.event,
        "mode": match.mode,
        "target": match.target,
    }
    for side in match.sides:
        who = frozenset(side.players)
        claims |= {
            (who, "place"): side.place,
            (who, "score"): side.score,
            (who, "forfeit"): side.forfeit or None,
        }
        claims[who, "frags"] = dict(zip(side.players, side.frags, strict=False)) or None
    return claims


def same_result(one: Match, other: Match, *, exactly: bool = False) -> bool:
    """The same sides in the same places, and the same details where both have them."""
    ours, theirs = _claims(one), _claims(other)
    if exactly or ours.keys() != theirs.keys():
        return ours == theirs
    return all(ours[key] == theirs[key] or None in (ours[key], theirs[key]) for key in ours)


async def suspicions(tx: Session, ladder: Ladder, row: MatchRow, match: Match) -> Suspicions:
    nearby, run = None, 0
    for other_row, seats in await matches.around(
        tx, ladder.id, match.players[0], match.at - _DAY, match.at + _DAY
    ):
        other = log.match_of(other_row, seats)
        if {*other.players} == {*match.players} and other_row.number <= row.number:
            run += 1
            is_same = same_result(match, other)
            is_rival = other_row.status != "confirmed" and other_row.reporter_id != row.reporter_id
            is_echo = is_same and other_row.reporter_id != row.reporter_id
            is_near = abs(match.at - other.at) <= _NEARBY and (is_same or is_rival)
            if other_row.number < row.number and (is_echo or is_near):
                nearby = other_row.number, is_same
    feeding = await _feeding(tx, ladder, match)
    farming = None if feeding else await _farming(tx, ladder, match)
    return Suspicions(nearby, run if run >= _LONG_RUN else None, feeding, farming)


def _loss(match: Match) -> tuple[Player, Player] | None:
    """The loser and the winner of a duel."""
    if len(match.players) != 2 or LOSS not in (results := outcomes(match.sides)):
        return None
    loser = results.index(LOSS)
    return match.players[loser], match.players[1 - loser]


async def _latest(tx: Session, ladder: Ladder, player: Player, other: Player) -> tuple[list[Match], bool]:
    """Those of a player's latest games that count or may yet, and whether the player is new.

    None are read if too few were with the other to make a pattern, as is usual.
    """
    if await matches.count_together(tx, player, other, NEW_GAMES + 1) < min(_FEEDING, _FARMING):
        return [], False
    found = await matches.latest(tx, ladder.id, ladder.imports, [player], NEW_GAMES + 1)
    games = [
        log.match_of(row, seats) for row, seats in found if row.status in ("pending", "disputed", "confirmed")
    ]
    return games, len(found) <= NEW_GAMES


async def _feeding(tx: Session, ladder: Ladder, match: Match) -> tuple[Player, int] | None:
    if (loss := _loss(match)) is None:
        return None
    games, is_new = await _latest(tx, ladder, *loss)
    is_feeding = is_new and len(games) >= _FEEDING and all(_loss(game) == loss for game in games)
    return (loss[0], len(games)) if is_feeding else None


async def _farming(tx: Session, ladder: Ladder, match: Match) -> tuple[Player, int] | None:
    if (loss := _loss(match)) is None:
        return None
    games = (await _latest(tx, ladder, loss[1], loss[0]))[0][:_FARMING]
    is_farming = len(games) == _FARMING and all(_loss(game) == loss for game in games)
    return (loss[1], _FARMING) if is_farming else None
