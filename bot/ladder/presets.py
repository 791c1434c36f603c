"""Ways to set a ladder up in one choice."""

from typing import NamedTuple

from bot.ladder.settings import Settings


class Preset(NamedTuple):
    title: str
    about: str
    settings: Settings


PRESETS = {
    "pulse": Preset(
        "Pulse", "the default, with divisions, seasons and decay that wins bring back", Settings()
    ),
    "glicko2": Preset("Glicko-2", "the default ladder with Glickman's ratings", Settings(system="glicko2")),
    "elo": Preset(
        "Classic Elo",
        "one lasting rating, with no divisions or decay",
        Settings(system="elo", divisions=False, decay=False, seasons="off"),
    ),
    "combat": Preset("Combat", "kills and deaths count", Settings(system="zone")),
    "slow": Preset(
        "Slow board game",
        "games take days, opponents confirm, decay is gentle",
        Settings(
            # Players look in every few days, and a large league has more reports than its moderators can read.
            confirmation="opponent",
            reminder_hours=2 * 24,
            # Wins are weeks apart here, so three of them clear it all: 30, 20 and 10.
            decay_grace_days=14,
            decay_first_step=30,
            leave_days=28,
            games_at_once=5,
            challenge_hours=7 * 24,
            game_hours=42 * 24,
            game_hold_days=21,
            queue_minutes=7 * 24 * 60,
            ready_minutes=2 * 24 * 60,
        ),
    ),
    "weekend": Preset(
        "Weekend club", "days without games don't decay", Settings(decay_skips_quiet_days=True)
    ),
    "casual": Preset("Casual", "no decay and no divisions", Settings(divisions=False, decay=False)),
}
