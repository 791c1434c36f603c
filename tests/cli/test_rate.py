import csv

import pytest


def test_json_has_every_figure_in_rank_order(topseed):
    rows = topseed("rate results.csv --format json").json
    assert [row["rank"] for row in rows] == [1, 2, 3]
    assert rows[0].keys() == {
        "rank",
        "player",
        "points",
        "rating",
        "decay",
        "division",
        "games",
        "wins",
        "draws",
        "losses",
        "mean",
        "deviation",
    }
    assert {row["player"]: (row["wins"], row["draws"], row["losses"]) for row in rows} == {
        "=Cy": (1, 1, 0),
        "Ana": (1, 0, 1),
        "Ben": (0, 1, 1),
    }


def test_scope_date_and_settings(topseed):
    def decay(options):
        return {
            row["player"]: row["decay"] for row in topseed(f"rate results.csv --format json {options}").json
        }

    assert decay("--as-of 2025-12-31") == {"Ana": 0, "Ben": 0}
    assert decay("--scope season --set divisions=off --as-of 2026-01-08") == {
        "Ana": 70,
        "=Cy": 70,
        "Ben": 130,
    }
    assert decay("--scope season --as-of 2026-04-01") == {}


def test_csv_is_safe_in_a_spreadsheet_and_the_table_lists_everyone(topseed):
    assert {
        row["player"] for row in csv.DictReader(topseed("rate results.csv --format csv").out.splitlines())
    } == {"'=Cy", "Ana", "Ben"}
    assert len(topseed("rate results.csv").out.splitlines()) == 4


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("rate missing.csv", "Cannot read missing.csv"),
        ("rate results.csv --set sesons=off", "Did you mean seasons?"),
        ("rate results.csv --set seasons", "KEY=VALUE"),
        ("rate results.csv --set seasons=off --scope season", "no season scope"),
        ("rate results.csv --as-of soon", "as a date"),
    ],
)
def test_a_mistake_gets_one_line(topseed, line, reason):
    code, out, err = topseed(line)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert reason in err
