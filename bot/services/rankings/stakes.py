"""The odds of a game that is yet to be played, and what it would be worth."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.ladder.effects import Effect, effect
from bot.ladder.matches import Match, Player, Side
from bot.ladder.replay import Replay
from bot.services.ladders import Ladder
from bot.services.ledger.replaying import careers_before, remind, replay_after, replay_before
from db import history
from db.connection import Session
from db.matches import END


class Stakes(NamedTuple):
    # The first player's chance, if they do not draw.
    odds: float
    # What each of the two would get; None past the repeat limit.
    if_first_wins: tuple[Effect, Effect] | None
    if_second_wins: tuple[Effect, Effect] | None
    # The kills that this assumes of the winner, on a ladder that counts them.
    kills: int | None


async def ready(tx: Session, ladder: Ladder, players: Sequence[Player], now: int) -> tuple[Replay, int]:
    """A replay that is about to play these players' next match, and the time of that match."""
    replay = await replay_before(tx, ladder, END, players)
    return replay, _turned(replay, players, now)


def _turned(replay: Replay, players: Sequence[Player], now: int) -> int:
    # A match dated today counts as played at noon, which may be ahead.
    at = max(now, replay.resumed_at)
    replay.turn_to(at)
    replay.admit(players, at)
    return at


async def stakes(tx: Session, ladder: Ladder, first: Player, second: Player, now: int) -> Stakes:
    careers, results = await careers_before(tx, ladder, END, [first, second]), []
    mark = await history.mark_before(tx, ladder.generation, END)
    for places in ((2, 1), (1, 2)):
        replay = await replay_after(tx, ladder, mark)
        if mark:
            await remind(tx, ladder, replay, END, careers)
        at = _turned(replay, [first, second], now)
        system = replay.tables["lifetime"].system
        match = system.typical(Match(at, (Side((first,), places[0]), Side((second,), places[1]))))
        (odds,) = system.odds(match)
        if not replay.play(match):
            return Stakes(odds, None, None, None)
        ours, theirs = (effect(replay, who, careers.get(who), replay.career(who)) for who in (first, second))
        results.append((ours, theirs))
    return Stakes(odds, results[1], results[0], next((kills for kills, _ in match.sides[0].frags), None))
