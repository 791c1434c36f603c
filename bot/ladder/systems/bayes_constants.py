"""The numbers in the `bayes` model. A ladder stores the ones it was created with."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Constants:
    discount: float = 2.0
