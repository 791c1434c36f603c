"""/leaderboard: a board, a page at a time."""

from dataclasses import replace
from math import ceil
from typing import Any, Literal
from weakref import ref

import discord
from discord import app_commands

from bot.charts.specs import RankChart
from bot.client import Topseed
from bot.ladder.board import Section
from bot.ladder.calendar import Scope
from bot.ladder.refusal import Refusal
from bot.services import roster
from bot.services.rankings import boards, trails
from bot.services.rankings.boards import Board
from bot.services.typed_times import typed_day
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import PLAIN, action, is_own_message, pager
from cogs.kit.options import Short, context, who, with_ladder
from cogs.kit.screens import Screen, with_chart
from cogs.views.board import board_embed
from cogs.views.page_link import page_button

PAGE = 10


@app_commands.command(name="leaderboard")
@with_ladder
@answered()
async def leaderboard_command(
    interaction: Interaction,
    scope: Scope | None = None,
    division: Section | None = None,
    live: bool = False,
    date: Short | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Show the leaderboard as of the last midnight

    Args:
        scope: Which rating, if not the main one
        division: One division, or everyone
        live: Include today's games
        date: An earlier day, like 2026-03-31
    """
    app = interaction.client.app
    actor, found = await context(interaction, ladder)
    if live and date:
        raise Refusal("A board is either live or from an earlier date. Leave one of the two out.")
    day: int | Literal["live", "daily"] = "live" if live else "daily"
    if date:
        day = typed_day(date, found.calendar.day(app.now()))
    return await board_screen(
        interaction.client, await boards.board(app, actor, found.id, scope, day), division
    )


async def board_screen(
    client: Topseed, board: Board, section: Section | None = None, page: int = 0, marked: object = None
) -> Screen:
    """Its embed is shared with whoever else gets this page."""
    # The same rows are the same object for as long as nothing in them changes.
    key = (
        board.ranking.key,
        ref(board.ranking.rows),
        ref(board.before),
        board.standing_in,
        section,
        page,
        marked,
    )
    if not (screen := client.board_pages.get(key)):
        bare, chart = await _page(client, board, section, page, marked)
        screen = await with_chart(client, bare, chart)
        # Not if its chart could not be drawn just now.
        if screen.uploads or not chart:
            client.board_pages[key] = screen
    return replace(screen)


async def _page(
    client: Topseed, board: Board, section: Section | None, page: int, marked: object
) -> tuple[Screen, RankChart | None]:
    rows, vantage, ladder = board.ranking.rows.positions(section), board.ranking.vantage, board.ladder
    pages = max(1, ceil(len(rows) / PAGE))
    page = min(page, pages - 1)
    shown = [board.ranking.rows[position] for position in rows[page * PAGE : (page + 1) * PAGE]]
    buttons: list[discord.ui.Item[Any]] = []
    if board.ranking.rows:
        # A live board's buttons carry no day, so that they stay live.
        view = ladder.id, vantage.scope, vantage.day if vantage.now is None else None, section
        arrows = pager(lambda label, to: turn.button(label, PLAIN, *view, to), page, pages)
        buttons += [*arrows, find_me.button("Find me", PLAIN, *view)]
        if section is None and len(rows) < len(board.ranking.rows):
            buttons.append(turn.button("Everyone", PLAIN, *view[:3], "everyone", 0))
        is_past = vantage.scope == "season" and vantage.now is None and vantage.day == board.span.last
        buttons += page_button(client, ladder, vantage.scope, vantage.day if is_past else None)
    chart = None
    if shown and not page:
        chart = (await trails.trail(client.app, board, shown)).chart(board)
    return Screen(board_embed(board, shown, section, (page, pages), marked), buttons=buttons), chart


async def _turned(
    interaction: Interaction, board: Board, section: Section | None, page: int, marked: object = None
) -> Screen:
    screen = await board_screen(interaction.client, board, section, page, marked)
    screen.private, screen.replaces = True, is_own_message(interaction)
    return screen


@action("board")
async def turn(
    interaction: Interaction,
    ladder_id: int,
    scope: Scope,
    day: int | None,
    section: Section | None,
    page: int,
) -> Screen:
    board = await boards.board(interaction.client.app, actor_of(interaction), ladder_id, scope, day or "live")
    return await _turned(interaction, board, section, page)


@action("board-me")
async def find_me(
    interaction: Interaction, ladder_id: int, scope: Scope, day: int | None, section: Section | None
) -> Screen:
    app = interaction.client.app
    board = await boards.board(app, actor_of(interaction), ladder_id, scope, day or "live")
    rows, me = board.ranking.rows, await roster.look_up(app, board.ladder, who(interaction.user))
    if rows.of(me.id) is None:
        raise Refusal("You aren't on this board. /rank shows where you stand now.")
    position = rows.players.index(me.id)
    if position not in rows.positions(section):
        section = "everyone"
    return await _turned(interaction, board, section, rows.positions(section).index(position) // PAGE, me.id)
