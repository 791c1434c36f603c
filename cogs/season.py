"""/season: the running season and past ones for everyone, and their names and dates for managers."""

from contextlib import suppress

from discord import app_commands

from bot.client import Topseed
from bot.ladder.refusal import Refusal
from bot.services.season import season_changes, season_overview
from bot.services.season.season_changes import MAX_DAYS_AHEAD, Wish
from bot.services.season.season_overview import Overview, Review
from bot.services.season.seasons import Period
from cogs import leaderboard
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import PLAIN, action, is_own_message, pager
from cogs.kit.options import Short, choices, context, with_ladder
from cogs.kit.proposals import preview_screen
from cogs.kit.screens import Screen, with_chart
from cogs.views.season import change_embed, overview_embed, report_embed


async def _titles(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    with suppress(Refusal):
        _, ladder = await context(interaction, interaction.namespace.ladder)
        return choices(
            (each.title for each in await season_overview.known(interaction.client.app, ladder)), typed
        )
    return []


@app_commands.command(name="season")
@with_ladder
@app_commands.autocomplete(season=_titles)
@answered()
async def season_command(
    interaction: Interaction,
    season: Short | None = None,
    name: Short | None = None,
    end: Short | None = None,
    extend: app_commands.Range[int, 1, MAX_DAYS_AHEAD] | None = None,
    next_name: Short | None = None,
    next_end: Short | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Show this season and past ones. Managers can name, extend or end it

    Args:
        season: A past season or year, for its report
        name: Managers: what the season is called, or none
        end: Managers: this season's last day, like today or 2026-03-31
        extend: Managers: days to add to this season
        next_name: Managers: what the next season is called
        next_end: Managers: the next season's last day
    """
    app, wish = interaction.client.app, Wish(season, name, end, extend, next_name, next_end)
    actor, found = await context(interaction, ladder)
    if any(wish[1:]):
        change = await season_changes.request(app, actor, found.id, wish)
        assert change.proposal
        return preview_screen(change_embed(change), found, change.proposal, apply)
    if season and not (chosen := await season_overview.find(app, found, season)).is_running:
        review = await season_overview.review(app, actor, found.id, chosen.scope, chosen.span.last)
        return await report_screen(interaction.client, review)
    return _overview_screen(await season_overview.overview(app, actor, found.id))


def _overview_screen(shown: Overview) -> Screen:
    ladder_id = shown.ladder.id
    reports = [
        open_report.button(season.title, PLAIN, ladder_id, season.scope, season.span.last)
        for season, _ in shown.past
    ]
    arrows = pager(lambda label, to: turn.button(label, PLAIN, ladder_id, to), shown.page, shown.pages)
    return Screen(overview_embed(shown), buttons=[*reports, *arrows], uploads=[])


async def report_screen(client: Topseed, review: Review) -> Screen:
    board, trail = review.report.board, review.report.trail
    view = board.ladder.id, board.ranking.vantage.scope, board.span.last
    buttons = [
        leaderboard.turn.button("Final board", PLAIN, *view, None, 0),
        turn.button("All seasons", PLAIN, board.ladder.id, 0),
    ]
    return await with_chart(client, Screen(report_embed(review), buttons=buttons), trail.chart(board))


def _in_place(interaction: Interaction, screen: Screen) -> Screen:
    screen.private, screen.replaces = True, is_own_message(interaction)
    return screen


@action("seasons")
async def turn(interaction: Interaction, ladder_id: int, page: int) -> Screen:
    shown = await season_overview.overview(interaction.client.app, actor_of(interaction), ladder_id, page)
    return _in_place(interaction, _overview_screen(shown))


@action("season-report")
async def open_report(interaction: Interaction, ladder_id: int, scope: Period, last_day: int) -> Screen:
    review = await season_overview.review(
        interaction.client.app, actor_of(interaction), ladder_id, scope, last_day
    )
    return _in_place(interaction, await report_screen(interaction.client, review))


@action("season-set")
async def apply(interaction: Interaction, ladder_id: int, proposal_id: int) -> Screen:
    change = await season_changes.apply(interaction.client.app, actor_of(interaction), ladder_id, proposal_id)
    return Screen(change_embed(change), private=True, replaces=True)
