"""Time `topseed rate` as a whole process, beside a plain script that reads the same file into openskill.

python -m tests.benchmarks.rate_command [results files of duels]
"""

import os
import random
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from time import perf_counter

ROUNDS = 7
DUELS = 50_000

PLAIN_SCRIPT = """
import csv, sys
from openskill.models import PlackettLuce

model, ratings, matches = PlackettLuce(), {}, {}
with open(sys.argv[1], newline="", encoding="utf-8") as file:
    for row in csv.DictReader(file):
        matches.setdefault(row["match_id"], []).append((row["player"], int(row["place"])))
for rows in matches.values():
    teams = [[ratings.get(name) or model.rating()] for name, _ in rows]
    for (name, _), (rating,) in zip(rows, model.rate(teams, ranks=[place for _, place in rows])):
        ratings[name] = rating
for name, rating in sorted(ratings.items(), key=lambda entry: -entry[1].ordinal()):
    print(name, rating.ordinal())
"""


def generate(path, seed):
    """Duels with scores among 2,000 players, each at its own second."""
    draw, at = random.Random(seed), datetime(2022, 1, 1, tzinfo=UTC)
    skills = [draw.gauss(0, 1) for _ in range(2000)]
    lines = ["match_id,played_at,player,team,place,score"]
    for number in range(1, DUELS + 1):
        at += timedelta(seconds=draw.randint(1, 4000))
        pair = draw.sample(range(len(skills)), 2)
        scores = [max(0, round(draw.gauss(5 + skills[player], 2))) for player in pair]
        for team, (player, score) in enumerate(zip(pair, scores, strict=True), 1):
            place = 1 + (score < max(scores))
            lines.append(f"{number},{at:%Y-%m-%dT%H:%M:%SZ},Player {player},{team},{place},{score}")
    path.write_text("\n".join(lines) + "\n")
    return path


def seconds(command, environment):
    began = perf_counter()
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    return perf_counter() - began


def main(files, folder):
    # Both run from compiled bytecode, as installed programs do. The first round compiles it.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}
    commands = [Path(sys.executable).with_name("topseed"), "rate"], [sys.executable, "-c", PLAIN_SCRIPT]
    seed = random.randrange(10**6)
    print("| Median seconds | topseed rate | openskill script | Ratio | Range |\n|---|---|---|---|---|")
    for file in [*files, generate(folder / f"generated-{seed}.csv", seed)]:
        # Taking turns, so that a busy moment on the machine does not fall on one program.
        rounds = [[seconds([*each, file], environment) for each in commands] for _ in range(ROUNDS + 1)][1:]
        ours, theirs = map(median, zip(*rounds, strict=True))
        ratios = [script / topseed for topseed, script in rounds]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"| {file.name} | {ours:.2f} | {theirs:.2f} | {median(ratios):.2f} | {spread} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main([Path(name) for name in sys.argv[1:]], Path(scratch))
