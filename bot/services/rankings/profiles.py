"""Where one player stands, and how they got there."""

from typing import Literal, NamedTuple

from bot.charts.specs import RatingLine
from bot.ladder.board import Standing, Vantage
from bot.ladder.calendar import Scope, Span, moment
from bot.ladder.career import Career, Form
from bot.ladder.decay import Decay
from bot.ladder.divisions import MASTER
from bot.ladder.refusal import Refusal
from bot.ladder.systems.base import Reading
from bot.services import ladders, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.ledger.replaying import careers_before
from bot.services.rankings import boards, tables
from bot.services.rankings.lines import rating_line
from bot.services.roster import Who
from bot.services.season import seasons
from bot.services.season.seasons import Finish
from db.matches import END
from db.players import PlayerRow

# Further ahead than any grace and leave together.
_HORIZON_DAYS = 800


class Outlook(NamedTuple):
    """A Master's decay, and what comes next if they stay idle."""

    # The points lost with 0, 1, 2... steps, up to those that stand.
    totals: list[int]
    # Days from today to the close that takes the next step, and its size; or why none will.
    next_step: tuple[int, int] | Literal["full", "frozen"]


class Profile(NamedTuple):
    ladder: Ladder
    player: PlayerRow
    career: Career
    # Lifetime stands in for a scope that the player has no games in.
    asked: Scope
    vantage: Vantage
    standing: Standing
    ranked: int
    reading: Reading
    # Only the running scopes that the player has games in.
    forms: dict[Scope, Form]
    outlook: Outlook | None
    line: RatingLine
    until: float
    finishes: list[Finish]

    @property
    def held_until(self) -> int | None:
        """The last day on which a game in progress holds off decay that the player would have."""
        holds = self.ladder.holds.get(self.player.id)
        return holds[-1].last if self.outlook and holds and holds[-1].last >= self.vantage.day else None


async def profile(
    app: App, actor: Actor | None, ladder_id: int, who: Who | int, scope: Scope | None
) -> Profile:
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        asked, now = boards.scope_of(ladder, scope), app.now()
        today = ladder.calendar.day(now)
        player = await roster.find(tx, ladder, who)
        await roster.require_in_play(app, tx, ladder.id, [player.id])
        career = (await careers_before(tx, ladder, END, [player.id])).get(player.id)
        forms = {
            each: career.form(each)
            for each in ladder.settings.scopes
            if career and career.last_played >= ladder.calendar.span(each, today).first
        }
        ranking = await tables.ranking(app, tx, ladder, asked if asked in forms else "lifetime", today, now)
        vantage, standing = ranking.vantage, ranking.rows.of(player.id)
        if career is None or standing is None:
            raise Refusal(f"{player.name} has no confirmed games on {ladder.name} yet.")
        line = await rating_line(app, tx, ladder, vantage, player)
        finishes = await seasons.finishes(tx, ladder, player.id)
    ahead = outlook(vantage, player.id, career) if ladder.settings.main_scope in forms else None
    reading, until = vantage.read(standing.form), chart_time(ladder, now)
    return Profile(
        ladder,
        player,
        career,
        asked,
        vantage,
        standing,
        len(ranking.rows),
        reading,
        forms,
        ahead,
        line,
        until,
        finishes,
    )


def outlook(vantage: Vantage, player: int, career: Career) -> Outlook | None:
    rules, today = vantage.replay.rules, vantage.day
    if not rules.settings.decay or career.progress < MASTER:
        return None
    ahead = Span(today, today + _HORIZON_DAYS)
    past = [day for day in vantage.replay.decay.played_days if day < today]
    decay, season = Decay(rules, [*past, *range(today, ahead.last + 1)]), rules.calendar.season(today)
    totals = decay.totals[: decay.steps(player, career, today - 1, season) + 1]
    for day, total in decay.ahead(player, career, ahead, season):
        return Outlook(totals, (day - today, total - totals[-1]))
    return Outlook(totals, "full" if totals == decay.totals else "frozen")


def chart_time(ladder: Ladder, at: int) -> float:
    # To the end of the hour, so that a chart stays the same, and cached, while nothing happens.
    local = moment(at, ladder.calendar.zone)
    return local.toordinal() + (local.hour + 1) / 24
