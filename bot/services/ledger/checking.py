"""Comparing the stored figures with a fresh replay of the log."""

import asyncio
from collections.abc import Hashable, Iterator, Mapping
from math import isclose

from bot.ladder.career import unpack
from bot.ladder.replay import Replay
from bot.services import ladders
from bot.services.app import App, Progress
from bot.services.ladders import Ladder
from bot.services.ledger.replaying import Draft, derive
from db import history
from db import ladders as ladder_rows
from db.matches import END, START

_Figures = Mapping[tuple[int, int, Hashable], bytes]


async def check(app: App, progress: Progress | None = None) -> list[tuple[Ladder, list[int]]]:
    """Every ladder, with the numbers of the entries whose stored figures differ."""
    async with app.db.read() as tx:
        ids = await ladder_rows.all_ids(tx)
    return [await _check(app, ladder_id, progress) for ladder_id in ids]


async def _check(app: App, ladder_id: int, progress: Progress | None) -> tuple[Ladder, list[int]]:
    async with app.db.read_at_length() as tx:
        ladder = await ladders.load(app, tx, ladder_id)
        replay, since, wrong = Replay(ladder.rules), START, set[int]()
        while since != END:
            entries, until = await Draft(ladder, START).entries(tx, since)
            marks, rows = await asyncio.to_thread(derive, replay, entries)
            stored_marks = await history.marks_between(tx, ladder.generation, since, until)
            stored_rows = await history.between(tx, ladder.generation, since, until)
            for fresh, stored in ((marks, stored_marks), (rows, stored_rows)):
                wrong.update(
                    _differing({row[:3]: row[3] for row in fresh}, {row[:3]: row[3] for row in stored})
                )
            since = until
            if progress:
                progress(len(entries))
    return ladder, sorted(wrong)


def _differing(fresh: _Figures, stored: _Figures) -> Iterator[int]:
    for key in fresh.keys() | stored.keys():
        ours, theirs = fresh.get(key, b""), stored.get(key, b"")
        if ours != theirs and not (
            len(ours) == len(theirs) and all(map(_close, unpack(ours), unpack(theirs)))
        ):
            yield key[1]


def _close(ours: float, theirs: float) -> bool:
    # Another machine's `exp` may differ in the last bit.
    return isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-9)
