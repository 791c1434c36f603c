"""A ladder that an import creates: it is filled out of sight, and appears whole or not at all."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.ladder.settings import Settings
from bot.services import ladders
from bot.services.app import App
from bot.services.ladders import Ladder
from db import unlisted
from db.connection import Session


async def require_room(app: App, tx: Session, guild_id: int, name: str) -> None:
    """Refuses whatever creating this ladder would."""
    async with unlisted.trial(tx):
        await ladders.add(app, tx, guild_id, name, Settings(), ())


@asynccontextmanager
async def out_of_sight(app: App, name: str, settings: Settings) -> AsyncIterator[Ladder]:
    """A ladder that is swept away, unless it is revealed within the block."""
    async with app.db.write() as tx:
        ladder = await ladders.add(app, tx, -1 - secrets.randbits(62), name, settings, ())
    try:
        yield ladder
    finally:
        async with app.db.write() as tx:
            await unlisted.hand_over(tx, ladder.id, None)


async def reveal(app: App, tx: Session, ladder: Ladder, guild_id: int, settings: Settings) -> Ladder:
    await require_room(app, tx, guild_id, ladder.name)
    if any(other.settings.channel == settings.channel for other in await ladders.of_guild(app, tx, guild_id)):
        settings = replace(settings, channel=None)
    await unlisted.hand_over(tx, ladder.id, guild_id)
    return await ladders.save(app, tx, ladder, settings)
