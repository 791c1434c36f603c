"""The shape of the games that a queue makes."""

import re
from typing import NamedTuple

# One message pings them all, and every one of them has to answer in time.
MAX_QUEUED_GAME = 24
FORMAT_WORDS = f"1v1, equal teams such as 5v5, or a free-for-all such as ffa 4, for up to {MAX_QUEUED_GAME}"
COMMON_FORMATS = ("1v1", "2v2", "3v3", "4v4", "5v5", "6v6", "ffa 3", "ffa 4", "ffa 6", "ffa 8")

_NAMED = {"duel": "1v1", "duels": "1v1", "singles": "1v1", "doubles": "2v2"}
_VERSUS = r"versus|vs?\.?|on|x"
_FREE_FOR_ALL = (
    r"(?:ffa|freeforall)(?:of)?(\d{1,3})(?:p|players?)?|(\d{1,3})(?:p|players?)?(?:ffa|freeforall)"
)


class Format(NamedTuple):
    sides: int
    side_size: int

    @property
    def players(self) -> int:
        return self.sides * self.side_size

    def __str__(self) -> str:
        return f"{self.side_size}v{self.side_size}" if self.sides == 2 else f"ffa {self.sides}"

    @classmethod
    def read(cls, text: str) -> "Format":
        """Raises ValueError for what is no format."""
        bare = re.sub(r"[\s_:()-]", "", text.lower())
        if found := re.fullmatch(_FREE_FOR_ALL, bare):
            shape = cls(int(found[1] or found[2]), 1)
        else:
            sizes = [int(size) for size in re.split(_VERSUS, _NAMED.get(bare, bare))]
            if len(set(sizes)) > 1:
                raise ValueError(text)
            shape = cls(len(sizes), sizes[0])
        is_known = shape.sides == 2 or shape.side_size == 1
        if not (is_known and shape.sides >= 2 and 2 <= shape.players <= MAX_QUEUED_GAME):
            raise ValueError(text)
        return shape
