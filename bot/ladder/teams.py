"""Splitting players into two teams whose odds are as near to even as can be."""

import heapq
import random
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from bot.ladder.refusal import Refusal

# Sixteen players can be split in 6,435 ways, and every two more make it four times as many.
EXACT_UP_TO = 16
MAX_PLAYERS = 64
# How many splits are tried beyond that, and how many fruitless ones end a climb.
_TRIES = 2500
_PATIENCE = 250

Team = tuple[int, ...]
# The first team's chance.
Odds = Callable[[Team, Team], float]
# Players whose sides depend on one another's: the first lot plays against the second.
_Block = tuple[Team, Team]
# For each block, the lot that is on the first team.
_Choice = tuple[int, ...]


class Split(NamedTuple):
    first: Team
    second: Team
    odds: float


class Splits(NamedTuple):
    best: list[Split]
    is_exact: bool


def fairest(
    players: Sequence[int],
    odds: Odds,
    count: int,
    together: Iterable[Sequence[int]] = (),
    apart: Iterable[tuple[int, int]] = (),
) -> Splits:
    """The splits closest to even, best first. The teams differ in size by one at most."""
    if not 2 <= len(players) <= MAX_PLAYERS:
        raise Refusal(f"Teams are made of 2 to {MAX_PLAYERS} players, and that is {len(players)}.")
    blocks = _blocks(players, together, apart)
    search = _Search(blocks, odds)
    if 0 not in search.leads[0]:
        raise Refusal("No two teams of even size keep those players together and apart. Ask for less.")
    is_exact = len(blocks) <= EXACT_UP_TO
    if is_exact:
        for rest in product((0, 1), repeat=len(blocks) - 1):
            if search.is_level(choice := (0, *rest)):
                search.miss(choice)
    else:
        search.climb()
    return Splits(
        heapq.nsmallest(count, search.tried.values(), key=lambda split: abs(split.odds - 0.5)), is_exact
    )


def _blocks(
    players: Sequence[int], together: Iterable[Sequence[int]], apart: Iterable[tuple[int, int]]
) -> list[_Block]:
    links: dict[int, list[tuple[int, int]]] = {player: [] for player in players}
    pairs = [(group[0], other, 0) for group in together for other in group[1:]]
    for one, other, across in [*pairs, *((*pair, 1) for pair in apart)]:
        links[one].append((other, across))
        links[other].append((one, across))
    lots: dict[int, int] = {}
    blocks = []
    for player in players:
        if player in lots:
            continue
        lots[player], block = 0, [player]
        for member in block:
            for other, across in links[member]:
                if other not in lots:
                    lots[other] = lots[member] ^ across
                    block.append(other)
                elif lots[other] != lots[member] ^ across:
                    raise Refusal(
                        "With two teams, those players can't all be kept together and apart like that."
                    )
        blocks.append((tuple(p for p in block if not lots[p]), tuple(p for p in block if lots[p])))
    return blocks


class _Search:
    def __init__(self, blocks: list[_Block], odds: Odds) -> None:
        self._blocks, self._odds = blocks, odds
        self._steps = [(len(ours) - len(theirs), len(theirs) - len(ours)) for ours, theirs in blocks]
        self.tried: dict[_Choice, Split] = {}
        # Before each block, the first team's leads in numbers from which the teams can still end level.
        self.leads = [{-1, 0, 1}]
        for steps in reversed(self._steps):
            self.leads.insert(0, {lead - step for lead in self.leads[0] for step in steps})

    def is_level(self, choice: _Choice) -> bool:
        return abs(sum(steps[lot] for steps, lot in zip(self._steps, choice, strict=True))) <= 1

    def miss(self, choice: _Choice) -> float:
        """How far from even a split is. One and its mirror image are the same."""
        choice = tuple(lot ^ choice[0] for lot in choice)
        if choice not in self.tried:
            first, second = (
                tuple(p for block, lot in zip(self._blocks, choice, strict=True) for p in block[lot ^ team])
                for team in (0, 1)
            )
            self.tried[choice] = Split(first, second, self._odds(first, second))
        return abs(self.tried[choice].odds - 0.5)

    def climb(self) -> None:
        """From random splits, keep each swap that helps. Seeded, so that asking again changes nothing."""
        chance, idle = random.Random(0), _PATIENCE
        for _ in range(_TRIES):
            if idle >= _PATIENCE:
                choice, idle = self._any(chance), 0
                least = self.miss(choice)
            one = chance.randrange(len(choice))
            others = [index for index, lot in enumerate(choice) if lot != choice[one]]
            moved = {one, chance.choice(others or [one])}
            swapped = tuple(lot ^ (index in moved) for index, lot in enumerate(choice))
            idle += 1
            if self.is_level(swapped) and (miss := self.miss(swapped)) < least:
                choice, least, idle = swapped, miss, 0

    def _any(self, chance: random.Random) -> _Choice:
        lead, choice = 0, []
        for steps, possible in zip(self._steps, self.leads[1:], strict=True):
            choice.append(chance.choice([lot for lot in (0, 1) if lead + steps[lot] in possible]))
            lead += steps[choice[-1]]
        return tuple(choice)
