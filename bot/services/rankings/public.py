"""What anyone may read of a public ladder: its boards, and its players' confirmed games."""

import re
from dataclasses import replace
from math import ceil
from typing import NamedTuple

from bot.charts.specs import RankChart, RatingChart
from bot.files.texts import folded
from bot.ladder.board import Standing
from bot.ladder.calendar import Scope
from bot.ladder.figures import Figures
from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.services import ladders
from bot.services.app import App
from bot.services.ladders import Ladder
from bot.services.rankings import boards, profiles, records, trails
from bot.services.rankings.boards import Board
from bot.services.rankings.profiles import Profile
from bot.services.rankings.records import History
from bot.services.season import seasons
from bot.services.season.seasons import Season
from db import players
from db.public import Lookout

PAGE = 25
_CHARTED = 10
# An imported file may have a member's id, or a mention, where their name should be.
_DISCORD_ID = re.compile(r"[0-9]{17,}")


class BoardPage(NamedTuple):
    ladder: Ladder
    board: Board
    rows: list[Standing]
    # How many match the search.
    found: int
    page: int
    pages: int
    seasons: list[Season]
    # Those who have no page for now.
    suspended: frozenset[Player]
    chart: RankChart | None


class PlayerPage(NamedTuple):
    ladder: Ladder
    profile: Profile
    period: str
    history: History
    page: int
    pages: int
    suspended: frozenset[Player]
    chart: RatingChart


def lookout(app: App) -> Lookout:
    return Lookout(app.db.path)


def shown(name: str) -> str:
    return _DISCORD_ID.sub("…", name)


def _require_public(ladder: Ladder) -> None:
    if not ladder.settings.public:
        raise Refusal("That ladder is not public.")


async def board(
    app: App, ladder_id: int, scope: Scope | None, season: int | None, search: str, page: int
) -> BoardPage:
    """The daily board, or the last one of the finished season that holds the day `season`."""
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id)
        _require_public(ladder)
        past = [each for each in await seasons.listing(app, tx, ladder) if not each.is_running]
        if season:
            last = next(
                (each.span.last for each in past if each.span.first <= season <= each.span.last), None
            )
            if last is None:
                raise Refusal("No finished season holds that day.")
            found = await boards.on_day(app, tx, ladder, "season", last)
    if not season:
        found = await boards.board(app, None, ladder_id, scope, "daily")
    everyone = found.ranking.rows
    matching = (
        await _named(app, ladder_id, everyone.players, key) if (key := folded(search)) else everyone.players
    )
    pages = max(1, ceil(len(matching) / PAGE))
    page = min(page, pages)
    rows = [*filter(None, map(everyone.of, matching[(page - 1) * PAGE : page * PAGE]))]
    suspended = ladder.suspended(app.now())
    return BoardPage(
        ladder, found, rows, len(matching), page, pages, past, suspended, await _rank_chart(app, found)
    )


async def _named(app: App, ladder_id: int, among: list[Player], key: str) -> list[Player]:
    async with app.db.read() as tx:
        named = await players.names_with(tx, ladder_id, key)
    # A search must not give away what a page hides.
    found = {player for player, name in named if not _DISCORD_ID.search(name) or key in folded(shown(name))}
    return [*filter(found.__contains__, among)]


async def _rank_chart(app: App, found: Board) -> RankChart | None:
    days, lines = await trails.trail(app, found, found.ranking.rows[:_CHARTED])
    lines = tuple(replace(line, name=shown(line.name)) for line in lines)
    return trails.Trail(days, lines).chart(found)


async def player(app: App, ladder_id: int, player_id: int, scope: Scope | None, page: int) -> PlayerPage:
    """Refuses whoever /rank would: a suspended player, or one with no confirmed games."""
    profile = await profiles.profile(app, None, ladder_id, player_id, scope)
    ladder, vantage = profile.ladder, profile.vantage
    _require_public(ladder)
    history = await records.games(app, None, ladder_id, player_id, page - 1)
    period = ladder.calendar.title(vantage.scope, vantage.day)
    line = replace(profile.line, name=shown(profile.line.name))
    decimals, pages = Figures(ladder.settings).decimals, ceil(history.total / records.PAGE)
    chart = RatingChart(line.name, f"{period} · {ladder.name}", (line,), profile.until, decimals)
    suspended = ladder.suspended(app.now())
    return PlayerPage(ladder, profile, period, history, history.page + 1, pages, suspended, chart)
