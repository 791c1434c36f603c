"""A player's past games: all of them, or those against one opponent."""

from typing import NamedTuple

from bot.charts.specs import RatingLine
from bot.files.texts import folded
from bot.ladder.board import Vantage
from bot.ladder.calendar import Scope
from bot.ladder.matches import Match, Player
from bot.ladder.refusal import Refusal
from bot.services import ladders, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.ledger import log
from bot.services.ledger.replaying import career_of, careers_before, replay_before
from bot.services.rankings.lines import rating_line
from bot.services.rankings.profiles import chart_time
from bot.services.rankings.stakes import Stakes, stakes
from bot.services.roster import Who
from db import history, matches, players
from db.connection import Session
from db.matches import END, START
from db.players import PlayerRow

PAGE = 10
_RECENT = 5


class Game(NamedTuple):
    number: int
    match: Match
    # The player's rating on the main board.
    before: float
    after: float


class History(NamedTuple):
    ladder: Ladder
    player: PlayerRow
    people: dict[Player, PlayerRow]
    games: list[Game]
    page: int
    total: int


class Versus(NamedTuple):
    ladder: Ladder
    pair: tuple[PlayerRow, PlayerRow]
    people: dict[Player, PlayerRow]
    # How often the first finished ahead of the second, level and behind.
    record: tuple[int, int, int]
    recent: list[log.Entry]
    stakes: Stakes
    vantage: Vantage
    lines: tuple[RatingLine, ...]
    until: float


async def _matches(
    tx: Session, ladder: Ladder, numbers: list[int]
) -> tuple[dict[int, Match], dict[Player, PlayerRow]]:
    found = {
        row.number: log.match_of(row, seats)
        for row, seats in await matches.by_numbers(tx, ladder.id, ladder.imports, numbers)
    }
    return found, await players.by_ids(tx, {player for match in found.values() for player in match.players})


async def games(app: App, actor: Actor | None, ladder_id: int, who: Who | int, page: int) -> History:
    """A page of the games that moved a player's rating, the newest first."""
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        player = await roster.find(tx, ladder, who)
        total = await history.count_of_player(tx, ladder.generation, player.id)
        if not total:
            raise Refusal(f"{player.name} has no confirmed games on {ladder.name} yet.")
        page = min(page, (total - 1) // PAGE)
        rows = await history.of_player(tx, ladder.generation, player.id, START[0], PAGE + 1, page * PAGE)
        found, people = await _matches(tx, ladder, [row[1] for row in rows[:PAGE]])
    careers, scope, listed = [career_of(ladder, row[3]) for row in rows], ladder.settings.main_scope, []
    for row, after, before in zip(rows[:PAGE], careers, [*careers[1:], None], strict=False):
        opening = ladder.rules.opening(player.id, before, scope, after.day)
        listed.append(Game(row[1], found[row[1]], opening, after.form(scope).rating))
    return History(ladder, player, people, listed, page, total)


async def versus(app: App, actor: Actor, ladder_id: int, one: Who, other: Who) -> Versus:
    async with app.db.read() as tx:
        ladder, now = await ladders.load(app, tx, ladder_id, actor), app.now()
        pair = await roster.find(tx, ladder, one), await roster.find(tx, ladder, other)
        first, second = pair[0].id, pair[1].id
        if first == second:
            raise Refusal("Pick two different players.")
        meetings = await matches.meetings(tx, ladder.id, ladder.imports, first, second)
        leads = [lead for _, lead in meetings]
        record = sum(lead > 0 for lead in leads), leads.count(0), sum(lead < 0 for lead in leads)
        recent = [number for number, _ in meetings[:_RECENT]]
        found, people = await _matches(tx, ladder, recent)

        careers, today = await careers_before(tx, ladder, END, [first, second]), ladder.calendar.day(now)
        season = ladder.calendar.season(today)
        both_in_season = len(careers) == 2 and all(
            each.last_played >= season.first for each in careers.values()
        )
        scope: Scope = ladder.settings.main_scope if both_in_season else "lifetime"
        vantage = Vantage(await replay_before(tx, ladder, END), scope, today, now)
        lines = tuple(
            [await rating_line(app, tx, ladder, vantage, player) for player in pair if player.id in careers]
        )
        worth = await stakes(tx, ladder, first, second, now)
    entries = [log.Entry(number, found[number]) for number in recent]
    return Versus(ladder, pair, people, record, entries, worth, vantage, lines, chart_time(ladder, now))


async def search(
    app: App, ladder: Ladder, typed: str, limit: int
) -> tuple[list[log.Entry], dict[Player, PlayerRow]]:
    """Matches for a number or part of a player's name, or else the latest."""
    typed = typed.strip().removeprefix("#")
    async with app.db.read() as tx:
        if typed.isdecimal():
            found = await matches.by_numbers(tx, ladder.id, ladder.imports, [int(typed[:15])])
        else:
            who = (
                [row.id for row in await players.search(tx, ladder.id, folded(typed), limit)]
                if typed
                else None
            )
            found = await matches.latest(tx, ladder.id, ladder.imports, who, limit)
        people = await players.by_ids(tx, {seat[1] for _, seats in found for seat in seats})
    return [log.Entry(row.number, log.match_of(row, seats)) for row, seats in found], people
