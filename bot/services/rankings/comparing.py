"""Comparing the rating systems on a ladder's history, and what to tell an organiser of the outcome."""

from collections.abc import AsyncIterator
from math import comb

from bot.charts.specs import CalibrationChart, CalibrationLine
from bot.ladder.comparison import FEWEST_MATCHES, Comparison, Contest
from bot.ladder.matches import Match
from bot.ladder.refusal import Refusal
from bot.services import ladders
from bot.services.app import Actor, App
from bot.services.aside import aside
from bot.services.ladders import Ladder
from bot.services.ledger import log
from db.connection import Session

# Discord waits 15 minutes for an answer, and this many pairs of opponents take a few.
MAX_PAIRS = 1_000_000


async def compare(app: App, actor: Actor, ladder_id: int) -> tuple[Ladder, Comparison]:
    ladders.require_manager(actor)
    ladder = await ladders.get(app, actor, ladder_id)
    if ("compare", ladder_id) in app.under_way:
        raise Refusal(f"A comparison of {ladder.name} is already running. Try again when it has finished.")
    app.under_way.add(("compare", ladder_id))
    try:
        async with app.comparing:
            # Even a few matches can have thousands of pairs.
            return ladder, await aside(app, True, _compare, ladder_id, MAX_PAIRS)
    finally:
        app.under_way.remove(("compare", ladder_id))


async def _compare(app: App, ladder_id: int, most_pairs: int) -> Comparison:
    async with app.db.read_at_length() as tx:
        ladder, length, pairs = await ladders.load(app, tx, ladder_id), 0, 0
        async for matches in _stretches(tx, ladder):
            length += len(matches)
            if (pairs := pairs + sum(map(_pairs, matches))) > most_pairs:
                raise Refusal(
                    f"This history has over {most_pairs:,} pairs of opponents, too many to compare in Discord. "
                    "Whoever hosts the bot can run topseed export, then topseed compare on that file."
                )
        contest = Contest(ladder.rules, length)
        async for matches in _stretches(tx, ladder):
            contest.play(matches)
    return contest.result()


async def _stretches(tx: Session, ladder: Ladder) -> AsyncIterator[list[Match]]:
    """The matches that count, a stretch at a time, so that a long history is never all in memory."""
    async for found in log.stretches(tx, ladder):
        # An adjustment of points has no opponent, and so nothing to predict.
        yield [entry.match for entry in found if _pairs(entry.match)]


def _pairs(match: Match) -> int:
    return comb(len(match.sides), 2)


def verdict(comparison: Comparison) -> tuple[str, str]:
    """A headline, and how far to trust it."""
    best, *others = comparison.scores
    if comparison.scored < FEWEST_MATCHES:
        return "Too few games to tell", (
            f"It takes at least {FEWEST_MATCHES} scored matches, and often hundreds. "
            "So far the order below is mostly luck."
        )
    if not any(score.over_coin.is_clear for score in comparison.scores):
        return f"No system {'clearly ' if best.over_coin.size > 0 else ''}beats a coin flip", (
            "Either there are too few games to tell, the players are evenly matched, "
            "or luck decides most games."
        )
    if close := [score.system for score in others if not score.behind.is_clear]:
        return "Too close to call", (
            f"{best.system} is ahead, but there are too few games to tell it from {' or '.join(close)}: "
            "a lead this small could be luck."
        )
    return (
        f"{best.system} predicts best",
        "Its lead over every other system is too large to put down to luck.",
    )


def better_system(comparison: Comparison, current: str) -> str | None:
    """The system to switch to, if the evidence is clear that it beats this one and a coin."""
    best = comparison.scores[0]
    behind = next(score.behind for score in comparison.scores if score.system == current)
    is_proven = comparison.scored >= FEWEST_MATCHES and best.over_coin.is_clear and behind.is_clear
    return best.system if is_proven else None


def method(comparison: Comparison) -> str:
    return (
        f"Each match was predicted before it was learnt. Scored: {comparison.scored:,} of "
        f"{comparison.played:,}, those in the later half that were not ties."
    )


def calibration_chart(comparison: Comparison) -> CalibrationChart:
    lines = (
        CalibrationLine(score.system, tuple((band.predicted, band.observed) for band in score.calibration))
        for score in comparison.scores
    )
    return CalibrationChart(
        "Do the odds come true?", "The nearer the grey line, the truer the odds", tuple(lines)
    )
