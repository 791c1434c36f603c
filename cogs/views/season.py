"""The running season, the report of a finished one, and a change to their dates."""

from collections import defaultdict

import discord

from bot.ladder.board import Standing
from bot.ladder.calendar import ALWAYS, Calendar, Span
from bot.ladder.figures import Figures
from bot.ladder.season_report import Award
from bot.ladder.settings import Settings
from bot.services.rankings.boards import Board
from bot.services.season.season_changes import SeasonChange
from bot.services.season.season_overview import Overview, Review
from bot.services.season.seasons import WAIT_DAYS
from cogs.kit import text
from cogs.views.preview import add_moves

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
# Any number of players can share a rank or an award.
_PODIUM_ROWS = 6
_NAMED = 3
# Ending a season early leaves the rest of its quarter or month as a season of its own.
_SHORT_SEASON_DAYS = 14


def _days(span: Span) -> str:
    if span.last == ALWAYS.last:
        since = "" if span == ALWAYS else f"From {text.day(span.first)}. "
        return f"{since}Runs until a manager ends it"
    return f"{'Up' if span.first == ALWAYS.first else text.day(span.first)} to {text.day(span.last)}"


def _names(names: list[str]) -> str:
    others = [text.count(len(names) - _NAMED, "other")] if names[_NAMED:] else []
    return text.listed([*map(text.name, sorted(names)[:_NAMED]), *others])


def _podium(board: Board) -> list[str]:
    figures = Figures(board.ladder.settings)

    def line(row: Standing) -> str:
        record = f"{row.form.wins} of {row.form.games} won"
        return f"{_MEDALS[row.rank]} **{text.name(row.name)}** · {figures.rating(row.points)} · {record}"

    lines = [line(row) for row in board.ranking.rows[: _PODIUM_ROWS + 1] if row.rank in _MEDALS]
    return [*lines[:_PODIUM_ROWS], "…and more who share that place"] if lines[_PODIUM_ROWS:] else lines


def _timetable(calendar: Calendar, settings: Settings, today: int) -> list[str]:
    span = calendar.season(today)
    if span.last == ALWAYS.last:
        return [_days(span)]
    left = "Ends tonight" if span.last == today else f"{span.last - today + 1:,} days left"
    lines = [_days(span), f"⏳ **{left}** · until <t:{calendar.instant(span.last + 1)}:t> your time"]
    if settings.decay and settings.decay_freeze_days:
        frozen = span.last - settings.decay_freeze_days + 1
        lines.append(
            f"🧊 No new decay from {text.day(frozen, weekday=True)}"
            if frozen > today
            else "🧊 No new decay for the rest of the season"
        )
    following = calendar.season(span.last + 1)
    name = f"{text.plain(calendar.names[following.first])} · " if following.first in calendar.names else ""
    return [*lines, f"-# Next: {name}{_days(following)}"]


def overview_embed(shown: Overview) -> discord.Embed:
    ladder, board = shown.ladder, shown.board
    if board is None:
        title, lines = "Seasons", ["This ladder has no seasons, so its main board never resets."]
    else:
        leaders = _podium(board) or ["Nobody has played this season yet. Enter a game with `/report`."]
        title = board.title
        lines = [*_timetable(ladder.calendar, ladder.settings, shown.today), "", *leaders]
    embed = discord.Embed(
        title=f"📅 {text.plain(title)} · {text.plain(ladder.name)}",
        description="\n".join(lines),
        colour=text.BLUE,
    )
    if shown.past:
        past = [
            text.plain(season.title) + (f" · 🏆 {_names(winners)}" if winners else "")
            for season, winners in shown.past
        ]
        embed.add_field(name="Earlier", value=text.fitted(past, text.FIELD_LIMIT))
    return embed.set_footer(text=f"Page {shown.page + 1} of {shown.pages}" if shown.pages > 1 else None)


def report_embed(review: Review) -> discord.Embed:
    board, honours = review.report
    rows = board.ranking.rows
    size = f"{text.count(honours.games, 'game')} · {text.count(len(rows), 'player')}"
    lines = [_days(board.span), f"-# {size}", "", *(_podium(board) or ["Nobody is on its board."])]
    if review.waiting:
        lines.append(
            f"\n⏳ Not final yet: {text.count(review.waiting, 'result still waits', 'results still wait')} to be "
            f"confirmed, until the end of {text.day(board.span.last + WAIT_DAYS, weekday=True)}."
        )
    embed = discord.Embed(
        title=f"🏁 {text.plain(board.title)} · {text.plain(board.ladder.name)}",
        description="\n".join(lines),
        colour=text.AMBER if review.waiting else text.GREEN,
    )
    won: dict[str, Award] = {}
    names: dict[str, list[str]] = defaultdict(list)
    for award in honours.awards:
        if row := rows.of(award.player):
            won[award.kind] = award
            names[award.kind].append(row.name)
    for kind, (heading, words) in _worded(won, names["beaten"]).items():
        embed.add_field(name=heading, value=f"**{_names(names[kind])}** {words}", inline=False)
    return embed.set_footer(text="Final, as announced" if board.announced else "From the games on record")


def _worded(won: dict[str, Award], beaten: list[str]) -> dict[str, tuple[str, str]]:
    worded = {}
    if award := won.get("steady"):
        drift = f"{award.value:.1f} places off it on average" if award.value >= 0.05 else "hardly ever off it"
        held = f"around #{award.best}, {drift}" if award.value else f"#{award.best} throughout"
        worded["steady"] = "🪨 Most consistent rank", f"· {held}"
    if award := won.get("top"):
        worded["top"] = "👑 Days at number one", f"· {text.count(int(award.value), 'day')}"
    if award := won.get("climb"):
        worded["climb"] = "🧗 Biggest climb", f"· from #{award.worst} to #{award.best}"
    if (award := won.get("upset")) and beaten:
        odds = f"with a chance of {text.percent(award.value)} · match #{award.number}"
        worded["upset"] = "💥 Biggest upset", f"beat {_names(beaten)} {odds}"
    if award := won.get("games"):
        worded["games"] = "🎲 Most games", f"· {text.count(int(award.value), 'game')}"
    if award := won.get("streak"):
        worded["streak"] = "🔥 Longest streak", f"· {text.count(int(award.value), 'win')} in a row"
    return worded


def change_embed(change: SeasonChange) -> discord.Embed:
    ladder = change.ladder
    lines = [f"{text.plain(said[0].upper() + said[1:])}." for said in change.summary]
    running = change.after.season(change.today)
    if running != ladder.calendar.season(change.today):
        following = change.after.season(running.last + 1)
        lines.append(f"-# Next: {_days(following)}")
        if change.proposal and following.last - following.first < _SHORT_SEASON_DAYS:
            length = text.count(following.last - following.first + 1, "day")
            lines.append(f"⚠️ The next season would last only {length}. Add `next_end` to make it longer.")
    embed = discord.Embed(
        title="Change the season?" if change.proposal else "✅ Applied",
        description="\n".join(lines),
        colour=text.AMBER if change.proposal else text.GREEN,
    )
    if change.preview and (moves := change.preview["season"]).listed:
        add_moves(embed, {"season": moves}, ladder.settings)
    return embed.set_footer(text=ladder.name)
