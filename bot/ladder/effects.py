"""What one match did to one player on the main board."""

from typing import NamedTuple

from bot.ladder.career import Career
from bot.ladder.divisions import Division, division
from bot.ladder.matches import Player
from bot.ladder.replay import Replay


class Effect(NamedTuple):
    before: float
    after: float
    decay_won_back: int
    promoted_to: Division | None


def effect(replay: Replay, player: Player, before: Career | None, after: Career) -> Effect:
    rules, decay = replay.rules, replay.decay
    scope = rules.settings.main_scope
    owed = decay.points(player, before, after.day - 1, rules.calendar.season(after.day)) if before else 0
    promoted = rules.settings.divisions and division(after.progress) != division(
        before.progress if before else 0
    )
    return Effect(
        rules.opening(player, before, scope, after.day),
        after.form(scope).rating,
        owed - decay.totals[after.steps],
        division(after.progress) if promoted else None,
    )
