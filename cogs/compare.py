"""/ladder compare: which rating system predicts this ladder best."""

import discord

from bot.ladder.comparison import COIN_LOSS, FEWEST_MATCHES, Comparison
from bot.services.ladders import Ladder
from bot.services.rankings import comparing
from cogs.kit import groups, text
from cogs.kit.answering import Interaction, answered
from cogs.kit.options import Short, context, with_ladder
from cogs.kit.screens import Screen, with_chart


@groups.ladder.command()
@with_ladder
@answered(private=True)
async def compare(interaction: Interaction, ladder: Short | None = None) -> Screen:
    """See which rating system predicts this ladder's results best"""
    actor, found = await context(interaction, ladder)
    found, comparison = await comparing.compare(interaction.client.app, actor, found.id)
    # A handful of results would draw only noise.
    chart = comparing.calibration_chart(comparison) if comparison.scored >= FEWEST_MATCHES else None
    return await with_chart(interaction.client, Screen(_embed(found, comparison), private=True), chart)


def _embed(ladder: Ladder, comparison: Comparison) -> discord.Embed:
    headline, reason = comparing.verdict(comparison)
    rows = [(score.system, score.accuracy, score.log_loss) for score in comparison.scores]
    rows = sorted([*rows, ("coin flip", 0.5, COIN_LOSS)], key=lambda row: row[2])
    lines = [
        reason,
        "```",
        f"{'':9} {'Right':>6} {'Log loss':>9}",
        *(f"{name:9} {accuracy:6.1%} {loss:9.4f}" for name, accuracy, loss in rows),
        "```",
        "Right: how often the favourite won. Log loss: how far off the odds were, so lower is better.",
    ]
    embed = discord.Embed(title=headline, description="\n".join(lines), colour=text.BLUE)
    current = ladder.settings.system
    if better := comparing.better_system(comparison, current):
        advice = f"**{better}** predicts clearly better than {current}. To switch, use `/ladder set system {better}`."
    else:
        advice = "These results give no reason to change. If you want to anyway, use `/ladder set system`."
    embed.add_field(
        name=f"{text.plain(ladder.name)} uses {current}", value=f"{advice} You see a preview first."
    )
    return embed.set_footer(text=comparing.method(comparison))
