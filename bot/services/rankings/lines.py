"""One player's rating over time, as a chart draws it."""

from dataclasses import replace
from typing import NamedTuple

from bot.charts.specs import RatingLine
from bot.ladder.calendar import Span, moment
from bot.ladder.career import Form
from bot.ladder.figures import Figures
from bot.ladder.merit import Vantage
from bot.ladder.systems.base import Reading
from bot.services.app import App
from bot.services.ladders import Ladder
from bot.services.ledger.replaying import career_of, careers_before
from db import history, players
from db.connection import Session
from db.players import PlayerRow

# More matches than a chart has pixels across.
CHART_MATCHES = 1500


class _Traced(NamedTuple):
    line: RatingLine
    last: Form


async def rating_line(
    app: App, tx: Session, ladder: Ladder, vantage: Vantage, player: PlayerRow
) -> RatingLine:
    """It is kept while only others play, since a regular's takes longer than all else in an answer."""
    view = vantage.scope, vantage.day, vantage.closed, *vantage.replay.decay.counted_days
    key = ladder.id, ladder.version, player.id, await players.revision_of(tx, player.id), view
    traced: _Traced | None = app.lines.get(key)
    if traced is None:
        traced = app.lines[key] = await _traced(tx, ladder, vantage, player)
    # The last point is as certain as the rating is today, which can depend on how much others have played.
    today = _band(Figures(ladder.settings), [vantage.read(traced.last)])
    return replace(traced.line, band=traced.line.band[:-1] + today)


def _band(figures: Figures, readings: list[Reading]) -> tuple[tuple[float, float], ...]:
    return tuple(
        (figures.value(ends[0]), figures.value(ends[1])) for each in readings if (ends := each.interval)
    )


async def _traced(tx: Session, ladder: Ladder, vantage: Vantage, player: PlayerRow) -> _Traced:
    scope, span, calendar = vantage.scope, vantage.span, ladder.calendar
    rows = await history.of_player(
        tx, ladder.generation, player.id, calendar.instant(span.first), CHART_MATCHES
    )
    rows.reverse()
    careers = [career_of(ladder, row[3]) for row in rows]
    system, figures = ladder.rules.system(), Figures(ladder.settings)
    readings = [
        system.read(career.form(scope).skill, row[0]) for career, row in zip(careers, rows, strict=True)
    ]
    times = [moment(row[0], calendar.zone) for row in rows]
    days = [at.toordinal() + (at.hour * 3600 + at.minute * 60 + at.second) / 86_400 for at in times]

    earlier = (await careers_before(tx, ladder, rows[0][:2], [player.id])).get(player.id)
    opening = ladder.rules.opening(player.id, earlier, scope, careers[0].day)
    is_cut = earlier is not None and earlier.day >= span.first
    first_skill = earlier.form(scope).skill if earlier and is_cut else system.seeded(opening, rows[0][0])
    readings.insert(0, system.read(first_skill, rows[0][0]))

    lost: list[tuple[float, float]] = []
    if vantage.has_decay:
        decay = vantage.replay.decay
        last_closes = [career.day - 1 for career in careers[1:]] + [vantage.closed]
        for day, career, last in zip(days, careers, last_closes, strict=True):
            lost.append((day, decay.points(player.id, career, career.day - 1, span)))
            lost += [
                (close + 1, total)
                for close, total in decay.ahead(player.id, career, Span(career.day, last), span)
            ]
    line = RatingLine(
        player.name,
        (days[0], *days),
        tuple(figures.value(reading.rating) for reading in readings),
        _band(figures, readings),
        tuple((day, points / figures.unit) for day, points in lost)
        if any(points for _, points in lost)
        else (),
    )
    return _Traced(line, careers[-1].form(scope))
