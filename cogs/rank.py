"""/rank: where one player stands."""

import discord
from discord import app_commands

from bot.charts.specs import RatingChart
from bot.ladder.calendar import Scope
from bot.ladder.divisions import DIVISIONS, LEVELS, MASTER, division, wins_to_promotion
from bot.ladder.figures import Figures
from bot.services.rankings import profiles
from bot.services.rankings.profiles import Outlook, Profile
from bot.services.season.seasons import Finish
from cogs.kit import text
from cogs.kit.answering import Interaction, answered
from cogs.kit.options import Short, context, player_names, who, with_ladder
from cogs.kit.screens import Screen, with_chart

_FINISHES = 5
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven")


@app_commands.command()
@with_ladder
@app_commands.autocomplete(name=player_names)
@answered()
async def rank(
    interaction: Interaction,
    player: discord.User | None = None,
    scope: Scope | None = None,
    name: Short | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Show where you or another player stand

    Args:
        player: Someone other than you
        scope: Which rating, if not the main one
        name: A guest or former member, by name
    """
    actor, found = await context(interaction, ladder)
    profile = await profiles.profile(
        interaction.client.app, actor, found.id, name or who(player or interaction.user), scope
    )
    period = profile.ladder.calendar.title(profile.vantage.scope, profile.vantage.day)
    chart = RatingChart(
        profile.player.name,
        f"{period} · {profile.ladder.name}",
        (profile.line,),
        profile.until,
        Figures(profile.ladder.settings).decimals,
    )
    return await with_chart(interaction.client, Screen(_embed(profile, period)), chart)


def _embed(profile: Profile, period: str) -> discord.Embed:
    standing, form, settings = profile.standing, profile.standing.form, profile.ladder.settings
    figures = Figures(settings)
    lines = [f"**{figures.rating(standing.points)}** points · **#{standing.rank}** of {profile.ranked:,}"]
    if profile.asked != profile.vantage.scope:
        lines.insert(0, f"No games this {profile.asked} yet, so this is the lifetime rating.")
    if standing.decay:
        lines.append(f"Rating {figures.rating(form.rating)}, less {figures.amount(standing.decay)} of decay")
    if interval := profile.reading.interval:
        provisional = " · provisional" if profile.reading.provisional else ""
        lines.append(
            f"-# True strength is likely {figures.rating(interval[0])} to {figures.rating(interval[1])}{provisional}"
        )
    embed = discord.Embed(
        title=text.name(profile.player.name), description="\n".join(lines), colour=text.BLUE
    )
    if settings.divisions:
        embed.add_field(name="Division", value=_climb(profile.career.progress))
    streak = text.count(abs(form.streak), *(("win", "wins") if form.streak > 0 else ("loss", "losses")))
    record = f"{form.wins} won · {form.draws} drawn · {form.losses} lost"
    run = f"Streak: {streak} · " if abs(form.streak) > 1 else ""
    embed.add_field(name="Record", value=f"{record}\n{run}Peak: {figures.rating(form.peak)}")
    if profile.outlook:
        embed.add_field(
            name="Decay" if profile.vantage.has_decay else "Decay on the season board",
            value=_decay(profile.outlook, figures, settings.decay_skips_quiet_days),
            inline=False,
        )
    if profile.held_until:
        until = text.day(profile.held_until, weekday=True)
        value = f"Pauses decay up to {until}, if it gets a result."
        embed.add_field(name="Game in progress", value=value, inline=False)
    leave = profile.ladder.away.get(profile.player.id, ())
    if leave and leave[-1].last >= profile.vantage.day:
        embed.add_field(
            name="On leave", value=f"Until the end of {text.day(leave[-1].last, weekday=True)}", inline=False
        )
    ratings = [
        f"{scope.capitalize()} **{figures.rating(profile.forms[scope].rating)}**"
        for scope in reversed(settings.scopes)
        if scope in profile.forms
    ]
    if ratings[1:]:
        embed.add_field(name="Ratings", value=" · ".join(ratings), inline=False)
    if profile.finishes:
        embed.add_field(name="Past finishes", value=_finishes(profile.finishes), inline=False)
    return embed.set_footer(text=f"{period} · {profile.ladder.name} · live")


def _finishes(finishes: list[Finish]) -> str:
    lines = [
        f"{text.plain(title)} · **{text.ordinal(rank)}** of {out_of:,}{' 🏆' * (rank == 1)}"
        for title, rank, out_of in finishes[:_FINISHES]
    ]
    if earlier := finishes[_FINISHES:]:
        lines.append(
            f"…and {len(earlier):,} more, at best {text.ordinal(min(each.rank for each in earlier))}"
        )
    return "\n".join(lines)


def _climb(progress: int) -> str:
    now = f"{text.BADGES[division(progress)]} {division(progress)}"
    if progress >= MASTER:
        return now
    level = progress % LEVELS
    wins = text.count(wins_to_promotion(progress), "win")
    return f"{now} {'▰' * level}{'▱' * (LEVELS - level)}\n{wins} to {DIVISIONS[progress // LEVELS + 1]}"


def _decay(outlook: Outlook, figures: Figures, skips_quiet_days: bool) -> str:
    totals, steps, lines = outlook.totals, len(outlook.totals) - 1, []
    if steps:
        offers = []
        for wins in sorted({1, min(2, steps), steps}):
            back = f"{'all ' if wins == steps > 1 else ''}{figures.amount(totals[-1] - totals[steps - wins])}"
            offers.append(f"{_NUMBERS[wins]} {'wins bring' if wins > 1 else 'win brings'} back {back}")
        lines.append("; ".join(offers).capitalize() + ".")
    if isinstance(outlook.next_step, str):
        lines.append(
            "It can't grow any further."
            if outlook.next_step == "full"
            else "No new decay for the rest of this season."
        )
    else:
        days, size = outlook.next_step
        when = {0: "tonight", 1: "tomorrow"}.get(days, f"in {days} days")
        opening = (
            f"{figures.amount(size)} more go {when}"
            if steps
            else f"Decay starts {when} with {figures.amount(size)} points"
        )
        lines.append(f"{opening}{' at the earliest' if skips_quiet_days else ''}, unless a game is played.")
    return "\n".join(lines)
