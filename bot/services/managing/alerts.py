"""Which failures a ladder's managers have yet to hear of. Each is told once, until it is mended."""

from collections.abc import Collection
from typing import Literal

from bot.services import ladders
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from db import alerts

Area = Literal["post", "roles"]


async def standing(app: App, ladder_id: int, area: Area) -> dict[str, bool]:
    async with app.db.read() as tx:
        return await alerts.standing(tx, ladder_id, area)


async def update(
    app: App, ladder_id: int, area: Area, causes: Collection[str], *, told: bool = False
) -> list[str]:
    """These are now all of an area's failures. Returns those that are still to be told."""
    known = await standing(app, ladder_id, area)
    if told or known.keys() != set(causes):
        async with app.db.write() as tx:
            before = await alerts.standing(tx, ladder_id, area)
            known = {cause: told or before.get(cause, False) for cause in causes}
            await alerts.replace(tx, ladder_id, area, known)
    return [cause for cause in causes if not known[cause]]


async def take_untold(app: App, actor: Actor) -> Ladder | None:
    """A ladder with a failure that no channel could take, which this manager is now to be shown."""
    if not actor.is_manager:
        return None
    async with app.db.read() as tx:
        ladder_id = await alerts.first_untold(tx, actor.guild_id)
    if ladder_id is None:
        return None
    async with app.db.write() as tx:
        return await ladders.load(app, tx, ladder_id) if await alerts.mark_told(tx, ladder_id) else None


async def mark_told(app: App, ladder_id: int) -> None:
    async with app.db.write() as tx:
        await alerts.mark_told(tx, ladder_id)
