"""The contents of a results file."""

from typing import NamedTuple

from bot.ladder.matches import Match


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
