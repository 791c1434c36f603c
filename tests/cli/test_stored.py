import io
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.cli.conftest import RESULTS


def figures(rows):
    """Without the deviation, which grows until the moment of asking."""
    return [{name: value for name, value in row.items() if name != "deviation"} for row in rows]


@pytest.mark.parametrize("long_history", [False, True])
def test_an_import_gives_the_standings_of_rate_and_exports_whole(topseed, request, long_history):
    if long_history:
        request.getfixturevalue("tiny_chunks")
    Path("results.csv").write_text(
        RESULTS
        + "".join(
            f"x{n},2026-01-07,{who},{who},{place},,\n"
            for n in range(4)
            for place, who in enumerate(("Ben", "Di"), 1)
        )
    )
    assert "Added 7 matches to main" in topseed("import results.csv --guild 1 --yes").out
    expected = figures(topseed("rate results.csv --format json").json)
    assert figures(topseed("standings --guild 1 --format json").json) == expected

    exported = topseed("export --guild 1").out
    assert [line.split(",")[:3] for line in exported.splitlines()[3:5]] == [
        ["2", "2026-01-05T12:00:00+00:00", "Ben"],
        ["2", "2026-01-05T12:00:00+00:00", "'=Cy"],
    ]
    Path("out.csv").write_text(exported)
    assert "nothing to add" in topseed("import out.csv --guild 1 --yes").out
    topseed("import out.csv --guild 2 --ladder copy --yes")
    assert topseed("export --guild 2").out == exported
    assert topseed("check").code == 0


def test_a_longer_file_adds_only_what_is_new_and_a_repeated_row_is_a_game(topseed):
    topseed("import results.csv --guild 1 --yes")
    Path("more.csv").write_text(RESULTS + "z,2025-12-30,Ana,1,1,3,11\nz,2025-12-30,BEN,2,2,1,\n")
    assert "Added 1 match" in topseed("import more.csv --guild 1 --yes").out
    assert sum(row["games"] for row in topseed("standings --guild 1 --format json").json) == 8


def test_nothing_is_imported_without_consent_or_with_a_bad_row(topseed, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    assert topseed("import results.csv --guild 1").code == 1
    Path("future.csv").write_text(RESULTS.replace("2026-01-06", "2999-01-06"))
    assert "Match c is dated 6 Jan 2999" in topseed("import future.csv --guild 1 --yes").err
    assert "no ladder" in topseed("standings --guild 1").err


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE seats SET place = 3 - place WHERE number = 3",
        "DELETE FROM history WHERE number = 3",
        "UPDATE marks SET shared = x'00' WHERE number = 3",
    ],
)
def test_check_finds_figures_that_differ_from_the_log(topseed, damage):
    topseed("import results.csv --guild 1 --yes")
    with closing(sqlite3.connect("topseed.db")) as connection, connection:
        connection.execute(damage)
    code, out, _ = topseed("check")
    assert code == 1
    assert "from #3" in out


def test_reading_creates_no_database(topseed):
    assert "no database at topseed.db" in topseed("check").err
    assert not Path("topseed.db").exists()
