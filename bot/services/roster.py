"""Turning members and typed names into a ladder's players."""

import re

from bot.files.results import Person
from bot.files.texts import folded
from bot.ladder.refusal import Refusal
from bot.services.app import App
from bot.services.ladders import Ladder
from db import ladders, players
from db.connection import Session
from db.players import PlayerRow

# A member, with the name they have now, or what someone typed.
Who = Person | str

_MENTION = re.compile(r"<@!?(\d{1,19})>")


async def enrol(tx: Session, ladder: Ladder, who: Who) -> PlayerRow:
    """The player, added if they are a new member, and renamed if their name has changed."""
    if isinstance(who, str) or who.discord_id is None:
        return await find(tx, ladder, who)
    row = await players.by_discord_id(tx, ladder.id, who.discord_id)
    if row is None:
        (player_id,) = await players.add(tx, ladder.id, [(who.discord_id, who.name, folded(who.name))])
        return PlayerRow(player_id, who.discord_id, who.name)
    if row.name != who.name:
        await players.rename(tx, row.id, who.name, folded(who.name))
        await ladders.touch(tx, ladder.id)
    return row._replace(name=who.name)


async def find(tx: Session, ladder: Ladder, who: Who | int) -> PlayerRow:
    """A number is a player's id, from a button."""
    if isinstance(who, int):
        if row := await players.by_id(tx, ladder.id, who):
            return row
        raise Refusal("That player is no longer on this ladder.")
    name, discord_id = (who.strip(), None) if isinstance(who, str) else who
    if discord_id is None and (mention := _MENTION.fullmatch(name)):
        name, discord_id = "That member", min(int(mention[1]), 2**63 - 1)
    if discord_id is not None:
        if row := await players.by_discord_id(tx, ladder.id, discord_id):
            return row
        raise Refusal(f"{name} has no games on {ladder.name} yet. A game is entered with /report.")
    found = await players.by_names(tx, ladder.id, [folded(name)])
    found = found or await players.by_names(tx, ladder.id, [folded(name.removeprefix("@"))])
    if not found:
        raise Refusal(f"Nobody on {ladder.name} is called “{name}”. For a member, type @ and pick them.")
    # A member can be mentioned instead, but a guest has only a name.
    found = [row for row in found if row.discord_id is None] or found
    if len(found) > 1:
        raise Refusal(f"Several players are called “{name}”. Type @ and pick the one you mean.")
    return found[0]


async def search(app: App, ladder: Ladder, text: str, limit: int) -> list[PlayerRow]:
    async with app.db.read() as tx:
        return await players.search(tx, ladder.id, folded(text.removeprefix("@")), limit)


async def look_up(app: App, ladder: Ladder, who: Who) -> PlayerRow:
    async with app.db.read() as tx:
        return await find(tx, ladder, who)
