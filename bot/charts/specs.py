"""What a chart shows, as plain data. A day is an ordinal; its fraction is the time of day."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class RatingLine:
    name: str
    # One entry for each match, in order, after one for the start. Ratings hold level between entries.
    days: tuple[float, ...]
    ratings: tuple[float, ...]
    # Where the true strength likely lies, for each entry; empty if the system has no such thing.
    band: tuple[tuple[float, float], ...] = ()
    # (day, points of decay that stand from then on), in order; empty if there never was any.
    decay: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True, slots=True)
class RatingChart:
    """One player's rating over time, or two players' against each other."""

    title: str
    subtitle: str
    lines: tuple[RatingLine, ...]
    # The right edge: lines run level up to here.
    until: float
    # Decimals of a rating in labels.
    decimals: int = 0


@dataclass(frozen=True, slots=True)
class RankLine:
    name: str
    # One for each of the chart's days; None while the player was not on the board. Ranks can be shared.
    ranks: tuple[int | None, ...]


@dataclass(frozen=True, slots=True)
class RankChart:
    """The daily ranks of up to ten players, in the order of the last day."""

    title: str
    subtitle: str
    days: tuple[int, ...]
    lines: tuple[RankLine, ...]


@dataclass(frozen=True, slots=True)
class CalibrationLine:
    name: str
    # (chance given to the favourite, how often the favourite won), by rising chance; at least one.
    points: tuple[tuple[float, float], ...]


@dataclass(frozen=True, slots=True)
class CalibrationChart:
    """How true each rating system's odds were. The first one stands out."""

    title: str
    subtitle: str
    lines: tuple[CalibrationLine, ...]


Chart = RatingChart | RankChart | CalibrationChart
