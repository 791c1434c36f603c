"""A ladder's seasons: the running one and those before it."""

from typing import Literal, NamedTuple

from bot.ladder.calendar import Span
from bot.services import boards
from bot.services.app import App
from bot.services.ladders import Ladder
from db import history, seasons
from db.connection import Session

Period = Literal["season", "year"]


class Season(NamedTuple):
    """An end that is open, as under `seasons = manual`, is that of `ALWAYS`."""

    span: Span
    title: str
    is_running: bool
    is_announced: bool
    scope: Period = "season"


async def listing(app: App, tx: Session, ladder: Ladder, scope: Period = "season") -> list[Season]:
    """The running season or year, the announced ones and all others with games, the newest first."""
    calendar = (await boards.named(tx, ladder)).calendar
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
