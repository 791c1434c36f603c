"""How long a split takes and how near to even it comes: `python -m tests.benchmarks.teams`."""

import random
import time

from bot.ladder.systems.table import SYSTEMS
from bot.ladder.teams import MAX_PLAYERS, fairest
from tests.ladder.test_teams import rated

SEEDS = 3


def main():
    print("system   players  most CPU seconds  furthest from 50%, in points")
    for name in SYSTEMS:
        for count in (16, 17, 32, MAX_PLAYERS):
            seconds, misses = [], []
            for seed in range(SEEDS):
                odds, began = rated(name, count, random.Random(seed)), time.process_time()
                misses.append(abs(fairest(range(count), odds, 1).best[0].odds - 0.5))
                seconds.append(time.process_time() - began)
            print(f"{name:8} {count:7} {max(seconds):17.2f} {100 * max(misses):12.4f}")


if __name__ == "__main__":
    main()
