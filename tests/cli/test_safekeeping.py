import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from db import schema
from db.lock import locked
from tests.db.damage import DAMAGES, execute, query, spoil
from tests.db.freeze import RELEASED
from tests.db.test_backups import fill_disk

DATABASE = Path("topseed.db")
SECOND = "ALTER TABLE players ADD COLUMN motto TEXT; UPDATE players SET motto = upper(name) -- A last word"


@pytest.fixture
def exported(topseed):
    topseed("import results.csv --guild 1 --yes")
    return topseed("export --guild 1").out


def add_migration(monkeypatch, script):
    scripts = schema.migrations()
    monkeypatch.setattr(schema, "migrations", lambda: [*scripts, script])
    return len(scripts)


def test_a_backup_goes_where_it_is_told_and_over_nothing(topseed, exported):
    assert topseed("backup").out != topseed("backup").out
    assert len(list(Path("backups").glob("topseed-*-manual.db"))) == 2
    Path("usb").mkdir()
    assert Path(topseed("backup usb").out.strip()).parent == Path("usb")
    before = Path("results.csv").read_bytes(), DATABASE.read_bytes()
    for name in ("results.csv", "topseed.db", "topseed.db-wal", "results.csv/x.db"):
        code, _, err = topseed(f"backup {name}")
        assert (code, err.count("\n")) == (2, 1)
    assert (Path("results.csv").read_bytes(), DATABASE.read_bytes()) == before


@pytest.mark.parametrize("damage", [*DAMAGES, "deleted"])
def test_a_restore_brings_the_ladder_back_and_keeps_what_it_replaces(topseed, exported, damage):
    topseed("backup good.db")
    if damage == "deleted":
        DATABASE.unlink()
    else:
        spoil(DATABASE, damage)
    replaced = [file.read_bytes() for file in Path().glob("topseed.db")]
    assert topseed("restore good.db").code == 0
    assert [file.read_bytes() for file in Path().glob("backups/*-replaced.db")] == replaced
    assert DATABASE.stat().st_mode & 0o777 == 0o600
    assert topseed("export --guild 1").out == exported
    assert topseed("check").code == 0


def test_a_restore_can_be_undone(topseed, exported):
    topseed("backup good.db")
    topseed("import results.csv --guild 2 --yes")
    kept = topseed("restore good.db").out.splitlines()[1].split()[-1]
    assert "no ladder" in topseed("export --guild 2").err
    topseed(f"restore {kept}")
    assert topseed("export --guild 2").out == exported


def test_a_backup_of_the_first_format_is_restored_and_left_as_it_is(topseed):
    execute("old.db", (RELEASED / "format_1.sql").read_text("utf-8"))
    before = Path("old.db").read_bytes()
    assert topseed("restore old.db").code == 0
    assert query(DATABASE, "SELECT count(*) FROM lost_spans") == [(1,)]
    assert (topseed("check").code, Path("old.db").read_bytes()) == (0, before)
    assert list(Path().glob("*incoming*")) == []


def test_nothing_is_restored_from_a_bad_file_or_under_a_reader(topseed, exported):
    for number, damage in enumerate(DAMAGES):
        topseed(f"backup {number}.db")
        spoil(Path(f"{number}.db"), damage)
    Path("empty.db").touch()
    execute("theirs.db", "CREATE TABLE theirs (x)")
    topseed("backup good.db")
    before = DATABASE.read_bytes()
    for name in [*range(len(DAMAGES)), "empty", "theirs", "absent", "topseed"]:
        code, _, err = topseed(f"restore {name}.db")
        assert (code, err.count("\n")) == (2, 1)
        assert f"{name}.db" in err
    with closing(sqlite3.connect(DATABASE)) as reader:
        reader.execute("SELECT * FROM ladders").fetchall()
        assert "Another program has" in topseed("restore good.db").err
    assert DATABASE.read_bytes() == before
    assert not Path("backups").exists()


def test_the_bot_does_not_start_afresh_beside_backups(topseed, exported, monkeypatch):
    Path("config.toml").write_text("[discord]\napi_url = 'http://127.0.0.1:9/api'")
    backup = topseed("backup").out.strip()
    DATABASE.unlink()
    monkeypatch.setenv("DISCORD_TOKEN", "x")
    assert f"topseed restore {backup}" in topseed("run").err
    assert not DATABASE.exists()


@pytest.mark.parametrize("verb", ["check", "backup", "import results.csv --guild 2 --yes"])
def test_a_damaged_page_is_found_and_left(topseed, exported, verb):
    spoil(DATABASE, "page")
    before = DATABASE.read_bytes()
    assert "topseed.db is damaged" in topseed(verb).err
    assert DATABASE.read_bytes() == before


def test_check_follows_references(topseed, exported):
    execute(DATABASE, "DELETE FROM players WHERE name = 'Ben'")
    assert "a row of seats refers to a missing row of players" in topseed("check").err


@pytest.mark.parametrize("long_history", [False, True])
def test_figures_that_differ_are_rebuilt_when_asked(topseed, exported, request, long_history):
    before = query(DATABASE, "SELECT number, player_id, career FROM history ORDER BY 1, 2")
    if long_history:
        request.getfixturevalue("tiny_chunks")
    execute(DATABASE, "DELETE FROM history WHERE number = 2; UPDATE marks SET shared = x'00'")
    assert "topseed check --rebuild" in topseed("check").out
    assert topseed("check --rebuild").code == 0
    assert query(DATABASE, "SELECT number, player_id, career FROM history ORDER BY 1, 2") == before


def test_an_upgrade_is_backed_up_first_and_can_be_taken_back(topseed, exported, monkeypatch):
    Path("config.toml").write_text("[backups]\nfolder = 'safe'")
    with monkeypatch.context() as upgraded:
        old = add_migration(upgraded, SECOND)
        _, out, err = topseed("export --guild 1")
        assert (out, topseed("check").code) == (exported, 0)
        assert query(DATABASE, "SELECT motto FROM players WHERE name = 'Ana'") == [("ANA",)]
    (backup,) = Path("safe").iterdir()
    assert str(backup) in err
    assert query(backup, "PRAGMA user_version") == [(old,)]
    assert "newer Topseed" in topseed("check").err
    topseed(f"restore {backup}")
    assert topseed("export --guild 1").out == exported


@pytest.mark.parametrize("obstacle", ["running", "Free some space", "nothing_at_all"])
def test_an_upgrade_that_cannot_be_made_changes_nothing(topseed, exported, monkeypatch, obstacle):
    add_migration(monkeypatch, f"{SECOND}\n; SELECT nothing_at_all")
    if obstacle == "Free some space":
        fill_disk(monkeypatch)
    before = DATABASE.read_bytes()
    with locked(DATABASE if obstacle == "running" else Path("other.db"), ""):
        assert obstacle in topseed("check").err
    assert DATABASE.read_bytes() == before
    assert list(Path().glob("backups/*")) == []
