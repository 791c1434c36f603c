"""A database of every released format opens whole in today's code."""

import re

import pytest

from bot.services import ladders
from db import schema
from db.inspection import verify, verify_references
from tests.db.damage import execute, query
from tests.db.freeze import RELEASED
from tests.server import Server, words


@pytest.fixture(params=sorted(RELEASED.glob("*.sql")), ids=lambda file: file.stem)
def old(request, tmp_path):
    execute(tmp_path / "old.db", request.param.read_text("utf-8"))
    return tmp_path / "old.db"


def definitions(path):
    rows = query(path, "SELECT name, sql FROM sqlite_schema WHERE sql IS NOT NULL")
    return {name: re.sub(r"--.*", "", sql).split() for name, sql in rows}


def test_it_migrates_to_the_schema_of_a_new_database(old, tmp_path):
    for path in (old, tmp_path / "new.db"):
        schema.migrate(path)
    assert definitions(old) == definitions(tmp_path / "new.db"), (
        "A released migration never changes: add the next one. Before a release, run `python -m tests.db.freeze`."
    )
    verify(old, "integrity_check")
    verify_references(old)


async def test_its_ladders_are_whole_and_play_goes_on(old):
    server = Server(old)
    server.clock.set("2026-02-03T12:00Z")
    # The simulator gives out the same ids each time, so this is the server that the file knows.
    await server.start()
    try:
        await server.assert_consistent()
        found = [await ladders.find(server.app, server.guild.id, name) for name in ("main", "second")]
        assert (found[0].settings.timezone, found[1].settings.system) == ("Europe/Berlin", "bayes")
        assert {name: row.form.games for name, row in (await server.standings(ladder="main")).items()} == {
            "Alice": 2,
            "Bob": 2,
            "Carol": 2,
            "Dave": 2,
        }
        assert "Alice" in words(await server.run(server.mod, "match pending", ladder="main"))
        assert "A mistake" in words(await server.run(server.mod, "audit", ladder="main"))
        await server.play(server.alice, server.dave, ladder="main")
        assert (await server.standings(ladder="main"))["Alice"].form.games == 3
        await server.assert_consistent()
    finally:
        await server.stop()
