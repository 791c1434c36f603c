"""Measure how well `bayes` predicts, and how its shown rating behaves.

python -m tests.benchmarks.prediction DIR [further results files]
"""

import sys
from collections import Counter
from datetime import UTC
from itertools import combinations
from math import log
from pathlib import Path
from statistics import fmean, median

from bot.ladder.calendar import Calendar
from bot.ladder.matches import WIN, outcomes
from bot.ladder.settings import Settings
from bot.ladder.systems.bayes import Bayes
from tests.benchmarks.histories import CLUBS, POOLS, REAL, club, pool, races, read, window, without_scores
from tests.benchmarks.libraries import Elo, Glicko, OpenSkill, TrueSkill

RIVALS = {"Elo": Elo, "Glicko": Glicko, "openskill": OpenSkill, "trueskill": TrueSkill}
# The best library on each history, measured apart by the same method: riix's Glicko-2, Elo,
# trueskillthroughtime, Elo.
BEST_KNOWN = {"football": 0.5048, "doubles": 0.6357, "f1": 0.5810, "riichi": 0.7045}


def new_bayes():
    return Bayes(Settings(), Calendar(UTC, "off"))


def _foresight(system, matches, foresee, score, start=0.5):
    """The mean score over the later matches' decided pairs, each match foreseen first and weighing 1."""
    scores = []
    for index, match in enumerate(matches):
        if index >= int(len(matches) * start):
            pairs = zip(combinations(match.sides, 2), foresee(match), strict=True)
            if given := [p if a.place < b.place else 1 - p for (a, b), p in pairs if a.place != b.place]:
                scores.append(fmean(map(score, given)))
        system.rate(match)
    return fmean(scores)


def log_loss(system, matches, start=0.5):
    return _foresight(system, matches, system.odds, lambda p: -log(max(p, 1e-12)), start)


def ordering(system, matches, figure):
    """How often the side with the higher mean `figure` finished ahead; level figures count a half."""

    def foresee(match):
        figures = [fmean(figure(system, p, match.at) for p in side.players) for side in match.sides]
        return [(a > b) + (a == b) / 2 for a, b in combinations(figures, 2)]

    return _foresight(system, matches, foresee, float)


def _reading(system, player, at):
    return system.read(system.skills.get(player) or system.seeded(system.start, at), at)


def _header(*columns):
    print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")


def compare(name, histories, start=0.5, known=1.0):
    ours, *rivals = (
        fmean(log_loss(new(), h, start) for h in histories) for new in (new_bayes, *RIVALS.values())
    )
    figures = " | ".join(f"{loss:.4f}" for loss in (ours, *rivals))
    print(f"| {name} | {figures} | {1 - ours / min(known, *rivals):+.1%} |", flush=True)


def describe_shown(name, histories):
    shown = fmean(ordering(new_bayes(), h, lambda *args: _reading(*args).rating) for h in histories)
    hidden = fmean(ordering(new_bayes(), h, lambda *args: _reading(*args).mean) for h in histories)
    elo = fmean(ordering(Elo(), h, lambda system, player, _: system.ratings[player]) for h in histories)
    first_wins, wins, changes, settled = {}, [], [], {}
    for number, history in enumerate(histories):
        system, played = new_bayes(), Counter()
        for match in history:
            before = {p: _reading(system, p, match.at).rating for p in match.players}
            system.rate(match)
            for side, outcome in zip(match.sides, outcomes(match.sides), strict=True):
                for player in side.players:
                    played[player] += 1
                    now = _reading(system, player, match.at)
                    if outcome == WIN:
                        wins.append(now.rating > before[player])
                        first_wins.setdefault((number, player), wins[-1])
                    if 5 <= played[player] <= 50:
                        changes.append(abs(now.rating - before[player]))
                    if not now.provisional:
                        settled.setdefault((number, player), played[player])
    print(
        f"| {name} | {shown:.1%} | {hidden:.1%} | {elo:.1%} | {fmean(first_wins.values()):.1%} "
        f"| {fmean(wins):.1%} | {median(changes):.0f} | {median(settled.values()):.0f} |"
    )


def main(folder, *further):
    real = {name: read(folder / f"{name}.csv") for name in REAL}
    large = {path.stem: [read(path)] for path in further}
    large |= {f"generated {name}": [pool(0, **shape)] for name, shape in POOLS.items()}
    large["generated races"] = [races(0)]
    small = {f"{name} windows": [window(real[name], seed) for seed in range(20)] for name in REAL[:2]}
    for number, (name, newcomers) in enumerate(CLUBS.items()):
        small[f"clubs, {name}"] = [club(100 * number + seed, *newcomers) for seed in range(60)]

    _header("Log loss", "bayes", *RIVALS, "lead")
    for name, matches in real.items():
        compare(name, [matches], known=BEST_KNOWN[name])
    for name, matches in real.items():
        compare(f"{name}, last quarter", [matches], start=0.75)
    for name, histories in (large | small).items():
        compare(name, histories)
    for name, histories in ({name: [matches] for name, matches in real.items()} | large | small).items():
        if histories != (bare := [without_scores(history) for history in histories]):
            compare(f"{name}, no scores", bare)

    _header(
        "Shown rating",
        "orders",
        "mean orders",
        "Elo orders",
        "first wins pay",
        "wins pay",
        "change",
        "settles",
    )
    for name, histories in ({name: [matches] for name, matches in real.items()} | large | small).items():
        describe_shown(name, histories)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
