"""Ways to set a ladder up in one choice."""

from typing import NamedTuple

from bot.ladder.settings import Settings


class Preset(NamedTuple):
    title: str
    about: str
    settings: Settings


PRESETS = {
    "pulse": Preset("Pulse", "divisions, seasons and decay that wins bring back", Settings()),
    "glicko2": Preset("Glicko-2", "Pulse with Glickman's ratings", Settings(system="glicko2")),
    "elo": Preset(
        "Classic Elo",
        "one lasting rating, with no divisions or decay",
        Settings(system="elo", divisions=False, decay=False, seasons="off"),
    ),
    "combat": Preset("Combat", "kills and deaths count", Settings(system="zone")),
    "slow": Preset(
        "Slow board game",
        "two weeks' grace before decay",
        Settings(
            decay_grace_days=14,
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
