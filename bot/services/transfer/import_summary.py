"""What an import would do, in plain words for Discord and the terminal alike."""

import asyncio
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from heapq import merge
from operator import attrgetter
from typing import Any, NamedTuple

from bot.ladder.board import Standings, Vantage, standings
from bot.ladder.calendar import Calendar, Scope, written_day
from bot.ladder.figures import Figures
from bot.ladder.matches import Match, Player, Side
from bot.ladder.plurals import count
from bot.ladder.replay import Replay
from bot.ladder.settings import Settings
from bot.services.app import App
from bot.services.ledger import log
from bot.services.ledger.log import Entry
from bot.services.ledger.replaying import replay_before
from bot.services.managing import events
from bot.services.transfer import import_people
from bot.services.transfer.import_undo import Undoing
from bot.services.transfer.importing import Plan
from db import players
from db.matches import END, START

_TOP = 10
_LIFETIME: tuple[Scope] = ("lifetime",)


class Summary(NamedTuple):
    ladder: str
    is_new: bool
    # Empty if there is nothing to add.
    adds: str
    facts: list[str]
    # Lists of names, each under its heading.
    groups: dict[str, list[str]]
    # Rank, name and points.
    top: list[tuple[int, str, str]]
    # Where a restored ladder will post: the setting and its channel.
    channels: tuple[tuple[str, int], ...] = ()


def amount(matches: int, starts: int = 0) -> str:
    games, ratings = count(matches, "match", "matches"), count(starts, "starting rating")
    return f"{games} and {ratings}" if matches and starts else ratings if starts else games


def period(calendar: Calendar, first: int, last: int) -> str:
    since, until = (written_day(calendar.day(at)) for at in (first, last))
    return f"on {since}" if since == until else f"from {since} to {until}"


def top_of(rows: Standings, settings: Settings) -> list[tuple[int, str, str]]:
    """Masters come first, so beside them the others are marked, or the points would look out of order."""
    top = rows[:_TOP]
    has_masters = any(row.division == "Master" for row in top)
    return [
        (
            row.rank,
            f"{row.name} · {row.division}" if has_masters and row.division != "Master" else row.name,
            Figures(settings).rating(row.points),
        )
        for row in top
    ]


def undoing(proposed: Undoing) -> list[str]:
    facts = [
        f"This removes the {amount(proposed.row.matches, proposed.starts)} of {proposed.row.source}, "
        "and the guests that it alone brought."
    ]
    if proposed.corrected:
        facts.append(f"That includes {amount(proposed.corrected)} corrected since.")
    return facts


async def summarise(app: App, plan: Plan, *, rated: bool = True) -> Summary:
    """Finding the top ten takes a replay, which is left out unless `rated`."""
    results, target, figures = plan.results, plan.target, Figures(plan.target.rules.settings)
    facts = [*plan.overlap.warnings]
    if plan.new:
        when = period(target.rules.calendar, plan.new[0].at, plan.new[-1].at)
        when = when if results.is_dated else "without dates, taken as played today in the file's order"
        facts.append(f"{amount(len(plan.new))} {when}.")
    values = {match.event_value for match in plan.new if match.event or plan.is_event}
    if values and (advice := events.advice(target.rules.settings, values)):
        facts.append(f"⚠️ {advice}")
    if had := len(results.results) - len(plan.new):
        facts.append(f"{target.name} already has {amount(had)} of this file.")
    if by_day := plan.overlap.by_day:
        facts.append(
            f"That includes {amount(by_day)} with the same day, players and result, but no time to compare."
        )
    if plan.starts:
        facts.append(
            f"{amount(0, len(plan.starts))}. Each holds from the player's first game here, "
            "and shows on the boards once they have played."
        )
    if had := len(results.starts) - len(plan.starts):
        facts.append(f"{target.name} already has {amount(0, had)} of this file.")
    if plan.is_empty:
        return Summary(target.name, False, "", facts, {}, [])
    facts += [f"{count(len(plan.involved), 'player')}. Read as: {results.shape}.", *results.notes]
    best = sorted(plan.starts, key=lambda index: -plan.starts[index])
    groups = {
        "Columns ignored": list(results.ignored),
        **await _who(app, plan),
        "Starting ratings": [f"{plan.people[i].name} {figures.rating(plan.starts[i])}" for i in best],
    }
    top = top_of(await _standings(app, plan), target.rules.settings) if rated else []
    filled = {heading: names for heading, names in groups.items() if names}
    return Summary(
        target.name, not target.ladder, amount(len(plan.new), len(plan.starts)), facts, filled, top
    )


async def _who(app: App, plan: Plan) -> dict[str, list[str]]:
    async with app.db.read() as tx:
        ladder = plan.target.ladder
        erased = await import_people.erased(tx, ladder, plan.people) if ladder else set()
    here, members, guests, back = list[str](), list[str](), list[str](), list[str]()
    for index, (written, person, row) in enumerate(
        zip(plan.results.people, plan.people, plan.known, strict=True)
    ):
        if index in plan.involved:
            name = (row or person).name
            group = here if row else back if person in erased else members if person.discord_id else guests
            group.append(name if name == written.name else f"{written.name} → {name}")
    return {
        "Already on the ladder": here,
        "New members": members,
        "New guests, to claim with /player link": guests,
        "Asked to be erased, and would be named again": back,
    }


async def _standings(app: App, plan: Plan) -> Standings:
    """The lifetime board, with the file's matches played among the ladder's own."""
    ladder, rules, who, now = plan.target.ladder, plan.target.rules, plan.identities, app.now()
    names: dict[Player, str] = {each: person.name for each, person in zip(who, plan.people, strict=True)}
    starts = {**rules.starts, **{who[index]: rating for index, rating in plan.starts.items()}}
    rules = replace(rules, starts=starts)
    replay, done, since = Replay(rules, _LIFETIME), 0, START
    async with app.db.read_at_length() as tx:
        if ladder:
            here = {row.id: row.name for row in await players.of_ladder(tx, ladder.id)}
            names |= here.items()
            # What comes before the file stands, unless someone starts from another rating.
            if not plan.starts:
                since = plan.new[0].at, 0
                replay = await replay_before(tx, ladder, since, here, _LIFETIME)
        while since != END:
            found, since = await log.entries(tx, ladder, since) if ladder else ([], END)
            # At the same instant the file's matches come last, as they will have the highest numbers.
            stop = bisect_left(plan.new, since[0], key=attrgetter("at"))
            await asyncio.to_thread(_play, replay, found, plan.new[done:stop], who)
            done = stop
    hidden = ladder.suspended(now) if ladder else ()
    careers = (
        (player, names[player], replay.career(player))
        for player in replay.tables["lifetime"].tallies
        if player not in hidden
    )
    return await asyncio.to_thread(
        standings, Vantage(replay, "lifetime", rules.calendar.day(now), now), careers
    )


def _play(replay: Replay, ours: list[Entry], theirs: Iterable[Match], who: Any) -> None:  # noqa: ANN401
    def seated(match: Match) -> Match:
        sides = [Side(tuple([who[player] for player in side.players]), *side[1:]) for side in match.sides]
        return Match(match.at, tuple(sides), *match[2:])

    new = (Entry(0, seated(match)) for match in theirs if not match.abandoned)
    for _, match, points in merge(ours, new, key=attrgetter("match.at")):
        if points is None:
            replay.play(match)
        else:
            replay.adjust(match.at, match.players[0], points)
