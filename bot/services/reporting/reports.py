"""A player reports a result."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bot.files.results import Person
from bot.files.texts import folded
from bot.ladder import typed_results
from bot.ladder.matches import Match, Side
from bot.ladder.refusal import Refusal
from bot.ladder.typed_results import DuelResult
from bot.services import ladders, proposals, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.ledger.changes import Change, commit
from bot.services.managing import events
from bot.services.play import games
from bot.services.reporting import cards, decisions
from bot.services.reporting.cards import Card
from bot.services.reporting.suspicions import same_result
from bot.services.typed_times import typed_time
from db import ladders as ladder_rows
from db import matches, players, responses, waiting
from db.connection import Session
from db.games import GameRow
from db.matches import MatchRow

BACKDATE_DAYS = 7
# More than one person plays in a long evening.
MAX_OPEN_REPORTS = 25
# How far apart two reports can be and still be taken for one game.
_SAME_GAME_WAITING = 24 * 3600
_SAME_GAME_CONFIRMED = 3 * 3600


class Duel(NamedTuple):
    opponent: roster.Who
    result: DuelResult
    score: str | None


class Group(NamedTuple):
    standings: str
    # The names of the members that the text mentions, by Discord id.
    members: Mapping[int, str]
    abandoned: bool = False


class Report(NamedTuple):
    result: Duel | Group
    played: str | None = None
    event: str | None = None
    mode: str | None = None
    target: int | None = None


class Reported(NamedTuple):
    card: Card
    # Set if this was taken for an earlier report of that match: the way to say that it was a rematch.
    rematch: int | None = None
    # Only a report that says exactly the same is taken as agreement.
    agreed: bool = False
    # The earlier report is their own, and its card never reached them.
    is_retry: bool = False


async def report(app: App, actor: Actor, ladder_name: str | None, told: Report) -> Reported:
    async with app.db.write() as tx:
        ladder = await ladders.find_or_start(app, tx, actor, ladder_name)
        match = await read_match(app, tx, actor, ladder, told)
        me = await players.by_discord_id(tx, ladder.id, actor.id)
        if not ladder.is_moderator(actor):
            if me is None or match.side_of(me.id) is None:
                raise Refusal("You can only report a game that you played in. Ask one of its players.")
            if ladder.calendar.day(app.now()) - ladder.calendar.day(match.at) > BACKDATE_DAYS:
                raise Refusal(f"That is more than {BACKDATE_DAYS} days ago. Ask a moderator to add it.")
        is_dated = told.played is not None
        near = await _around(tx, ladder, match)
        unseen = await _unseen(tx, ladder, actor, me.id, match, near, is_dated=is_dated) if me else None
        twin = unseen or (await _twin(tx, ladder, me.id, match, near, is_dated=is_dated) if me else None)
        if me is None or twin is None:
            number = await enter(app, tx, actor, ladder, match)
            # Before the commit, after which a reader would have to fetch every page again.
            return Reported(await cards.card_in(app, tx, actor, ladder.id, number))
        rematch = await proposals.make(app, tx, ladder.id, actor, "rematch", {"match": match})
        if unseen:
            return Reported(
                await cards.card_in(app, tx, actor, ladder.id, unseen.number), rematch, is_retry=True
            )

    async def agree(change: Change) -> bool:
        is_same = same_result(match, (await log.get(change.tx, change.ladder, twin.number))[1], exactly=True)
        if is_same:
            await decisions.agree(change, app.now(), twin.number, me.id)
        return is_same

    agreed = await commit(app, ladder.id, actor, agree)
    return Reported(await cards.card(app, actor, ladder.id, twin.number), rematch, agreed)


async def report_rematch(app: App, actor: Actor, ladder_id: int, proposal_id: int) -> Reported:
    async with app.db.write() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        row, proposed = await proposals.take(tx, ladder_id, proposal_id, "rematch")
        if row.author_id != actor.id:
            raise Refusal("That was someone else's report.")
        number = await enter(app, tx, actor, ladder, log.match_from_json(proposed["match"]))
        return Reported(await cards.card_in(app, tx, actor, ladder.id, number))


async def read_match(app: App, tx: Session, actor: Actor, ladder: Ladder, told: Report) -> Match:
    """The match that was typed, with its members enrolled."""
    result, order = told.result, ladder.settings.score_order
    if isinstance(result, Duel):
        me = await roster.enrol(app, tx, ladder, Person(actor.name, actor.id))
        them = await roster.enrol(app, tx, ladder, result.opponent)
        sides = typed_results.duel(me.id, them.id, result.result, result.score, order)
        abandoned = result.result == "abandoned"
        sides = with_kills(ladder, sides)
    else:
        sides, abandoned = await read_group(app, tx, ladder, result), result.abandoned
        if abandoned:
            sides = tuple(Side(side.players, 1) for side in sides)
    at = app.now() if told.played is None else typed_time(told.played, ladder.calendar, app.now())
    event = events.named(ladder, told.event) if told.event else None
    return events.valued(ladder, Match(at, sides, abandoned, event, None, told.mode, told.target))


async def read_group(app: App, tx: Session, ladder: Ladder, group: Group) -> tuple[Side, ...]:
    words = {folded(word) for word in re.split(r"[@,;>=\n]", group.standings)}
    names = {folded(row.name) for row in await players.by_names(tx, ladder.id, words)}
    typed = typed_results.group(
        group.standings, ladder.settings.score_order, lambda text: folded(text) in names
    )
    seen: set[int] = set()
    sides = []
    for side in typed:
        ids = []
        for who in side.players:
            if isinstance(who, int):
                row = await roster.enrol(
                    app, tx, ladder, Person(group.members[who], who) if who in group.members else f"<@{who}>"
                )
            else:
                row = await roster.find(tx, ladder, str(who))
            if row.id in seen:
                raise Refusal(f"{row.name} is in there twice. Each player is on one side, once.")
            seen.add(row.id)
            ids.append(row.id)
        sides.append(side._replace(players=tuple(ids)))
    return with_kills(ladder, tuple(sides))


def with_kills(ladder: Ladder, sides: tuple[Side, ...]) -> tuple[Side, ...]:
    is_bare_duel = sum(len(side.players) for side in sides) == 2 and not sides[0].frags
    return (
        typed_results.scores_as_kills(sides) if ladder.settings.system == "zone" and is_bare_duel else sides
    )


async def enter(
    app: App, tx: Session, actor: Actor, ladder: Ladder, match: Match, game: GameRow | None = None
) -> int:
    """Add a report, which ends this game in progress, or else one between the same sides."""
    ladder.require_taking_results()
    reporter = await roster.id_of(app, tx, ladder, actor)
    await roster.require_in_play(app, tx, ladder.id, match.players)
    await roster.require_unmerged(tx, match.players)
    if await waiting.count(tx, ladder.id, reporter) >= MAX_OPEN_REPORTS:
        raise Refusal(
            f"You have {MAX_OPEN_REPORTS} reports waiting, which is the most. Ask a moderator to confirm them."
        )
    number = await ladder_rows.take_numbers(tx, ladder.id, 1)
    row, seats = log.stored(number, match, "pending")
    people, hours = await players.by_ids(tx, match.players), ladder.settings.auto_confirm_hours
    # Silence is consent only from those who were told, and could dispute.
    can_answer = all(any(people[player].discord_id for player in side.players) for side in match.sides)
    counts_at = app.now() + hours * 3600 if hours and can_answer else None
    await matches.add(
        tx,
        ladder.id,
        [(row._replace(reporter_id=reporter, reported_at=app.now(), counts_at=counts_at), seats)],
    )
    if game := game or await games.ended_by(tx, ladder, match):
        await games.close(tx, game, match, number)
    return number


async def _unseen(
    tx: Session,
    ladder: Ladder,
    actor: Actor,
    me: int,
    match: Match,
    near: list[matches.Stored],
    *,
    is_dated: bool,
) -> MatchRow | None:
    """This person's own report of this game, if it has no card but the moderators' copy."""
    if not actor.channels:
        return None
    elsewhere = {ladder.settings.review_channel} - {actor.channels[0]}
    for row, seats in near:
        if (
            row.reporter_id == me
            and _is_near(ladder, row, match, is_dated=is_dated)
            and same_result(match, log.match_of(row, seats), exactly=True)
            and all(channel in elsewhere for channel, _ in await responses.cards(tx, ladder.id, row.number))
        ):
            return row
    return None


async def _around(tx: Session, ladder: Ladder, match: Match) -> list[matches.Stored]:
    near = await matches.around(
        tx, ladder.id, match.players[0], match.at - _SAME_GAME_WAITING, match.at + _SAME_GAME_WAITING
    )
    game = await games.ended_by(tx, ladder, match) if near else None
    # What was reported before a game began is not that game.
    return [
        (row, seats)
        for row, seats in near
        if not game or (row.reported_at or row.played_at) > game.started_at
    ]


def _is_near(ladder: Ladder, row: MatchRow, match: Match, *, is_dated: bool) -> bool:
    if is_dated:
        return ladder.calendar.day(row.played_at) == ladder.calendar.day(match.at)
    apart = min(abs(match.at - at) for at in (row.played_at, row.reported_at or row.played_at))
    return row.status != "confirmed" or apart <= _SAME_GAME_CONFIRMED


async def _twin(
    tx: Session, ladder: Ladder, me: int, match: Match, near: list[matches.Stored], *, is_dated: bool
) -> MatchRow | None:
    """Someone else's report of what looks like this game, which this player has not yet answered."""
    if match.side_of(me) is None:
        return None
    for row, seats in near:
        if row.reporter_id == me or not same_result(match, log.match_of(row, seats)):
            continue
        if _is_near(ladder, row, match, is_dated=is_dated) and all(
            said.player_id != me for said in await responses.of_match(tx, ladder.id, row.number)
        ):
            return row
    return None
