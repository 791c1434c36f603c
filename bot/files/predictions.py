"""Writing the odds that each match had beforehand."""

import csv
from collections.abc import Iterable
from itertools import combinations
from typing import TextIO

from bot.files.results import Result
from bot.files.texts import cell
from bot.ladder.comparison import Forecaster
from bot.ladder.rulebook import Rulebook


def write_predictions(out: TextIO, rules: Rulebook, results: Iterable[Result]) -> None:
    forecaster = Forecaster(rules)
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(("match_id", "team_a", "team_b", "p"))
    for label, teams, match in results:
        if not match.abandoned:
            pairs = zip(combinations(map(cell, teams), 2), forecaster.foresee(match), strict=True)
            writer.writerows((cell(label), first, second, chance) for (first, second), chance in pairs)
