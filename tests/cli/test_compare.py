import csv
import random
import re
from collections import defaultdict
from datetime import date, timedelta
from math import log, sqrt
from pathlib import Path
from statistics import fmean, stdev

import pytest
from PIL import Image

from bot.ladder.systems.table import SYSTEMS

HEADER = "match_id,played_at,player,team,place,score,abandoned\n"


def write_club(matches, spread=1.5, seed=1, name="club.csv"):
    """Duels, doubles and races, some tied. Returns each team's place."""
    draw, places, lines = random.Random(seed), {}, []
    skills = {f"P{n}": draw.gauss(0, spread) for n in range(10)}
    for number in range(matches):
        sides, size = draw.choice([(2, 1), (2, 2), (4, 1)])
        players, day = draw.sample(list(skills), sides * size), date(2025, 1, 1) + timedelta(number // 3)
        teams = [players[n::sides] for n in range(sides)]
        scores = [round(draw.gauss(20 + 2 * fmean(map(skills.get, team)), 2)) for team in teams]
        for label, team, score in zip(("red", "blue", "green", "pink"), teams, scores, strict=False):
            place = places[f"m{number}", label] = 1 + sum(other > score for other in scores)
            lines += [f"m{number},{day},{player},{label},{place},{score},\n" for player in team]
    Path(name).write_text(HEADER + "".join(lines))
    return places


def predictions(topseed, options):
    ran = topseed(f"rate {options} --predictions odds.csv")
    assert ran.code == 0, ran.err
    return list(csv.reader(Path("odds.csv").read_text().splitlines()))


def test_scoring_the_predictions_gives_the_figures_that_compare_prints(topseed):
    places, losses, accuracies = write_club(201), {}, {}
    for system in SYSTEMS:
        given = defaultdict(list)
        for match, a, b, p in predictions(topseed, f"club.csv --set system={system} --set tau=0.3")[1:]:
            if int(match[1:]) >= 100 and places[match, a] != places[match, b]:
                given[match].append(float(p) if places[match, a] < places[match, b] else 1 - float(p))
        losses[system] = [fmean(-log(p) for p in chances) for chances in given.values()]
        accuracies[system] = fmean(fmean((p > 0.5) + (p == 0.5) / 2 for p in ps) for ps in given.values())

    def lead(better, worse):
        gaps = [b - a for a, b in zip(better, worse, strict=True)]
        return [f"{fmean(gaps):.4f}", "±", f"{stdev(gaps) / sqrt(len(gaps)):.4f}"]

    order = sorted(SYSTEMS, key=lambda system: fmean(losses[system]))
    out = topseed("compare club.csv --set tau=0.3").out
    assert [line.split() for line in out.splitlines() if re.match(r"\w+ +\d+\.\d%", line)] == [
        [
            *(system, f"{accuracies[system]:.1%}", f"{fmean(losses[system]):.4f}"),
            *lead(losses[system], [log(2)] * len(given)),
            *(lead(losses[order[0]], losses[system]) if system != order[0] else []),
        ]
        for system in order
    ]
    assert f"Scored: {len(given)} of 201" in " ".join(out.split())


def test_predictions_keep_the_files_labels_and_leave_out_abandoned_matches(topseed):
    Path("games.csv").write_text(
        HEADER
        + '"final, 2",2026-01-03,Ana,,2,,\n"final, 2",2026-01-03,Ben,,1,,\n"final, 2",2026-01-03,=Cy,,3,,\n'
        "rain,2026-01-02,Ana,x,2,,yes\nrain,2026-01-02,Ben,y,1,,yes\n"
        "007,2026-01-01,Ana,Home,1,,\n007,2026-01-01,Ben,Away,2,,\n"
    )
    header, *rows = predictions(topseed, "games.csv --set system=elo")
    assert header == ["match_id", "team_a", "team_b", "p"]
    assert [(*row[:3], float(row[3])) for row in rows] == [
        ("007", "Home", "Away", 0.5),
        ("final, 2", "Ana", "Ben", pytest.approx(1 / (1 + 10 ** (-32 / 400)))),
        ("final, 2", "Ana", "'=Cy", pytest.approx(1 / (1 + 10 ** (-16 / 400)))),
        ("final, 2", "Ben", "'=Cy", pytest.approx(1 / (1 + 10 ** (16 / 400)))),
    ]


@pytest.mark.parametrize("system", SYSTEMS)
def test_predictions_know_neither_later_matches_nor_the_scope_nor_decay(topseed, system):
    write_club(300)
    write_club(280, name="start.csv")
    whole = predictions(topseed, f"club.csv --set system={system}")
    start = predictions(topseed, f"start.csv --set system={system} --scope season --set divisions=off")
    assert whole[: len(start)] == start


@pytest.mark.parametrize(
    ("matches", "spread", "said"),
    [(40, 3, "Too few games to tell"), (300, 0, "beats a coin flip"), (80, 2, "Too close to call")],
)
def test_the_verdict_claims_no_more_than_the_games_show(topseed, matches, spread, said):
    write_club(matches, spread)
    out = topseed("compare club.csv").out
    assert said in out.splitlines()[0]
    assert "To switch" not in out


def test_a_clear_lead_is_called_one(topseed, monkeypatch):
    for rival in SYSTEMS.keys() - {"bayes", "zone"}:
        monkeypatch.delitem(SYSTEMS, rival)
    write_club(200)
    assert topseed("compare club.csv").out.startswith("bayes predicts best")


def test_a_clearly_worse_system_is_told_how_to_switch_and_the_chart_is_saved(topseed):
    write_club(400)
    lines = topseed("compare club.csv --set system=zone --chart odds.png").out.splitlines()
    best = next(line for line in lines if "±" in line).split()[0]
    assert f"{best} predicts clearly better than zone. To switch: /ladder set system {best}" in lines
    with Image.open("odds.png") as picture:
        assert picture.size == (1200, 900)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("compare missing.csv", "Cannot read missing.csv"),
        ("compare results.csv --chart results.csv", "ends in .png"),
        ("compare results.csv --chart nowhere/odds.png", "Cannot write nowhere/odds.png"),
        ("compare ties.csv", "nothing to compare yet"),
        ("rate results.csv --predictions ./results.csv", "the results file itself"),
        ("rate results.csv --predictions nowhere/odds.csv", "Cannot write nowhere/odds.csv"),
    ],
)
def test_a_mistake_gets_one_line_and_spares_the_file(topseed, line, reason):
    Path("ties.csv").write_text(HEADER + "1,2026-01-01,Ana,,1,,\n1,2026-01-01,Ben,,1,,\n")
    before = Path("results.csv").read_text()
    code, _, err = topseed(line)
    assert (code, err.count("\n")) == (2, 1)
    assert reason in err
    assert Path("results.csv").read_text() == before
