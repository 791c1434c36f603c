"""The contents of a results file."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from bot.ladder.matches import Match

MAX_MATCHES = 2_000_000


class Person(NamedTuple):
    name: str
    discord_id: int | None = None


class Result(NamedTuple):
    # The file's own id for the match, and its label for each side.
    label: str
    teams: tuple[str, ...]
    # Its players are indexes into `Results.people`.
    match: Match


class Results(NamedTuple):
    people: list[Person]
    # In the order played, then the order in the file.
    results: list[Result]
    # The ratings that people bring with them, by index.
    starts: Mapping[int, float] = MappingProxyType({})
    # False if the file has no dates, so that its matches were given the time of reading.
    is_dated: bool = True
    # For a preview: what kind of file this was taken for, the columns not read, and what else was assumed.
    shape: str = "one row for each player"
    ignored: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
