"""Naming seasons and moving their ends. Every change is previewed, and waits for Apply."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot.files.texts import folded
from bot.ladder.calendar import ALWAYS, Calendar, written_day
from bot.ladder.refusal import Refusal
from bot.services import audit, ladders, proposals, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder, require_manager
from bot.services.ledger.changes import Change, commit, rehearse
from bot.services.ledger.previews import Preview, preview
from bot.services.season import seasons
from bot.services.typed_times import typed_day
from db import ladders as ladder_rows
from db import seasons as season_rows
from db.connection import Session

MAX_NAME = 40
# Further ahead, a date is more likely a slip of the year than a plan.
MAX_DAYS_AHEAD = 730
_NO_NAME = "none"


class Wish(NamedTuple):
    """As typed. `name` is for `season` if that is given, and else for the running one."""

    season: str | None = None
    name: str | None = None
    end: str | None = None
    extend: int | None = None
    next_name: str | None = None
    next_end: str | None = None


class _Plan(NamedTuple):
    # The running season when the preview was made.
    first: int
    last: int
    named_first: int
    name: str | None
    new_last: int
    next_name: str | None
    next_last: int | None


class SeasonChange(NamedTuple):
    ladder: Ladder
    today: int
    after: Calendar
    # What changes, in words that are not escaped.
    summary: list[str]
    # While the change waits for Apply.
    proposal: int | None = None
    preview: Preview | None = None


async def request(app: App, actor: Actor, ladder_id: int, wish: Wish) -> SeasonChange:
    require_manager(actor)
    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        plan = await _planned(app, tx, ladder, wish)
    change = _changed(ladder, plan, ladder.calendar.day(app.now()))
    if plan.new_last != plan.last:
        draft = await rehearse(app, ladder_id, actor, lambda edit: _make(app, edit, actor, plan))
        change = change._replace(preview=await preview(app, draft))
    async with app.db.write() as tx:
        return change._replace(
            proposal=await proposals.make(app, tx, ladder_id, actor, "season", plan._asdict())
        )


async def apply(app: App, actor: Actor, ladder_id: int, proposal_id: int) -> SeasonChange:
    require_manager(actor)

    async def edit(change: Change) -> SeasonChange:
        _, proposed = await proposals.take(change.tx, ladder_id, proposal_id, "season")
        return await _make(app, change, actor, _Plan(**proposed))

    return await commit(app, ladder_id, actor, edit)


async def store(tx: Session, ladder_id: int, calendar: Calendar) -> None:
    await ladder_rows.set_seasons(tx, ladder_id, calendar.fixed)
    await season_rows.set_names(tx, ladder_id, calendar.names.items())
    await season_rows.set_due(tx, ladder_id, 0)


async def _make(app: App, change: Change, actor: Actor, plan: _Plan) -> SeasonChange:
    tx, ladder = change.tx, change.ladder
    today = ladder.calendar.day(app.now())
    if ladder.calendar.season(today) != (plan.first, plan.last) or plan.new_last < today:
        raise Refusal("That preview is out of date, so nothing was changed. Run /season again.")
    made = _changed(ladder, plan, today)
    if plan.new_last != plan.last:
        # Only a change of time zone or of the clock can bring a finished season back.
        if await season_rows.final(tx, ladder.id, "season", plan.last):
            raise Refusal("That season's winners have been announced, so its dates stay.")
        # The end decides when decay freezes, and with that the steps that stood after each game.
        change.replay_from((ladder.calendar.instant(plan.first), 0))
    await store(tx, ladder.id, made.after)
    me = await roster.id_of(app, tx, ladder, actor)
    await audit.record(tx, ladder, app.now(), me, "season", name="; ".join(made.summary))
    return made


async def _planned(app: App, tx: Session, ladder: Ladder, wish: Wish) -> _Plan:
    if ladder.settings.seasons == "off":
        raise Refusal(f"{ladder.name} has no seasons. Turn them on with /ladder set, under seasons.")
    today = ladder.calendar.day(app.now())
    running = named = ladder.calendar.season(today)
    if wish.season:
        chosen = await seasons.find(app, tx, ladder, wish.season)
        if chosen.scope == "year":
            raise Refusal("A year keeps its name and its dates. Pick a season.")
        if not chosen.is_running and any(wish[2:]):
            raise Refusal("A past season's dates never change. Leave season out to change the running one.")
        named = chosen.span
    if wish.end and wish.extend:
        raise Refusal("Give either end or extend, not both.")
    last = _day_ahead(wish.end, today) if wish.end else running.last + (wish.extend or 0)
    if last >= ALWAYS.last and (wish.extend or wish.next_name or wish.next_end):
        raise Refusal("This season has no end yet. Give it one with the end option.")
    next_last = _day_ahead(wish.next_end, today) if wish.next_end else None
    if next_last and next_last <= last:
        raise Refusal(f"The next season starts on {written_day(last + 1)}, and can't end before that.")
    if max(last if last != running.last else 0, next_last or 0) > today + MAX_DAYS_AHEAD:
        raise Refusal("A season's end can be at most two years ahead.")
    return _Plan(*running, named.first, _name(wish.name), last, _name(wish.next_name), next_last)


def _day_ahead(typed: str, today: int) -> int:
    """`typed_day` looks back from a day, so this looks back from a week or a year ahead."""
    words = typed.strip().lower().removeprefix("next ")
    if words in ("today", "now", "tomorrow"):
        return today + (words == "tomorrow")
    if not re.search(r"^yesterday|^last |ago$|^\d+\s*(d|days?)$", words):
        try:
            day = typed_day(words, today + (364 if re.search(r"\d", words) else 6), ALWAYS.last)
        except Refusal:
            raise Refusal(
                f"I can't tell which day “{typed}” is. Try today, Sunday or {written_day(today + 30)}."
            ) from None
        if day >= today:
            return day
    raise Refusal("A season can end today at the earliest. Give today or a later date.")


def _name(typed: str | None) -> str | None:
    """Empty to take a name away."""
    if typed is None:
        return None
    name = " ".join(typed.split())
    if not folded(name) or len(name) > MAX_NAME or not name.isprintable():
        raise Refusal(f"A season's name is 1 to {MAX_NAME} visible characters, or {_NO_NAME}.")
    return "" if name.lower() == _NO_NAME else name


def _changed(ladder: Ladder, plan: _Plan, today: int) -> SeasonChange:
    before = after = ladder.calendar
    said, title = [], before.title("season", today)
    if plan.new_last != plan.last:
        after = before.ending(today, plan.new_last)
        said.append(f"{title} ends on {written_day(plan.new_last)}")
    if plan.next_last and plan.next_last != after.season(plan.new_last + 1).last:
        after = before.ending(today, plan.new_last, plan.next_last)
        said.append(f"the next season ends on {written_day(plan.next_last)}")
    names, named = dict(after.names), before.title("season", plan.named_first)
    for first, name, which in (
        (plan.named_first, plan.name, "it" if plan.new_last != plan.last and not plan.next_last else named),
        (plan.new_last + 1, plan.next_name, "the next season"),
    ):
        if name is not None and name != names.pop(first, ""):
            said.append(f"{which} is called “{name}”" if name else f"{which} goes by its dates")
        if name and folded(name) in map(folded, names.values()):
            raise Refusal(f"Another season is called “{name}” already. Add a year or a number.")
        names |= {first: name} if name else {}
    if not said:
        raise Refusal("The season is like that already, so nothing was changed.")
    return SeasonChange(ladder, today, replace(after, names=names), said)
