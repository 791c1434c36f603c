"""Leave from decay, and the warning before it starts."""

from typing import NamedTuple

from bot.files.results import Person
from bot.ladder.board import Vantage
from bot.ladder.calendar import ALWAYS, NOON, Calendar, Span
from bot.ladder.refusal import Refusal
from bot.services import audit, ladders, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.ledger.changes import Change, commit
from bot.services.ledger.replaying import careers_before, replay_before
from bot.services.rankings.profiles import outlook
from db import ladders as ladder_rows
from db import players, terms
from db.matches import END

# Discord allows a bot 50 requests a second, and each warning takes two.
_WARNINGS_A_TICK = 200


class Leave(NamedTuple):
    ladder: Ladder
    last_day: int | None
    days_left: int


class DecayWarning(NamedTuple):
    ladder: Ladder
    discord_id: int
    points: int


def _period(ladder: Ladder, day: int) -> Span:
    """What an allowance is for: the season, or a quarter where seasons have no set end."""
    season = ladder.calendar.season(day)
    return season if season.last != ALWAYS.last else Calendar(ladder.calendar.zone, "quarterly").season(day)


def _days_left(ladder: Ladder, player: int, day: int) -> int:
    period = _period(ladder, day)
    taken = (
        min(away.last, period.last) - max(away.first, period.first) + 1
        for away in ladder.away.get(player, ())
    )
    return ladder.settings.leave_days - sum(days for days in taken if days > 0)


async def away(app: App, actor: Actor, ladder_id: int, days: int) -> Leave:
    """Be away for some days from today. No days ends the leave, and gives back what was not used."""

    async def edit(change: Change) -> Leave:
        tx, ladder = change.tx, change.ladder
        me, today = (
            await roster.find(tx, ladder, Person(actor.name, actor.id)),
            ladder.calendar.day(app.now()),
        )
        if days and not ladder.settings.decay:
            raise Refusal(f"{ladder.name} has no decay, so you can stay away as long as you like.")
        await terms.set_leave(tx, ladder_id, me.id, today, today + days - 1)
        await ladder_rows.touch(tx, ladder_id)
        ladder = await ladders.load(app, tx, ladder_id)
        for day in range(today, today + days):
            if _days_left(ladder, me.id, day) < 0:
                asked = min(today + days - 1, _period(ladder, day).last) - day + 1
                left = max(0, asked + _days_left(ladder, me.id, day))
                raise Refusal(
                    f"That is too long: you have {left} of the season's {ladder.settings.leave_days} days left. "
                    "Ask for fewer, or ask a manager to allow more."
                )
        change.replay_from((ladder.calendar.instant(today + 1), 0))
        await audit.record(tx, ladder, app.now(), me.id, "away", days=days)
        return Leave(ladder, today + days - 1 if days else None, _days_left(ladder, me.id, today))

    return await commit(app, ladder_id, actor, edit)


def _next_noon(ladder: Ladder, now: int) -> int:
    today = ladder.calendar.day(now)
    return min(at for day in (today, today + 1) if (at := ladder.calendar.instant(day, NOON)) > now)


async def notify(app: App, actor: Actor, ladder_id: int, *, wanted: bool) -> None:
    async with app.db.write() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        me = await roster.id_of(app, tx, ladder, actor)
        await terms.set_warning(tx, me, _next_noon(ladder, app.now()) if wanted else None)


async def take_warnings(app: App, now: int) -> list[DecayWarning]:
    """Those who asked, once, from noon of the day whose close begins a run of decay."""
    async with app.db.read() as tx:
        due = await terms.warnings_due(tx, now, now + 2 * 86_400, _WARNINGS_A_TICK)
    warnings = []
    for ladder_id, player in due:
        async with app.db.write() as tx:
            ladder = await ladders.load(app, tx, ladder_id)
            today, noon = ladder.calendar.day(now), _next_noon(ladder, now)
            await terms.set_warning(tx, player, noon)
            career = (await careers_before(tx, ladder, END, [player])).get(player)
            member = (await players.by_ids(tx, [player]))[player].discord_id
            if (
                career is None
                or member is None
                or ladder.settings.closed
                or ladder.calendar.day(noon) == today
                or player in ladder.suspended(now)
            ):
                continue
            ahead = outlook(
                Vantage(await replay_before(tx, ladder, END), ladder.settings.main_scope, today, now),
                player,
                career,
            )
        if (
            ahead
            and not isinstance(ahead.next_step, str)
            and ahead.next_step[0] == 0
            and len(ahead.totals) - 1 == career.steps
        ):
            warnings.append(DecayWarning(ladder, member, ahead.next_step[1]))
    return warnings
