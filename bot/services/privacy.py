"""A player's own data: a copy of it, or its erasure. And the erasure of a server that has left."""

import asyncio
import json
import logging
import re
import secrets
from collections.abc import Collection
from datetime import date
from typing import Any

from bot.files.archive_zip import fitted
from bot.files.texts import folded
from bot.ladder.calendar import moment
from bot.ladder.matches import Match
from bot.ladder.refusal import Refusal
from bot.services import audit, erasure_codes, ladders
from bot.services.app import Actor, App
from bot.services.aside import aside
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.ledger.replaying import career_of
from bot.services.managing import roles
from bot.services.roster import token_of
from bot.services.season import seasons
from db import audit as audit_rows
from db import erasure, erasure_list, history, matches, merges, players, puzzles, responses, uploads
from db import ladders as ladder_rows
from db import roles as role_rows
from db.backups import Backups
from db.connection import Session
from db.matches import START
from db.players import PlayerRow

# How long a server's data outlasts the bot's removal.
KEPT_DAYS = 30
_ALL = -1
# Writing this many out takes a few hundredths of a second.
_FEW_ENTRIES = 500


async def export(app: App, actor: Actor, limit: int) -> tuple[str, bytes]:
    """All that this server's ladders hold about a member: a file's name, and at most `limit` bytes."""
    async with app.db.read() as tx:
        entries = sum(
            [
                await history.count_of_player(tx, ladder.generation, me.id)
                + await audit_rows.count_by(tx, me.id)
                for ladder in await ladders.of_guild(app, tx, actor.guild_id)
                if (me := await players.by_discord_id(tx, ladder.id, actor.id))
            ]
        )
    return await aside(app, entries > _FEW_ENTRIES, _file, actor, limit)


async def _file(app: App, actor: Actor, limit: int) -> tuple[str, bytes]:
    async with app.db.read_at_length() as tx:
        found = [
            await _export(tx, ladder, me)
            for ladder in await ladders.of_guild(app, tx, actor.guild_id)
            if (me := await players.by_discord_id(tx, ladder.id, actor.id))
        ]
    if not found:
        raise Refusal("Nothing is stored about you on this server.")
    text = json.dumps({"discord_id": str(actor.id), "ladders": found}, ensure_ascii=False, indent=1)
    return fitted("topseed.json", text.encode(), limit)


async def _export(tx: Session, ladder: Ladder, me: PlayerRow) -> dict[str, Any]:
    stored = await matches.by_numbers(tx, ladder.id, ladder.imports, await matches.numbers_of(tx, me.id))
    people = await players.by_ids(tx, {seat[1] for _, seats in stored for seat in seats})
    careers = {
        row[1]: career_of(ladder, row[3])
        for row in await history.of_player(tx, ladder.generation, me.id, START[0], _ALL)
    }
    said = await responses.of_player(tx, ladder.id, me.id)

    def when(at: int) -> str:
        return moment(at, ladder.calendar.zone).isoformat()

    def sides(match: Match) -> list[dict[str, Any]]:
        return [
            side._asdict() | {"players": [people[player].name for player in side.players]}
            for side in match.sides
        ]

    games = [
        {
            "number": row.number,
            "played_at": when(row.played_at),
            "status": row.status,
            "abandoned": bool(row.abandoned),
            "event": row.event,
            "adjustment": row.points,
            "sides": sides(log.match_of(row, seats)),
            "your_response": said.get(row.number),
            "your_ratings_after": {scope: career.form(scope).rating for scope in career.scopes}
            if (career := careers.get(row.number))
            else None,
        }
        for row, seats in sorted(stored, key=lambda each: each[0].position)
    ]
    kinds = {row.role_id: row.kind for row in await role_rows.of_ladder(tx, ladder.id)}
    until = ladder.suspensions.get(me.id)
    return {
        "ladder": ladder.name,
        "name": me.name,
        "starting_rating": ladder.rules.starts.get(me.id),
        "suspended_until": when(until) if until else None,
        "leave": [[str(date.fromordinal(day)) for day in away] for away in ladder.away.get(me.id, ())],
        "decay_held_by_games": [
            [str(date.fromordinal(day)) for day in held] for held in ladder.holds.get(me.id, ())
        ],
        "past_finishes": [finish._asdict() for finish in await seasons.finishes(tx, ladder, me.id)],
        "roles": [
            {"role_id": str(role), "for": kinds.get(role)}
            for member, role in await role_rows.grants(tx, ladder.id)
            if member == me.discord_id
        ],
        "matches": games,
        "puzzles": [
            {"prompt": prompt, "last_met": when(at), "solved": None if solved is None else bool(solved)}
            for prompt, at, solved in await puzzles.of_player(tx, me.id)
        ],
        "audit": [
            {
                "at": when(row.at),
                "action": row.action,
                "by_you": row.actor_id == me.id,
                "match": row.number,
                "reason": row.reason,
            }
            for row in await audit_rows.page(tx, ladder.id, None, me.id, 0, _ALL)
            if me.id in (row.actor_id, row.subject_id)
        ],
    }


async def forget(app: App, actor: Actor, backups: Backups, *, everywhere: bool) -> int:
    """Erase a member's name and id, and return from how many ladders. Their games stay, under a number."""
    guild_id = None if everywhere else actor.guild_id
    async with app.db.write() as tx:
        await uploads.forget(tx, actor.guild_id, actor.id, everywhere=everywhere)
        await roles.forget(app, tx, actor.id, guild_id)
        ladder_ids = await erasure.ladders_of(tx, actor.id, guild_id)
    # Listed first, as afterwards nothing tells which accounts were theirs. A backup may have them if no ladder does.
    erasure_id = await _list_for_restores(app, backups, actor.id, guild_id, ladder_ids)
    for ladder_id in ladder_ids:
        async with app.db.write() as tx:
            await erase(app, tx, await ladders.load(app, tx, ladder_id), actor.id)
            if ladder_id == ladder_ids[-1]:
                await erasure.note_done(tx, erasure_id)
    if not ladder_ids:
        async with app.db.write() as tx:
            await erasure.note_done(tx, erasure_id)
    await app.db.scrub()
    return len(ladder_ids)


async def _list_for_restores(
    app: App, backups: Backups, member_id: int, guild_id: int | None, ladder_ids: list[int]
) -> str:
    async with app.db.read() as tx:
        secret = await erasure.secret(tx)
        codes = {erasure_codes.of_request(secret, member_id, guild_id)}
        for ladder_id in ladder_ids:
            if me := await players.by_discord_id(tx, ladder_id, member_id):
                ladder = await ladders.load(app, tx, ladder_id)
                others = [each for each in await _accounts(tx, ladder, me) if each.discord_id != member_id]
                codes |= {erasure_codes.of_account(secret, ladder, each) for each in others}
    erasure_id = secrets.token_hex(8)
    try:
        await asyncio.to_thread(erasure_list.add, backups, erasure_id, app.now(), codes)
    except OSError as error:
        # A failing backup disk is no reason to keep someone's data.
        logging.getLogger(__name__).error(
            "Could not list an erasure, so restoring an earlier backup would undo it: %s", error
        )
    return erasure_id


async def _accounts(tx: Session, ladder: Ladder, me: PlayerRow) -> list[PlayerRow]:
    return [me, *(await players.by_ids(tx, await merges.aliases(tx, ladder.id, me.id))).values()]


async def erase(app: App, tx: Session, ladder: Ladder, member_id: int) -> None:
    if me := await players.by_discord_id(tx, ladder.id, member_id):
        await erase_player(app, tx, ladder, me)


async def erase_player(app: App, tx: Session, ladder: Ladder, me: PlayerRow) -> None:
    """With every account that is merged into them."""
    accounts = await _accounts(tx, ladder, me)
    secret, name = await erasure.secret(tx), f"Former player {me.id}"
    names, ids = {account.name for account in accounts}, set[str]()
    for account in accounts:
        await erasure.erase_player(tx, ladder.id, account.id, name, folded(name))
        if account.discord_id:
            await roles.forget(app, tx, account.discord_id, only_ladder=ladder.id)
            ids |= {f"<@{account.discord_id}>", str(account.discord_id)}
            await erasure.leave_token(
                tx, ladder.id, token_of(secret, ladder, account.discord_id), ladder.suspensions.get(me.id)
            )
    # A name can be any word, so it is taken out only of what was written about this player.
    patterns = {True: _any_of(names | ids), False: _any_of(ids)}
    theirs = [account.id for account in accounts]
    await players.revise(tx, ladder.id, theirs)
    await erasure.rewrite_texts(
        tx, ladder.id, theirs, lambda text, is_theirs: patterns[is_theirs].sub(name, text)
    )
    await ladder_rows.touch(tx, ladder.id)
    await audit.record(tx, ladder, app.now(), me.id, "forget")


def _any_of(words: set[str]) -> re.Pattern[str]:
    each = [rf"(?<!\w){re.escape(word)}(?!\w)" for word in sorted(words, key=len, reverse=True)]
    # A guest has no ids, and an empty pattern would match everywhere.
    return re.compile("|".join(each) or "(?!)", re.IGNORECASE)


async def note_servers(app: App, present: Collection[int], now: int) -> None:
    """Compare the servers that the bot is in with those it has been in, which also covers downtime."""
    async with app.db.write() as tx:
        await erasure.note_servers(tx, present, now)
        await erasure.detach_servers(tx, now - KEPT_DAYS * 86_400)
