"""A ladder's seasons: the running one and those before it."""

from typing import Literal, NamedTuple, cast

from bot.files.texts import folded
from bot.ladder.calendar import Span
from bot.ladder.refusal import Refusal
from bot.services.app import App
from bot.services.ladders import Ladder
from db import history, merges, seasons
from db.connection import Session

Period = Literal["season", "year"]

# The longest that an ending waits for its reports to be decided.
WAIT_DAYS = 3


class Season(NamedTuple):
    """An end that is open, as under `seasons = manual`, is that of `ALWAYS`."""

    span: Span
    title: str
    is_running: bool
    is_announced: bool
    scope: Period = "season"


class Finish(NamedTuple):
    title: str
    rank: int
    out_of: int


async def listing(app: App, tx: Session, ladder: Ladder, scope: Period = "season") -> list[Season]:
    """The running season or year, the announced ones and all others with games, the newest first."""
    calendar = ladder.calendar
    today = calendar.day(app.now())
    finals = await seasons.finals(tx, ladder.id)
    announced = {Span(row.first_day, row.last_day) for row in finals if row.scope == scope}
    spans = set(announced)
    if scope in ladder.settings.scopes:
        spans.add(span := calendar.span(scope, today))
        while mark := await history.mark_before(tx, ladder.generation, (calendar.instant(span.first), 0)):
            spans.add(span := calendar.span(scope, calendar.day(mark.at)))
    return [
        Season(span, calendar.title_of(scope, span), span.last >= today, span in announced, scope)
        for span in sorted(spans, reverse=True)
    ]


async def champions(app: App, tx: Session, ladder: Ladder) -> list[int]:
    """The players at rank 1 of the latest frozen season."""
    latest = next((row for row in await seasons.finals(tx, ladder.id) if row.scope == "season"), None)
    winners = await seasons.winners(tx, ladder.id, latest) if latest else []
    return list(dict.fromkeys(player for player, _ in winners))


async def both_kinds(app: App, tx: Session, ladder: Ladder) -> list[Season]:
    """The running season, then the past seasons and years, the latest to end first."""
    years = [year for year in await listing(app, tx, ladder, "year") if not year.is_running]
    return sorted([*await listing(app, tx, ladder), *years], key=lambda each: -each.span.last)


async def find(app: App, tx: Session, ladder: Ladder, typed: str) -> Season:
    """By its title, or by a part that no other has."""
    known, key = await both_kinds(app, tx, ladder), folded(typed)
    found = [each for each in known if folded(each.title) == key][:1]
    found = found or [each for each in known if key in folded(each.title)]
    if len(found) != 1:
        how_many = "more than one" if found else "no"
        raise Refusal(f"{ladder.name} has {how_many} season like “{typed}”. Pick one from the list.")
    return found[0]


async def waiting_in(tx: Session, ladder: Ladder, span: Span) -> int:
    """How many reports of games on these days are yet to be decided."""
    since, until = ladder.calendar.instant(span.first), ladder.calendar.instant(span.last + 1)
    return await seasons.waiting(tx, ladder.id, since, until)


async def finishes(tx: Session, ladder: Ladder, player_id: int) -> list[Finish]:
    """In announced seasons and years, those of merged accounts included. The newest first."""
    accounts = [player_id, *await merges.aliases(tx, ladder.id, player_id)]
    return [
        Finish(ladder.calendar.title_of(cast(Period, scope), Span(first, last)), rank, field)
        for scope, first, last, rank, field in await seasons.finishes(tx, ladder.id, accounts)
    ]
