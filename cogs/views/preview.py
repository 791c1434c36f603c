"""Who would move if a change were applied."""

import discord

from bot.ladder.figures import Figures
from bot.ladder.settings import Settings
from bot.services.ledger.previews import Move, Preview
from cogs.kit import text


def add_moves(embed: discord.Embed, preview: Preview, settings: Settings) -> None:
    figures = Figures(settings)
    shown = ""
    for scope, moves in preview.items():
        lines = [_line(move, figures) for move in moves.listed]
        if moves.unlisted:
            lines.append(f"…and {moves.unlisted:,} more")
        value = text.fitted(lines, text.FIELD_LIMIT) or "Nobody moves by a point or a place."
        if value != shown:
            embed.add_field(name=f"{scope.capitalize()} board", value=value, inline=False)
        shown = value


def _line(move: Move, figures: Figures) -> str:
    name, before, after = text.name(move.name), move.before, move.after
    if after is None:
        return f"{name} leaves the board"
    if before is None:
        return f"{name} joins at **{figures.rating(after.points)}** · #{after.rank}"
    rank = f"#{after.rank}" if before.rank == after.rank else f"#{before.rank} → #{after.rank}"
    division = "" if before.division == after.division else f" · {before.division} → {after.division}"
    is_level = figures.steps(before.points) == figures.steps(after.points)
    return (
        f"{name} {'' if is_level else f'{figures.movement(before.points, after.points)} · '}{rank}{division}"
    )
