"""The card of a match in progress."""

from collections.abc import Sequence

import discord

from bot.services.play.games import Game
from cogs.kit import text
from cogs.views.matches import People

_NAME_IN_LABEL = 24


def side_labels(game: Game) -> list[str]:
    """What each side is called where no markup is read."""
    names = [text.short(game.people[side[0]].name, _NAME_IN_LABEL) for side in game.sides]
    if len(game.seats) == len(names) == len(set(names)):
        return names
    return [f"Team {number}" for number in range(1, len(names) + 1)]


def add_teams(embed: discord.Embed, sides: Sequence[Sequence[int]], people: People, odds: float) -> None:
    for number, (side, chance) in enumerate(zip(sides, (odds, 1 - odds), strict=True), 1):
        names = [text.name(people[player].name) for player in side]
        embed.add_field(
            name=f"Team {number} · {text.percent(chance)}", value=text.fitted(names, text.FIELD_LIMIT)
        )


def title(game: Game) -> str:
    sizes = [len(side) for side in game.sides]
    if sizes == [1, 1]:
        what = " v ".join(text.name(game.people[side[0]].name) for side in game.sides)
    elif sizes[2:]:
        what = f"Free-for-all of {len(sizes)}"
    else:
        what = f"{sizes[0]}v{sizes[1]} game"
    return what + (f", best of {game.row.best_of}" if game.row.best_of else "")


def _status(game: Game) -> list[str]:
    row = game.row
    if row.state != "playing":
        return [
            {
                "reported": f"📝 Reported as match #{row.number}.",
                "cancelled": "🚫 Called off. If it was played, use `/report`.",
                "expired": "⌛ Expired with no result. If it was played, use `/report`.",
            }[row.state]
        ]
    lines = [f"🎮 In progress. Report the result here. It expires <t:{row.expires_at}:R>."]
    if asking := [text.name(game.people[seat.player_id].name) for seat in game.seats if seat.calls_off]:
        lines.append(
            f"✋ {text.listed(asking[:10])} asked to call it off, which takes a player of each side."
        )
    day = game.ladder.calendar.day
    if (last := min(day(row.started_at) + row.hold_days, day(row.expires_at)) - 1) >= day(row.started_at):
        lines.append(f"-# Pauses decay up to {text.day(last)}, if it gets a result.")
    return lines


def game_embed(game: Game) -> discord.Embed:
    is_live = game.row.state == "playing"
    embed = discord.Embed(title=title(game), colour=text.BLUE if is_live else text.GREY)
    sides = [" & ".join(text.name(game.people[player].name) for player in side) for side in game.sides]
    listing = [] if len(game.seats) == 2 else [f"• {text.short(side, 1000)}" for side in sides]
    odds = [f"{side} **{text.percent(chance)}**" for side, chance in zip(sides, game.chances, strict=False)]
    if odds[2:]:
        ranked = sorted(zip(game.chances, sides, strict=True), key=lambda each: -each[0])
        listing = [f"**{text.percent(chance)}** {side}" for chance, side in ranked]
        listing.append("-# The chance of beating any one rival")
    elif odds and side_labels(game)[0] == "Team 1":
        add_teams(embed, game.sides, game.people, game.chances[0])
        listing = []
    elif odds:
        listing = [" · ".join(odds)]
    embed.description = "\n\n".join(filter(None, [text.fitted(listing, 2500), "\n".join(_status(game))]))
    return embed.set_footer(text=f"Game {game.id} · {game.ladder.name}")
