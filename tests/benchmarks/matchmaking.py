"""An evening of 200 players, matched by the matchmaker and in the order of arrival.

`python -m tests.benchmarks.matchmaking` prints the mean distance from even odds and the waits, then the time of
one turn of a full queue. Ratings come from a simulated history, and stay as they are during the evening.
"""

import heapq
from functools import cache
from random import Random
from statistics import fmean, quantiles
from time import perf_counter
from typing import NamedTuple

from bot.ladder import matchmaking
from bot.ladder.formats import Format
from bot.ladder.matches import Match, Side
from bot.ladder.matchmaking import Waiting
from bot.ladder.replay import Replay
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from bot.ladder.systems.points import expectation

PLAYERS, EVENING, TICK = 200, 4 * 3600, 30
START = 1_770_000_000


class Evening(NamedTuple):
    # For each game: from even by the published odds and by the players' true strengths.
    distances: list[float]
    true_distances: list[float]
    rematches: list[bool]
    # Of everyone who joined, including those who were still waiting at the end.
    waits: list[int]


@cache
def club(seed, players=PLAYERS, system="bayes"):
    """True strengths, and a system that has seen 30 duels of each player."""
    random, replay = Random(seed), Replay(Rulebook(Settings(system=system)))
    strengths, games = [random.gauss(0, 200) for _ in range(players)], 15 * players
    for game in range(games):
        first, second = random.sample(range(players), 2)
        won = random.random() < expectation(strengths[first] - strengths[second])
        replay.play(Match(START - 600 * (games - game), (Side((first,), 2 - won), Side((second,), 1 + won))))
    return strengths, replay.tables["lifetime"].system


def first_come(queue, shape, system, at, patience):
    players = [each.player for each in queue[: shape.players]]
    return [(tuple(players[0::2]), tuple(players[1::2]))] if len(players) == shape.players else []


def first_come_balanced(queue, shape, system, at, patience):
    return matchmaking.make_games(queue[: shape.players], shape, system, at, 0)


def evening(seed, shape, games_each, choose):
    """Everyone comes at a random time, and queues again a little after each game of 10 to 20 minutes."""
    (strengths, system), random = club(seed), Random(seed)
    events = [(random.randrange(EVENING), player) for player in range(PLAYERS)]
    events += [(at, -1) for at in range(0, EVENING, TICK)]
    heapq.heapify(events)
    queue, joined, playing_until, left, played = {}, {}, {}, [games_each] * PLAYERS, []
    met, result = matchmaking.recent_opponents([]), Evening([], [], [], [])
    while events and events[0][0] < EVENING:
        now, player = heapq.heappop(events)
        if player >= 0:
            queue[player] = joined[player] = now
        crowd = sum(at >= now - matchmaking.CROWD_SECONDS for at in joined.values())
        waiting = [Waiting(each, now - at, frozenset(met[each])) for each, at in queue.items()]
        present = len(queue) + sum(at > now for at in playing_until.values())
        for sides in choose(waiting, shape, system, START + now, matchmaking.patience(shape, crowd, present)):
            (odds,) = system.odds(Match(START + now, tuple(Side(side, 1) for side in sides)))
            ours, theirs = (fmean(strengths[each] for each in side) for side in sides)
            result.distances.append(abs(odds - 0.5))
            result.true_distances.append(abs(expectation(ours - theirs) - 0.5))
            result.rematches.extend(other in met[each] for each in sides[0] for other in sides[1])
            played.append({each: number for number, side in enumerate(sides) for each in side})
            met, over = matchmaking.recent_opponents(reversed(played[-200:])), now + random.randint(600, 1200)
            for each in played[-1]:
                result.waits.append(now - queue.pop(each))
                playing_until[each] = over
                left[each] -= 1
                if left[each]:
                    heapq.heappush(events, (over + random.randint(10, 300), each))
    result.waits.extend(EVENING - at for at in queue.values())
    return result


def main():
    print("format games joins/min chooser              distance ratio (worst)  true rematch  wait  p95  most")
    for shape in (Format(2, 1), Format(2, 5)):
        for games_each in (1, 3, 8):
            choosers = [first_come, *[first_come_balanced] * (shape.side_size > 1), matchmaking.make_games]
            runs = {each: [evening(seed, shape, games_each, each) for seed in range(5)] for each in choosers}
            plain = [fmean(run.distances) for run in runs[first_come]]
            for choose, evenings in runs.items():
                means = [fmean(run.distances) for run in evenings]
                worst = max(ours / theirs for ours, theirs in zip(means, plain, strict=True))
                _, true, again, waits = (
                    [x for run in part for x in run] for part in zip(*evenings, strict=True)
                )
                print(
                    f"{shape!s:6} {games_each:5} {len(waits) / len(evenings) / (EVENING / 60):9.1f}"
                    f" {choose.__name__:20} {fmean(means):8.3f} {fmean(means) / fmean(plain):5.2f}"
                    f" ({worst:.2f}) {fmean(true):6.3f} {fmean(again):7.1%} {fmean(waits):4.0f}s"
                    f" {quantiles(waits, n=20)[-1]:3.0f}s {max(waits):4}s"
                )
    _, system = club(0, 1000)
    for shape in map(Format.read, ("1v1", "5v5", "8v8", "12v12", "ffa 8", "ffa 24")):
        for seconds in (0, matchmaking.PATIENCE):
            queue, began = [Waiting(player, seconds) for player in range(1000)], perf_counter()
            games = matchmaking.make_games(queue, shape, system, START, matchmaking.PATIENCE)
            print(
                f"1,000 for {shape}, after {seconds} s: {len(games)} games in {perf_counter() - began:.3f} s"
            )


if __name__ == "__main__":
    main()
