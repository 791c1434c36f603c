"""What msgspec found wrong, and where. It gives both only as one sentence."""

import re

from msgspec import ValidationError

_PLACE = re.compile(r" - at `\$([\w.\[\]]+)`\Z")


def cause_and_path(error: ValidationError) -> tuple[str, list[str]]:
    """The path has the names and indexes that lead to the value."""
    cause, *place = _PLACE.split(str(error))
    return cause, re.findall(r"\w+", "".join(place))
