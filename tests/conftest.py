import logging
import os
from pathlib import Path

import pytest
from hypothesis import settings

from bot.services.ledger import changes, log
from tests.discord_spec import validate_requests
from tests.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
async def server(tmp_path, caplog):
    """The real bot on a real database, in a simulated server.

    Whatever the test did, every interaction was answered, nothing logged an error, and the stored figures
    equal a fresh replay.
    """
    server = Server(tmp_path / "topseed.db")
    await server.start()
    try:
        yield server
        await server.assert_consistent()
        server.env.raise_errors()
        if spec := os.environ.get("DISCORD_OPENAPI"):
            validate_requests(Path(spec), server.env.http_requests)
    finally:
        await server.stop()
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert len(errors) == server.expected_errors, [record.getMessage() for record in errors]


@pytest.fixture
def tiny_chunks(monkeypatch):
    """Makes a handful of matches a long history, which is replayed as a new generation."""
    monkeypatch.setattr(changes, "SHORT_REPLAY", 6)
    monkeypatch.setattr(log, "CHUNK", 3)
