"""The rating systems, by the name that the `system` setting takes."""

from bot.ladder.systems.base import System
from bot.ladder.systems.bayes import Bayes
from bot.ladder.systems.elo import Elo
from bot.ladder.systems.glicko2 import Glicko2
from bot.ladder.systems.zone import Zone

SYSTEMS: dict[str, type[System]] = {"bayes": Bayes, "glicko2": Glicko2, "elo": Elo, "zone": Zone}
