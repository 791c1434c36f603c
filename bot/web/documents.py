"""The JSON of a page, as docs/web.md describes it. The HTML is made from it, so the two cannot differ."""

from datetime import date
from typing import Any

from bot.ladder.board import Standing
from bot.ladder.calendar import ALWAYS, Span, moment
from bot.ladder.figures import Figures
from bot.ladder.matches import DRAW, LOSS, WIN, Player, outcomes
from bot.ladder.rule_words import rule_words
from bot.ladder.systems.base import Reading
from bot.services.ladders import Ladder
from bot.services.rankings.public import BoardPage, PlayerPage, shown
from bot.services.rankings.records import Game

Document = dict[str, Any]

_RESULTS = {WIN: "win", DRAW: "draw", LOSS: "loss"}


def board(page: BoardPage) -> Document:
    ladder, found, vantage = page.ladder, page.board, page.board.ranking.vantage
    updated = vantage.now or ladder.calendar.instant(vantage.day + 1)
    state = "live" if vantage.now else "final" if vantage.day == found.span.last else "daily"

    def row(standing: Standing) -> Document:
        before = found.before.of(standing.player)
        return _standing(page, standing, found.reading(standing)) | {"previous_rank": before and before.rank}

    return {
        "ladder": _ladder(ladder),
        "scope": vantage.scope,
        "period": _period(found.title, found.span),
        "state": state,
        "day": str(date.fromordinal(vantage.day)),
        # A live board has no time of its own, and one that ticked would spoil its ETag.
        "updated_at": None if state == "live" else moment(updated, ladder.calendar.zone).isoformat(),
        "players": len(found.ranking.rows),
        "found": page.found,
        "page": page.page,
        "pages": page.pages,
        "standings": list(map(row, page.rows)),
        "past_seasons": [_period(season.title, season.span) for season in page.seasons],
    }


def player(page: PlayerPage) -> Document:
    profile, figures = page.profile, Figures(page.ladder.settings)
    form, interval = profile.standing.form, profile.reading.interval
    return {
        "ladder": _ladder(page.ladder),
        "scope": profile.vantage.scope,
        "period": _period(page.period, profile.vantage.span),
        "players": profile.ranked,
        "standing": _standing(page, profile.standing, profile.reading)
        | {
            "streak": form.streak,
            "peak": figures.value(form.peak),
            "interval": interval and list(map(figures.value, interval)),
        },
        "page": page.page,
        "pages": page.pages,
        "finishes": [finish._asdict() for finish in profile.finishes],
        "matches": [_match(page, game) for game in page.history.games],
    }


def _ladder(ladder: Ladder) -> Document:
    # Picked by name: the other settings hold the ids of roles and channels.
    settings = ladder.settings
    return {
        "name": ladder.name,
        "system": settings.system,
        "timezone": settings.timezone,
        "scopes": settings.scopes,
        "main_scope": settings.main_scope,
        "decimals": Figures(settings).decimals,
        "rules": rule_words(settings),
    }


def _period(title: str, span: Span) -> Document:
    first, last = (None if day in ALWAYS else str(date.fromordinal(day)) for day in span)
    return {"title": title, "first_day": first, "last_day": last}


def _person(page: BoardPage | PlayerPage, who: Player, name: str) -> Document:
    return {"id": None if who in page.suspended else who, "player": shown(name)}


def _standing(page: BoardPage | PlayerPage, row: Standing, reading: Reading | None) -> Document:
    figures, form = Figures(page.ladder.settings), row.form
    return _person(page, row.player, row.name) | {
        "rank": row.rank,
        "points": figures.value(row.points),
        "rating": figures.value(form.rating),
        "decay": row.decay / figures.unit,
        "provisional": bool(reading and reading.provisional),
        "division": row.division if page.ladder.settings.divisions else None,
        "games": form.games,
        "wins": form.wins,
        "draws": form.draws,
        "losses": form.losses,
    }


def _match(page: PlayerPage, game: Game) -> Document:
    match, people, figures = game.match, page.history.people, Figures(page.ladder.settings)
    own = match.side_of(page.profile.player.id) or 0
    sides = [
        match.sides[own],
        *sorted(match.sides[:own] + match.sides[own + 1 :], key=lambda side: side.place),
    ]
    return {
        "number": game.number,
        "played_at": moment(match.at, page.ladder.calendar.zone).isoformat(),
        "result": _RESULTS[outcomes(match.sides)[own]] if match.sides[1:] else "adjustment",
        "rating_before": figures.value(game.before),
        "rating_after": figures.value(game.after),
        "sides": [
            {
                "players": [_person(page, who, people[who].name) for who in side.players],
                "place": side.place,
                "score": side.score,
                "forfeit": bool(side.forfeit),
            }
            for side in sides
        ],
    }
