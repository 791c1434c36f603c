"""The numbers in the `bayes` model. A ladder stores the ones it was created with."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Constants:
    discount: float = 2.0
    newcomer_deviation: float = 0.98
    drift_per_year: float = 0.043
    drift_per_match: float = 0.0017
    team_exponent: float = 0.52
