"""Reading the audit record, and feeding its mirror."""

from bot.services import ladders, roster
from bot.services.app import Actor, App
from bot.services.audit import Trail, trail
from bot.services.roster import Who
from db import audit

PAGE = 8


async def page(
    app: App, actor: Actor, ladder_id: int, number: int | None, who: Who | int | None, index: int
) -> tuple[Trail, int | None]:
    """A page, with one entry too many if another follows; and the id of the player asked for."""
    async with app.db.read() as tx:
        ladder = await ladders.load_as_moderator(app, tx, ladder_id, actor)
        player = None if who is None else (await roster.find(tx, ladder, who)).id
        return await trail(
            tx, ladder, await audit.page(tx, ladder_id, number, player, index * PAGE, PAGE + 1)
        ), player


async def behind(app: App) -> list[int]:
    """Ladders whose mirror lacks entries."""
    async with app.db.read() as tx:
        return await audit.ladders_with_unsent(tx)


async def take_unsent(app: App, ladder_id: int) -> Trail:
    async with app.db.write() as tx:
        return await trail(
            tx, await ladders.load(app, tx, ladder_id), await audit.take_unsent(tx, ladder_id, PAGE)
        )


async def put_back(app: App, unsent: Trail) -> None:
    async with app.db.write() as tx:
        await audit.mark_unsent(tx, unsent.rows, unsent=True)
