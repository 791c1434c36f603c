"""What a result from an earlier day would give back."""

from bot.ladder.divisions import MASTER
from bot.ladder.matches import Match, Player
from bot.services.ladders import Ladder
from bot.services.ledger.replaying import careers_before, replay_before
from db import history
from db.connection import Session
from db.matches import END, Position


async def decay_undone(
    tx: Session, ladder: Ladder, position: Position, match: Match, now: int
) -> dict[Player, int]:
    """The points of decay that each player would no longer have lost, by not having been idle that day."""
    calendar = ladder.calendar
    day = calendar.day(match.at)
    season = calendar.season(day)
    if match.abandoned or not ladder.settings.decay or not day < calendar.day(now) <= season.last:
        return {}
    decay = (await replay_before(tx, ladder, END)).decay
    undone = {}
    for player, career in (await careers_before(tx, ladder, position, match.players)).items():
        if career.progress == MASTER:
            closed = calendar.day(await history.next_at(tx, ladder.generation, player, match.at) or now) - 1
            steps = decay.grown(player, decay.steps(player, career, day - 1, season), day, closed, season)
            if (points := decay.points(player, career, closed, season) - decay.totals[steps]) > 0:
                undone[player] = points
    return undone
