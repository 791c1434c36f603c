"""A puzzle game's message, the pool by grade, and a draw."""

from collections import Counter

import discord

from bot.ladder import puzzles as rules
from bot.ladder.puzzles_grading import ENOUGH_ATTEMPTS
from bot.services.play.puzzle_games import Game
from bot.services.play.puzzle_pools import Drawn, Stats
from bot.services.play.puzzle_rounds import ROUND_SECONDS, Round
from cogs.kit import text
from cogs.views.card import card_embed

_BAR = 12


def _grade(grade: int | None) -> str:
    return f"grade {grade}" if grade else "ungraded"


def _round_name(number: int) -> str:
    if number > rules.ROUNDS:
        return f"Tie-breaker {number - rules.ROUNDS}"
    return f"Round {number} of {rules.ROUNDS}"


def _is_anagram(played: Round) -> bool:
    """Such a prompt is bare letters, which ask no question."""
    return played.prompt.isalpha() and sorted(played.prompt.casefold()) == sorted(played.answer.casefold())


def _recap(played: Round, names: list[str]) -> str:
    prompt, answer = (text.plain(text.short(part, 100)) for part in (played.prompt, played.answer))
    return f"{prompt} → **{answer}** · {'nobody' if played.scorer is None else names[played.scorer]}"


def game_embed(game: Game) -> discord.Embed:
    row, rounds = game.row, game.rounds
    names = [*(text.name(player.name) for player in game.people), "Topseed"]
    first, second = rules.score([each.scorer for each in rounds])
    title = f"{names[0]} {f'{first}–{second}' if rounds else 'v'} {names[1]}"
    embed = discord.Embed(title=title, description=row.why_off, colour=text.GREY)
    embed.set_footer(text=game.ladder.name if row.second_id else "Against the bot, unrated")
    if row.state == "invited":
        embed.title, embed.colour = f"{names[0]} invites {names[1]}", text.AMBER
        embed.description = (
            f"A rated puzzle duel: {rules.ROUNDS} rounds of {ROUND_SECONDS} s.\n"
            "One answer each a round; the first right one scores.\n"
            f"-# Starts on Accept · expires <t:{row.deadline}:R>"
        )
    elif row.state == "playing":
        now = rounds[-1]
        embed.colour = text.BLUE
        embed.description = "\n".join(
            [
                f"{_round_name(len(rounds))} · ends <t:{row.deadline}:R>",
                f"## {text.plain(now.prompt)}",
                *["Unscramble the letters."] * _is_anagram(now),
                *(f"❌ {names[seat]} is out of this round." for seat in now.spent),
                f"-# {_grade(now.grade).capitalize()} · drawn from grades up to {now.cap}",
            ]
        )
        if rounds[:-1]:
            embed.add_field(name="Last round", value=_recap(rounds[-2], names))
    elif row.state == "finished":
        embed.colour = text.GREEN
        embed.description = "A draw." if first == second else f"{names[second > first]} wins."
        embed = card_embed(game.card) if game.card else embed
        recaps = [_recap(each, names) for each in rounds]
        embed.add_field(name="Rounds", value=text.fitted(recaps, text.FIELD_LIMIT))
    return embed


def _by_grade(counts: Counter[int | None]) -> str:
    most = max(counts.values())
    lines = [
        f"`{grade or '?':>2}` {'▇' * -(-_BAR * counts[grade] // most)} {counts[grade]:,}"
        for grade in (*range(rules.EASIEST, rules.HARDEST + 1), None)
        if counts[grade]
    ]
    return "\n".join(lines)


def stats_embed(stats: Stats) -> discord.Embed:
    cap = stats.cap
    if cap.below is None:
        why = (
            f"You have {text.count(cap.games, 'game')} here. Until you have {rules.SETTLED_GAMES}, you get "
            f"{'every grade' if cap.grade == rules.HARDEST else 'only the easiest'}."
        )
    else:
        why = (
            f"Your lifetime rating is above {cap.below:,} of the {text.count(cap.rated, 'rated player')} "
            f"({100 * cap.below // cap.rated}%). Each 10% adds a grade."
        )
    embed = discord.Embed(
        title=f"The pool of {text.plain(stats.ladder.name)}",
        description=f"**You get grades up to {cap.grade}.** {why}\n"
        "-# In a game, the higher of the two players' limits holds.",
        colour=text.BLUE,
    )
    for name, counts in (("to play", stats.to_play), ("to draw", stats.to_draw)):
        if counts:
            embed.add_field(
                name=f"{counts.total():,} {name}, by grade", value=_by_grade(counts), inline=False
            )
    notes = ["? is ungraded, and counts as 1."] * (None in stats.to_play + stats.to_draw)
    notes += [f"Puzzles with {ENOUGH_ATTEMPTS} attempts are graded each night."] * bool(stats.to_play)
    return embed.set_footer(text=" ".join(notes) or None)


def drawn_embed(drawn: Drawn) -> discord.Embed:
    embed = discord.Embed(
        description=f"🎲 Drawn for {text.listed(text.name(player.name) for player in drawn.people)}\n"
        f"## {text.plain(drawn.puzzle.prompt)}",
        colour=text.BLUE,
    )
    return embed.set_footer(
        text=f"{drawn.ladder.name} · {_grade(drawn.puzzle.grade)} · drawn from grades up to {drawn.cap}"
    )
