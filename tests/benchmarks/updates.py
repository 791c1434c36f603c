"""Time a rating update beside openskill and trueskill: python -m tests.benchmarks.updates DIR"""

import sys
from pathlib import Path
from time import process_time

from tests.benchmarks.histories import POOLS, pool, read
from tests.benchmarks.libraries import OpenSkill, TrueSkill
from tests.benchmarks.prediction import new_bayes

ROUNDS = 5


def microseconds(system, matches):
    began = process_time()
    for match in matches:
        system.rate(match)
    return (process_time() - began) / len(matches) * 1e6


def main(folder):
    shapes = {
        "duels": read(folder / "football.csv")[-5000:],
        "2v2": read(folder / "doubles.csv")[-3000:],
        "5v5": pool(0, **POOLS["5v5 pick-up"], games=2000),
        "4 players": read(folder / "riichi.csv"),
        "22 players": [match for match in read(folder / "f1.csv") if len(match.sides) == 22],
    }
    print("| µs a match | bayes | openskill | trueskill | openskill ÷ bayes |\n|---|---|---|---|---|")
    for name, matches in shapes.items():
        # Taking turns, so that a busy moment on the machine does not fall on one system.
        rounds = [
            [microseconds(new(), matches) for new in (new_bayes, OpenSkill, TrueSkill)] for _ in range(ROUNDS)
        ]
        ours, openskill, trueskill = map(min, zip(*rounds, strict=True))
        print(f"| {name} | {ours:.1f} | {openskill:.1f} | {trueskill:.0f} | {openskill / ours:.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
