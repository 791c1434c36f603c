"""The odds of a duel, and what it would be worth."""

import discord

from bot.ladder.effects import Effect
from bot.ladder.figures import Figures
from bot.ladder.settings import Settings
from bot.services.rankings.stakes import Stakes
from cogs.kit import text


def add_stakes(embed: discord.Embed, settings: Settings, stakes: Stakes, first: str, second: str) -> None:
    figures = Figures(settings)

    def worth(won: Effect, lost: Effect) -> str:
        back = f" and {figures.amount(won.decay_won_back)} back from decay" if won.decay_won_back else ""
        gain, cost = (figures.change(each.before, each.after) for each in (won, lost))
        return f"a win **{gain}**{back}, a loss **{cost}**"

    odds = f"{first} **{text.percent(stakes.odds)}** · {second} **{text.percent(1 - stakes.odds)}**"
    lines = ["Nothing: they have had all of today's rated games against each other."]
    if stakes.if_first_wins and stakes.if_second_wins:
        lines = [
            f"{first}: {worth(stakes.if_first_wins[0], stakes.if_second_wins[0])}",
            f"{second}: {worth(stakes.if_second_wins[1], stakes.if_first_wins[1])}",
        ]
    if stakes.kills:
        lines.append(f"*For {text.count(stakes.kills, 'kill')} to none.*")
    embed.add_field(name="Odds", value=odds, inline=False)
    embed.add_field(name="At stake now", value="\n".join(lines), inline=False)
