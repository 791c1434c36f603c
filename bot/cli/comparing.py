"""`topseed compare`: every rating system on one results file."""

from pathlib import Path
from textwrap import fill

import click

from bot.charts.worker import render
from bot.cli.progress import tracked
from bot.cli.rating import read_file, settings_from, stop_collecting, with_starts, writing
from bot.files.dates import DateOrder
from bot.ladder.comparison import COIN_LOSS, Comparison, Contest, Lead
from bot.ladder.refusal import Refusal
from bot.ladder.rulebook import Rulebook
from bot.services.rankings import comparing


def compare(
    file: Path, changes: list[str], dates: DateOrder | None, columns: str | None, chart: Path | None
) -> None:
    stop_collecting()
    if chart and chart.suffix.lower() != ".png":
        raise Refusal("The chart is a PNG picture. Give --chart a name that ends in .png.")
    rules = Rulebook(settings_from(changes))
    history = read_file(file, rules, dates, columns)
    if not history.results:
        raise Refusal(f"{file} has only ratings. A comparison needs matches to predict.")
    matches = [result.match for result in history.results if not result.match.abandoned]
    contest = Contest(with_starts(rules, history), len(matches))
    contest.play(tracked("Comparing", matches))
    comparison = contest.result()
    click.echo(_report(comparison, rules.settings.system))
    if chart:
        png = render(comparing.calibration_chart(comparison))
        with writing(chart, source=file):
            chart.write_bytes(png)


def _report(comparison: Comparison, current: str) -> str:
    best = comparison.scores[0]
    table = [f"{'System':9} {'Accuracy':>9} {'Log loss':>9} {'Ahead of a coin':>18} {'Behind the best':>18}"]
    table += [
        f"{score.system:9} {score.accuracy:9.1%} {score.log_loss:9.4f} {_lead(score.over_coin):>18}"
        + ("" if score is best else f" {_lead(score.behind):>18}")
        for score in comparison.scores
    ]
    table.append(f"{'coin flip':9} {0.5:9.1%} {COIN_LOSS:9.4f}")
    notes = [f"{comparing.method(comparison)} Lower log loss is better; ± is one standard error."]
    if better := comparing.better_system(comparison, current):
        notes.append(
            f"{better} predicts clearly better than {current}. To switch: /ladder set system {better}"
        )
    paragraphs = [fill(". ".join(comparing.verdict(comparison)), 80), "\n".join(table)]
    return "\n\n".join(paragraphs + [fill(note, 80) for note in notes])


def _lead(lead: Lead) -> str:
    return f"{lead.size:z.4f} ± {lead.error:.4f}"
