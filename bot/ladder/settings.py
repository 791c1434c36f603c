"""Every setting of a ladder. One field gives its default, its limits, its help and its suggestions."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

from bot.ladder.calendar import Scope, SeasonRule
from bot.ladder.matches import ScoreOrder
from bot.ladder.systems.bayes_constants import Constants

T = TypeVar("T")

Mode = Literal["first_to", "last_alive", "free_for_all"]
# What a value is, where its type does not say.
Kind = Literal["channel", "role", "zone", "clock", "format"]


def _rule(default: T, about: str, kind: Kind | None = None, **details: float | str) -> T:
    """A setting that ratings depend on, so that changing it replays the history.

    Details are its limits, `ge` and `le`, the one `system` that it is for, and the `topic` that it opens.
    """
    return field(default=default, metadata={"about": about, "kind": kind, "replays": True, **details})


def _option(default: T, about: str, kind: Kind | None = None, **details: float | str) -> T:
    return field(default=default, metadata={"about": about, "kind": kind, "replays": False, **details})


@dataclass(frozen=True, slots=True)
class Settings:
    timezone: str = _rule("UTC", "Where the ladder's days begin and end", "zone", topic="Basics")
    confirmation: Literal["moderator", "opponent"] = _option("moderator", "Who confirms a report")
    moderator_role: int | None = _option(None, "Role that may confirm and correct results", "role")
    board_channel: int | None = _option(None, "Channel of the daily leaderboard", "channel")
    post_time: str = _option("00:00", "Time of day of the daily leaderboard", "clock")
    score_order: ScoreOrder = _rule("high", "Whether the high or the low score wins")

    system: Literal["bayes", "glicko2", "elo", "zone"] = _rule(
        "bayes", "How ratings are computed", topic="Ratings"
    )
    seasons: SeasonRule = _rule("quarterly", "When the season rating resets")
    carry_over: float = _rule(0.0, "Share of a season's rating that is kept in the next", ge=0, le=1)
    divisions: bool = _rule(True, "Players climb from Bronze to Master")
    period: Literal["match", "day", "week", "month", "season"] = _rule(
        "day", "Glicko-2: games are rated in groups of one", system="glicko2"
    )
    volatility: float = _rule(0.06, "Glicko-2: a newcomer's volatility", system="glicko2", ge=0.001, le=1)
    tau: float = _rule(0.6, "Glicko-2: how fast volatility can change", system="glicko2", ge=0.001, le=10)
    scoring: Literal["result", "points"] = _rule(
        "result", "Glicko-2: whether the result or the score counts", system="glicko2"
    )
    scale: Literal["glicko", "glicko2"] = _option(
        "glicko", "Glicko-2: show ratings around 1500 or around 0", system="glicko2"
    )
    event_value: float = _option(
        32.0, "Elo: what a new game is worth, if it names no event", system="elo", ge=8, le=32
    )
    win_bonus: float = _rule(0.0, "Elo: points added for each win", system="elo", ge=0, le=100)
    zone_mode: Mode = _rule("first_to", "Zone: the mode of a game that names none", system="zone")

    decay: bool = _rule(True, "Idle Masters lose points until they win them back", topic="Decay")
    decay_grace_days: int = _rule(2, "Idle days until the first step of decay", ge=1, le=365)
    decay_first_step: int = _rule(70, "Points that the first step takes", ge=1, le=1000)
    decay_step_drop: int = _rule(10, "How much smaller each further step is", ge=0, le=1000)
    decay_freeze_days: int = _rule(7, "Last days of a season without new decay", ge=0, le=365)
    decay_skips_quiet_days: bool = _rule(False, "Days on which nobody played do not count as idle")
    leave_days: int = _option(14, "Days of /me away that each player has in a season", ge=0, le=365)

    reminder_hours: int = _option(
        24, "Hours until a waiting report gets its one reminder", ge=1, le=720, topic="Moderation"
    )
    auto_confirm_hours: int | None = _option(
        None, "Hours until an undisputed report counts by itself", ge=1, le=720
    )
    repeat_limit: int | None = _rule(None, "Games a day between the same sides that are rated", ge=1, le=1000)
    review_channel: int | None = _option(None, "Channel where moderators get each report", "channel")
    audit_channel: int | None = _option(None, "Channel that gets a copy of /audit", "channel")

    format: str = _option("1v1", "The games that the queue makes", "format", topic="Games")
    queue_minutes: int = _option(60, "Minutes until a place in the queue expires", ge=5, le=43_200)
    ready_minutes: int = _option(3, "Minutes that players have to press Ready", ge=1, le=10_080)
    games_at_once: int = _option(1, "Games in progress that a player can be in", ge=1, le=25)
    game_hours: int = _option(12, "Hours until a game in progress expires", ge=1, le=8760)
    game_hold_days: int = _option(2, "Most days for which a game in progress holds decay off", ge=0, le=365)
    challenge_hours: int = _option(24, "Hours until a challenge expires", ge=1, le=720)

    channel: int | None = _option(
        None, "Channel in which commands mean this ladder", "channel", topic="Other"
    )
    puzzles: Literal["off", "standard", "variant"] = _option(
        "off", "Rates /puzzle play in place of reports; a variant shares the standard pool"
    )
    public: bool = _option(False, "Anyone can read the boards and games on the web, with no login")
    closed: bool = _option(False, "Takes no reports and posts nothing; its boards stay readable")

    # Stored with the ladder and never set by hand, so that an upgrade changes nobody's rating.
    constants: Constants = field(default_factory=Constants)

    @property
    def main_scope(self) -> Scope:
        return "lifetime" if self.seasons == "off" else "season"

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return ("lifetime", "year") if self.seasons == "off" else ("lifetime", "year", "season")

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Settings":
        return cls(**{**stored, "constants": Constants(**stored["constants"])})


FIELDS = {setting.name: setting for setting in fields(Settings) if setting.metadata}


def _by_topic() -> dict[str, list[str]]:
    topics: dict[str, list[str]] = {}
    for name, setting in FIELDS.items():
        if "topic" in setting.metadata:
            names = topics[setting.metadata["topic"]] = []
        names.append(name)
    return topics


TOPICS = _by_topic()
