"""Every setting of a ladder. One field gives its default, its limits, its help and its suggestions."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

from bot.ladder.calendar import Scope, SeasonRule
from bot.ladder.matches import ScoreOrder
from bot.ladder.systems.bayes_constants import Constants

T = TypeVar("T")

# What a value is, where its type does not say.
Kind = Literal["channel", "role", "zone", "clock"]


def _rule(default: T, about: str, kind: Kind | None = None, **limits: float) -> T:
    """A setting that ratings depend on, so that changing it replays the history."""
    return field(default=default, metadata={"about": about, "kind": kind, "replays": True, **limits})


def _option(default: T, about: str, kind: Kind | None = None, **limits: float) -> T:
    return field(default=default, metadata={"about": about, "kind": kind, "replays": False, **limits})


@dataclass(frozen=True, slots=True)
class Settings:
    system: Literal["bayes"] = _rule("bayes", "How ratings are computed")
    score_order: ScoreOrder = _rule("high", "Whether the high or the low score wins")
    timezone: str = _rule("UTC", "Where the ladder's days begin and end", "zone")
    seasons: SeasonRule = _rule("quarterly", "When the season rating resets")
    carry_over: float = _rule(0.0, "Share of a season's rating that is kept in the next", ge=0, le=1)
    divisions: bool = _rule(True, "Players climb from Bronze to Master")

    decay: bool = _rule(True, "Idle Masters lose points until they win them back")
    decay_grace_days: int = _rule(2, "Idle days until the first step of decay", ge=1, le=365)
    decay_first_step: int = _rule(70, "Points that the first step takes", ge=1, le=1000)
    decay_step_drop: int = _rule(10, "How much smaller each further step is", ge=0, le=1000)
    decay_freeze_days: int = _rule(7, "Last days of a season without new decay", ge=0, le=365)
    decay_skips_quiet_days: bool = _rule(False, "Days on which nobody played do not count as idle")

    confirmation: Literal["moderator", "opponent"] = _option("moderator", "Who confirms a report")
    moderator_role: int | None = _option(None, "Role that may confirm and correct results", "role")
    channel: int | None = _option(None, "Channel in which commands mean this ladder", "channel")
    review_channel: int | None = _option(None, "Channel where moderators get each report", "channel")
    board_channel: int | None = _option(None, "Channel of the daily leaderboard", "channel")
    post_time: str = _option("00:00", "Time of day of the daily leaderboard", "clock")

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
