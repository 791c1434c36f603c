"""Turning members and typed names into a ladder's players."""

import hmac
import re
from collections.abc import Iterable
from datetime import date

from bot.files.results import Person
from bot.files.texts import folded
from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.services import audit, ladders
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from db import erasure, players
from db import ladders as ladder_rows
from db.connection import Session
from db.players import PlayerRow

# A member, with the name they have now, or what someone typed.
Who = Person | str

_MENTION = re.compile(r"<@!?(\d{1,19})>")


async def enrol(app: App, tx: Session, ladder: Ladder, who: Who) -> PlayerRow:
    """The player, added if they are a new member, and renamed if their name has changed."""
    if isinstance(who, str) or who.discord_id is None:
        return await find(tx, ladder, who)
    row = await players.by_discord_id(tx, ladder.id, who.discord_id)
    if row is None:
        return await _add_member(app, tx, ladder, who.discord_id, who.name)
    # A second account does not rename the player that it was merged into.
    if row.name == who.name or row.discord_id != who.discord_id:
        return row
    await players.rename(tx, row.id, who.name, folded(who.name))
    await players.revise(tx, ladder.id, [row.id])
    return row._replace(name=who.name)


async def id_of(app: App, tx: Session, ladder: Ladder, actor: Actor) -> int:
    return (await enrol(app, tx, ladder, Person(actor.name, actor.id))).id


def token_of(secret: bytes, ladder: Ladder, discord_id: int) -> bytes:
    """What an erased member leaves behind: enough to know them again, and nothing to look them up by."""
    return hmac.digest(secret, f"{ladder.id}:{discord_id}".encode(), "sha256")


async def _add_member(app: App, tx: Session, ladder: Ladder, discord_id: int, name: str) -> PlayerRow:
    (player_id,) = await players.add(tx, ladder.id, [(discord_id, name, folded(name))])
    returned, suspended_until = await erasure.take_token(
        tx, ladder.id, lambda key: token_of(key, ladder, discord_id)
    )
    if returned:
        await players.mark_returned(tx, player_id, suspended_until)
        await ladder_rows.touch(tx, ladder.id)
        await audit.record(tx, ladder, app.now(), player_id, "return")
    return PlayerRow(player_id, discord_id, name, None, returned)


async def require_unmerged(tx: Session, ids: Iterable[Player]) -> None:
    """For a button that may have been made before a merge."""
    for player in (await players.by_ids(tx, ids)).values():
        if player.merged_into is not None:
            raise Refusal(f"{player.name} has been merged into another player. Name that one instead.")


async def require_in_play(app: App, tx: Session, ladder_id: int, ids: Iterable[Player]) -> None:
    # Loaded afresh, since enrolling someone can bring an old suspension back.
    ladder = await ladders.load(app, tx, ladder_id)
    for player in ladder.suspended(app.now()).intersection(ids):
        name = (await players.by_ids(tx, [player]))[player].name
        until = date.fromordinal(ladder.calendar.day(ladder.suspensions[player]))
        raise Refusal(f"{name} is suspended from {ladder.name} until {until}.")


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
        close = " or ".join(row.name for row in await players.search(tx, ladder.id, folded(name), 3))
        hint = f" Did you mean {close}?" if close and folded(name) else ""
        raise Refusal(
            f"Nobody on {ladder.name} is called “{name}”.{hint} For a member, type @ and pick them."
        )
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
