"""The rating systems, by the name that the `system` setting takes."""

from bot.ladder.systems.base import System
from bot.ladder.systems.bayes import Bayes

SYSTEMS: dict[str, type[System]] = {"bayes": Bayes}
