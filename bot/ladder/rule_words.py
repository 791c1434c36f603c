"""A ladder's rules in plain sentences, from its settings, for /help and the public page."""

from bot.ladder.decay import Decay
from bot.ladder.figures import Figures
from bot.ladder.plurals import count
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings


def rule_words(settings: Settings) -> list[str]:
    confirmer = "the other side or a moderator" if settings.confirmation == "opponent" else "a moderator"
    unless = settings.auto_confirm_hours
    by_itself = f", or after {count(unless, 'hour')} without a dispute" if unless else ""
    lines = [f"A result counts once {confirmer} confirms it{by_itself}.", _rating(settings)]
    if settings.repeat_limit:
        lines.append(f"The same sides get at most {count(settings.repeat_limit, 'rated game')} a day.")
    if settings.divisions:
        lines.append(
            "You climb from Bronze through Silver and Gold to Master, and are never demoted. Masters top the board."
        )
    if settings.decay:
        lines.append(_decay(settings))
    if settings.seasons != "off":
        when = {"quarterly": "every quarter", "monthly": "every month"}.get(
            settings.seasons, "when a manager ends the season"
        )
        kept = (
            f", keeping {settings.carry_over:.0%} of what you gained or lost" if settings.carry_over else ""
        )
        lines.append(f"The season rating resets {when}{kept}. Your lifetime rating never does.")
    return [*lines, f"Days end at midnight, {settings.timezone} time."]


def _rating(settings: Settings) -> str:
    start = Figures(settings).rating(Rulebook(settings).system().start)
    counted = "the score" if settings.scoring == "points" else "the result"
    bonus = f" A win adds {settings.win_bonus:g} more." if settings.win_bonus else ""
    return {
        "bayes": "Your rating is a cautious estimate of your strength. "
        "An upset or a wide margin moves it most, and a win never lowers it.",
        "glicko2": f"Ratings are Glicko-2, from {start}. They follow {counted}, a {settings.period} at a time, "
        "and move faster while they are uncertain.",
        "elo": f"Ratings are Elo, from {start}. An ordinary game is worth up to {settings.event_value:g} points, "
        f"and an upset the most.{bonus}",
        "zone": f"Ratings start at {start} and follow kills and deaths. No game moves you more than 32.",
    }[settings.system]


def _decay(settings: Settings) -> str:
    figures, totals = Figures(settings), Decay(Rulebook(settings), []).totals
    growth = f", then more each day, up to {figures.amount(totals[-1])}" if totals[2:] else ""
    words = (
        f"After {count(settings.decay_grace_days, 'day')} without a game, "
        f"{'a Master loses' if settings.divisions else 'you lose'} {figures.amount(totals[1])} points{growth}. "
        "Each win brings one day's loss back."
    )
    if settings.decay_skips_quiet_days:
        words += " Days on which nobody played don't count."
    if settings.decay_freeze_days and settings.seasons != "off":
        words += f" There is no new decay in a season's last {count(settings.decay_freeze_days, 'day')}."
    return words
