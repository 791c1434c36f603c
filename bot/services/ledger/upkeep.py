"""Clearing away what is no longer wanted, a little at a time."""

from bot.services import proposals
from bot.services.app import App
from db import erasure, generations, imports
from db import proposals as proposal_rows

# No build or import takes this long, so its process must have died.
_CRASHED_AFTER = 6 * 3600
_ROWS = 4000


async def sweep(app: App, now: int) -> None:
    async with app.db.write() as tx:
        await proposal_rows.expire(tx, now - proposals.LIFETIME)
        work = [
            (generations.clear_some, each) for each in await generations.unwanted(tx, now - _CRASHED_AFTER)
        ]
        work += [(imports.clear_some, each) for each in await imports.unwanted(tx, now - _CRASHED_AFTER)]
        work += [(erasure.clear_some, each) for each in await erasure.detached(tx)]
    for clear_some, target in work:
        more = True
        while more:
            async with app.db.write() as tx:
                more = await clear_some(tx, target, _ROWS)
    if work:
        await app.db.scrub()
