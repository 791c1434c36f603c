import io
from pathlib import Path
from random import Random

import pytest

from tests.cli.test_stored import figures


def test_the_preview_comes_before_the_question_and_an_import_can_be_undone(topseed, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("y\ny\n"))
    out = topseed("import results.csv --guild 1 --players Ben=22").out
    assert (
        out.index("New members: Ana, Ben")
        < out.index("top ten")
        < out.index("Add them")
        < out.index("--undo 1")
    )
    assert "latest are: 1 (results.csv)" in topseed("import --guild 1 --undo 7").err
    topseed("import results.csv --guild 2 --yes")
    assert "no import" in topseed("import --guild 2 --undo 1 --yes").err
    assert "→ unranked" in topseed("import --guild 1 --undo 1").out
    assert topseed("standings --guild 1 --format json").json == []
    assert topseed("check").code == 0


def test_an_archive_moves_to_another_installation(topseed):
    topseed("import results.csv --guild 1 --yes")
    Path("all.json").write_text(topseed("export --guild 1 --format archive").out)
    Path("other.toml").write_text('[database]\npath = "other.db"\n')
    assert "Added 3 matches" in topseed("import all.json --guild 2 --yes --config other.toml").out
    theirs = topseed("standings --guild 2 --format json --config other.toml").json
    assert figures(theirs) == figures(topseed("standings --guild 1 --format json").json)


def test_each_verb_says_how_to_answer_the_reader(topseed):
    Path("odd.csv").write_text("Date,Foo,Bar\n03/04/2025,Ann,Ben\n")
    for verb in ("rate odd.csv", "compare odd.csv", "import odd.csv --guild 1"):
        assert "--columns" in topseed(verb).err
        assert "--dates day-first" in topseed(f"{verb} --columns Foo=winner,Bar=loser").err


def test_ratings_alone_are_ranked_as_they_are(topseed):
    Path("ratings.csv").write_text("name,rating\nAnn,1300\nBen,1700\n")
    rows = topseed("rate ratings.csv --format json").json
    assert [(row["player"], round(row["rating"]), row["games"]) for row in rows] == [
        ("Ben", 1700, 0),
        ("Ann", 1300, 0),
    ]
    assert "only ratings" in topseed("compare ratings.csv").err


@pytest.mark.parametrize("seed", range(4))
def test_a_file_imported_as_it_grows_ends_as_if_imported_once(topseed, seed):
    random, is_dated = Random(seed), seed % 2
    header = "Date," * is_dated + "Winner,Loser\n"
    rows = [
        f"2025-01-{1 + n // 5:02}," * is_dated + ",".join(random.sample("ABC", 2)) + "\n" for n in range(30)
    ]
    for length in (*sorted(random.sample(range(1, 30), 3)), 30, 30):
        Path("grown.csv").write_text(header + "".join(rows[:length]))
        assert topseed("import grown.csv --guild 1 --yes").code == 0
    stored = topseed("standings --guild 1 --format json").json
    assert {row["player"]: (row["wins"], row["losses"]) for row in stored} == {
        name: (sum(row[-4] == name for row in rows), sum(row[-2] == name for row in rows)) for name in "ABC"
    }
