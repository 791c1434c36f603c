"""Fair teams from a list of players, and starting their match."""

import asyncio
import re
from collections.abc import Mapping
from typing import NamedTuple

from bot.files.results import Person
from bot.files.texts import folded
from bot.ladder import teams
from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.ladder.teams import Split
from bot.services import ladders, proposals, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.play import games
from bot.services.rankings.stakes import ready
from db import players
from db import proposals as proposal_rows
from db.connection import Session
from db.players import PlayerRow

# How often "next best" can be pressed before it comes round again.
SPLITS = 10
_MENTION = re.compile(r"<@!?(\d{1,19})>")


class Wish(NamedTuple):
    players: str
    together: str
    apart: str
    # The names of the members that the texts mention, by Discord id.
    members: Mapping[int, str]


class Offer(NamedTuple):
    ladder: Ladder
    id: int
    shown: int
    splits: list[Split]
    is_exact: bool
    people: dict[Player, PlayerRow]
    author_id: int


async def _read(app: App, tx: Session, ladder: Ladder, typed: str, members: Mapping[int, str]) -> list[int]:
    """Mentions, and names with commas, @ or, where they are single words, spaces between them."""
    named: list[roster.Who] = []
    for index, piece in enumerate(_MENTION.split(typed)):
        if index % 2:
            named.append(Person(members[int(piece)], int(piece)) if int(piece) in members else f"<@{piece}>")
            continue
        for name in filter(None, map(str.strip, re.split(r"[@,;\n]", piece))):
            is_name = await players.by_names(tx, ladder.id, [folded(name)])
            named += [name] if is_name else [word for word in name.split() if word not in ("&", "+", "and")]
            if len(named) > teams.MAX_PLAYERS:
                break
    if len(named) > teams.MAX_PLAYERS:
        raise Refusal(f"Teams are made of at most {teams.MAX_PLAYERS} players.")
    return list(dict.fromkeys([(await roster.enrol(app, tx, ladder, who)).id for who in named]))


async def _groups(
    app: App, tx: Session, ladder: Ladder, typed: str, members: Mapping[int, str], among: list[int]
) -> list[list[int]]:
    pieces = [piece for piece in re.split("[,;]", typed) if piece.strip()]
    if len(pieces) > teams.MAX_PLAYERS:
        raise Refusal(f"That is more than {teams.MAX_PLAYERS} groups.")
    groups = [await _read(app, tx, ladder, piece, members) for piece in pieces]
    for group in groups:
        if len(group) < 2:
            raise Refusal("A group has two players or more, and commas part the groups: @A @B, @C @D.")
        for player in set(group).difference(among):
            raise Refusal(
                f"{(await roster.find(tx, ladder, player)).name} is not one of the players to split."
            )
    return groups


async def split(app: App, actor: Actor, ladder_name: str | None, wish: Wish) -> Offer:
    async with app.db.write() as tx:
        ladder = await ladders.find_or_start(app, tx, actor, ladder_name)
        ids = await _read(app, tx, ladder, wish.players, wish.members)
        together, apart = [
            await _groups(app, tx, ladder, typed, wish.members, ids) for typed in (wish.together, wish.apart)
        ]
        if any(group[2:] for group in apart):
            raise Refusal("Two teams can keep only two players apart. Give pairs: @A @B, @C @D.")
        await roster.require_in_play(app, tx, ladder.id, ids)
        replay, at = await ready(tx, ladder, ids, app.now())
    system = replay.tables["lifetime"].system
    found = await asyncio.to_thread(
        teams.fairest,
        ids,
        lambda *sides: system.odds(games.unplayed(sides, at))[0],
        SPLITS,
        together,
        [(one, other) for one, other in apart],
    )
    async with app.db.write() as tx:
        offer_id = await proposals.make(app, tx, ladder.id, actor, "teams", found._asdict())
        return await _offer(app, tx, actor, ladder.id, offer_id, 0)


async def _offer(app: App, tx: Session, actor: Actor, ladder_id: int, offer_id: int, index: int) -> Offer:
    ladder = await ladders.load(app, tx, ladder_id, actor)
    row, stored = await proposals.read(tx, ladder_id, offer_id, "teams")
    splits = [Split(*each) for each in stored["best"]]
    people: dict[Player, PlayerRow] = {
        player: await roster.find(tx, ladder, player) for player in (*splits[0].first, *splits[0].second)
    }
    return Offer(ladder, offer_id, index % len(splits), splits, stored["is_exact"], people, row.author_id)


async def _plays(tx: Session, offer: Offer, actor: Actor) -> bool:
    me = await players.by_discord_id(tx, offer.ladder.id, actor.id)
    return me is not None and me.id in offer.people


async def _has_say(tx: Session, offer: Offer, actor: Actor) -> bool:
    return offer.ladder.is_moderator(actor) or await _plays(tx, offer, actor)


async def turn(app: App, actor: Actor, ladder_id: int, offer_id: int, index: int) -> Offer:
    async with app.db.read() as tx:
        offer = await _offer(app, tx, actor, ladder_id, offer_id, index)
        if actor.id != offer.author_id and not await _has_say(tx, offer, actor):
            raise Refusal("Only these players, whoever asked and the moderators can change the teams.")
        return offer


async def start(app: App, actor: Actor, ladder_id: int, offer_id: int, index: int) -> int:
    """Start the very split that was shown, once. Returns the game's id."""
    async with app.db.write() as tx:
        offer = await _offer(app, tx, actor, ladder_id, offer_id, index)
        if not await _has_say(tx, offer, actor):
            raise Refusal("Only these players and the moderators can start this match.")
        await proposal_rows.remove(tx, offer_id)
        return await games.start(
            app, tx, offer.ladder, offer.splits[offer.shown][:2], is_unasked=await _plays(tx, offer, actor)
        )
