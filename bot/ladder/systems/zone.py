"""A combat ladder that counts kills and deaths, after the MSN Zone's."""

from collections.abc import Iterator
from math import log10

from bot.ladder.matches import Match, Player, Side
from bot.ladder.systems.base import Part
from bot.ladder.systems.points import PointsSystem

_MOST = 32
# The gap in rating at which a win is worth all of a game's points, or only the minimum.
_FULL_GAP = 400
_DUEL_TARGET = 10


class Zone(PointsSystem):
    def rate(self, match: Match) -> None:
        self.explain(match)

    def explain(self, match: Match) -> dict[Player, list[Part]]:
        mode = match.mode or self.settings.zone_mode
        explained = dict(_free_for_all(match) if mode == "free_for_all" else self._contest(match, mode))
        for player, parts in explained.items():
            self.skills[player] = (self.rating(player) + sum([part.points for part in parts]),)
        return explained

    def typical(self, match: Match) -> Match:
        kills = 1 if self.settings.zone_mode == "last_alive" else _DUEL_TARGET
        sides = []
        for side in match.sides:
            frags = (kills, 0) if side.place == 1 else (0, kills)
            sides.append(side._replace(frags=(frags,) * len(side.players)))
        return match._replace(sides=tuple(sides))

    def why_unmoved(self, *, won: bool) -> str:
        return "kills and deaths were level"

    def _contest(self, match: Match, mode: str) -> Iterator[tuple[Player, list[Part]]]:
        best = min([side.place for side in match.sides])
        firsts = [side for side in match.sides if side.place == best]
        players, total = len(match.players), sum([self.rating(player) for player in match.players])
        for side in match.sides:
            won = side.place == best
            opposition = (total - sum([self.rating(player) for player in side.players])) / (
                players - len(side.players)
            )
            points = (
                _first_to(side, firsts, players, match.target)
                if mode == "first_to"
                else _last_alive(side, players, won=won)
            )
            even = points / 2 if won else -points / 2
            for player in side.players:
                gap = max(-1.0, min(1.0, (opposition - self.rating(player)) / _FULL_GAP))
                strength = f"facing {'stronger' if gap > 0 else 'weaker'} opponents"
                if won and len(firsts) > 1:
                    yield player, [Part(f"a shared first place, {strength}", _MOST / 2 * gap)]
                    continue
                change = even + points / 2 * gap
                floor = max(1.0, change) if won else min(-1.0, change)
                yield (
                    player,
                    [
                        Part(f"half of the {points:.3g} points that the kills were worth", even),
                        Part(strength, change - even),
                        Part("every result moves at least one point", floor - change),
                    ],
                )


def _kills(side: Side) -> int:
    return sum([kills for kills, _ in side.frags])


def _first_to(side: Side, firsts: list[Side], players: int, target: int | None) -> float:
    winners = sum([len(first.players) for first in firsts])
    kills = max(map(_kills, firsts)) if side in firsts or target is None else target
    return min(_MOST, 1.6 * kills / ((1 + log10(winners)) * (1 - 1 / players)))


def _last_alive(side: Side, players: int, *, won: bool) -> float:
    opponents = players - len(side.players)
    if not won:
        return max(0, min(_MOST, (1 - _kills(side) / opponents) * players * 4))
    deaths = sum([deaths for _, deaths in side.frags]) if len(side.players) > 1 else 0
    return max(1, min(_MOST, (_kills(side) - deaths) / opponents * players * 4))


def _free_for_all(match: Match) -> Iterator[tuple[Player, list[Part]]]:
    for side in match.sides:
        for player, (kills, deaths) in zip(
            side.players, side.frags or [(0, 0)] * len(side.players), strict=True
        ):
            change = (kills - deaths) * _MOST / 30
            yield (
                player,
                [
                    Part("kills", kills * _MOST / 30),
                    Part("deaths", -deaths * _MOST / 30),
                    Part(f"no game moves anyone more than {_MOST}", max(-_MOST, min(_MOST, change)) - change),
                ],
            )
