"""Freezes the newest database format with a little data: `python -m tests.db.freeze`.

Run it when a format is released. The file that it writes is what hosts have on disk, so it never changes again.
"""

import asyncio
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.server import Server

RELEASED = Path(__file__).with_name("released")


async def fill(path):
    server = Server(path)
    await server.start()
    try:
        alice, bob, carol, dave = server.alice, server.bob, server.carol, server.dave
        await server.set(timezone="Europe/Berlin")
        await server.play(alice, bob, score="3-1")
        await server.play(carol, dave, "draw")
        await server.play(bob, carol)
        await server.correct("match void", match=3)
        await server.play_group(alice, f"{alice.mention} {carol.mention} 13, {bob.mention} {dave.mention} 7")
        await server.correct("player adjust", player=bob, points=5)
        await server.days_pass()
        await server.report(alice, carol)
        await server.run(bob, "challenge", player=dave)
        await server.run(carol, "queue join")
        await server.run(server.boss, "ladder create", name="second")
        await server.run(server.boss, "ladder set", setting="system", value="bayes", ladder="second")
        card = await server.report(dave, alice, ladder="second")
        await server.press(server.mod, card, "Confirm")
    finally:
        await server.stop()


def main():
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(fill(path := Path(folder) / "topseed.db"))
        with closing(sqlite3.connect(path)) as connection:
            [(version, application)] = connection.execute(
                "SELECT * FROM pragma_user_version, pragma_application_id"
            )
            lines = [
                "-- Written by tests/db/freeze.py, from a simulated server.",
                f"PRAGMA application_id = {application};",
                f"PRAGMA user_version = {version};",
                *connection.iterdump(),
            ]
    file = RELEASED / f"format_{version}.sql"
    file.write_text("\n".join(lines) + "\n", "utf-8")
    sys.stdout.write(f"{file}\n")


if __name__ == "__main__":
    main()
