"""One page of a board."""

import discord

from bot.ladder.board import Standing
from bot.ladder.divisions import MASTER
from bot.ladder.figures import Figures
from bot.services.rankings.boards import Board
from cogs.kit import text

# As wide as a digit, and Discord does not trim it.
_PAD = "\u2007"


def board_embed(
    board: Board, rows: list[Standing], section: str | None, page: tuple[int, int], marked: object
) -> discord.Embed:
    ladder, vantage = board.ladder, board.ranking.vantage
    when = "live" if vantage.now is not None else f"at the end of {text.day(vantage.day, weekday=True)}"
    is_final = vantage.now is None and vantage.day == board.span.last
    heading = [f"**{text.plain(board.title)}** · {'final standings' if is_final else when}"]
    if board.standing_in == "no daily board yet":
        heading.append("-# There is no daily board yet, so this is the live one.")
    elif board.standing_in:
        heading.append(
            f"-# Nobody has played in the new {vantage.scope} yet, so this is the last final board."
        )
    empty = (
        "Nobody is in this division yet."
        if board.ranking.rows
        else "No confirmed games yet. Enter one with `/report`."
    )
    title = f"🏆 Leaderboard · {text.plain(ladder.name)}{f' · {section}' if section else ''}"
    lines = _lines(board, rows, marked, divided=section in (None, "everyone")) or [empty]
    embed = discord.Embed(title=title, description="\n".join([*heading, "", *lines]), colour=text.BLUE)
    footer = [f"Page {page[0] + 1} of {page[1]}"] if page[1] > 1 else []
    if any(row.decay for row in rows):
        footer.append("💤 lost to decay, won back by wins")
    if any(_is_provisional(board, row) for row in rows):
        footer.append("? provisional")
    return embed.set_footer(text=" · ".join(footer) or None)


def _is_provisional(board: Board, row: Standing) -> bool:
    reading = board.reading(row)
    return reading is not None and reading.provisional


def _move(board: Board, row: Standing) -> str:
    if (before := board.before.of(row.player)) is None:
        return "new"
    places = before.rank - row.rank
    return f"▲{places}" if places > 0 else f"▼{-places}" if places else "–"


def _lines(board: Board, rows: list[Standing], marked: object, *, divided: bool) -> list[str]:
    figures = Figures(board.ladder.settings)
    cells = [(str(row.rank), _move(board, row), figures.rating(row.points)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = []
    for index, (row, (rank, move, points)) in enumerate(zip(rows, cells, strict=True)):
        is_master = row.progress >= MASTER
        if divided and not is_master and (index == 0 or rows[index - 1].progress >= MASTER):
            lines.append("-# ── not yet Masters ──")
        provisional = "?" if _is_provisional(board, row) else _PAD
        # The name goes last, so that no name can push a column out of line.
        columns = (
            f"{rank.rjust(widths[0], _PAD)} {move.ljust(widths[1], _PAD)} {points.rjust(widths[2], _PAD)}"
        )
        name = f"**{text.name(row.name)}** ◀" if row.player == marked else text.name(row.name)
        tail = f" 💤{figures.amount(row.decay)}" if row.decay else "" if is_master else f" · {row.division}"
        lines.append(f"`{columns}{provisional}` {name}{tail}")
    return lines
