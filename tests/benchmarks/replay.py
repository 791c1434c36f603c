"""A full replay of 100,000 duels, database included, beside openskill on the same three scopes in memory."""

import asyncio
import tempfile
from pathlib import Path
from time import perf_counter

from bot.ladder.calendar import SCOPES
from bot.services.app import opened
from bot.services.ledger import changes, upkeep
from db.matches import START

SIZE = 100_000, 5000


def with_openskill(matches, calendar):
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    # Which year and season each match is in is worked out beforehand, and not timed.
    periods = [[calendar.span(scope, calendar.day(match.at)) for scope in SCOPES] for match in matches]
    started, tables = perf_counter(), {}
    for match, spans in zip(matches, periods, strict=True):
        for span in spans:
            ratings = tables.setdefault(span, {})
            teams = [[ratings.get(side.players[0]) or model.rating()] for side in match.sides]
            for side, (rating,) in zip(
                match.sides, model.rate(teams, ranks=[side.place for side in match.sides]), strict=True
            ):
                ratings[side.players[0]] = rating
    return perf_counter() - started


async def from_the_start(change):
    change.replay_from(START)


async def main():
    # Late, since the worker imports this file, where the bot's would import only the `topseed` script.
    from tests.benchmarks.ladders import fill, history
    from tests.server import Clock

    with tempfile.TemporaryDirectory() as folder:
        async with opened(Path(folder) / "bench.db", Clock("2026-03-15T12:00Z")) as app:
            ladder = await fill(app, 1, *SIZE)
            for _ in range(5):
                started = perf_counter()
                await changes.commit(app, ladder.id, None, from_the_start)
                ours = perf_counter() - started
                await upkeep.sweep(app, app.now())
                theirs = with_openskill(
                    [each.match for each in history(*SIZE, app.now()).results], ladder.calendar
                )
                print(f"Topseed {ours:.2f} s, openskill {theirs:.2f} s: {theirs / ours:.2f} times as fast")


if __name__ == "__main__":
    asyncio.run(main())
