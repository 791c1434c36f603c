"""Who each row is about."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from bot.files.problems import BadValue, quoted
from bot.files.results import Person
from bot.files.table import Table
from bot.files.texts import folded, read_name, read_text
from bot.files.words import is_nothing
from bot.ladder.matches import Player

# A member's Discord id, or the mark of a guest who shares a name with someone else.
Identity = int | str

_ID = re.compile(r"""(?:<@!?|'|=")?(\d{1,19})[>"]?""")
_GUEST = re.compile(r"guest-\d+")
_ROUNDED = re.compile(r"\d[\d.,]*e\+?\d+|\d+[.,]0+")
# A spreadsheet keeps 15 digits of a number, and writes zeros for the rest.
_ZEROED = re.compile(r"\d{12}(?!000)\d{3}0{2,}")
_MANGLED = (
    "was rounded by a spreadsheet, which took it for a number. "
    "Format the column as text and enter the ids again, or delete the column."
)


def id_cells(people: Mapping[Player, Person]) -> dict[Player, str]:
    """What to write under discord_id so that distinct people read back as distinct."""
    names = {player: folded(person.name) for player, person in people.items()}
    uses = Counter(names.values())
    cells = {}
    for number, (player, person) in enumerate(people.items(), 1):
        if person.discord_id is not None:
            cells[player] = str(person.discord_id)
        else:
            cells[player] = f"guest-{number}" if uses[names[player]] > 1 else ""
    return cells


def read_people(table: Table, times: Sequence[int | None]) -> tuple[list[Person], list[int]]:
    """Everyone in order of appearance, and each row's index among them."""
    names = table.read("player", read_name, required=True)
    ids = _read_ids(table)
    spellings = dict.fromkeys(zip(names, ids, strict=True))
    owners: dict[str, set[Identity]] = {}
    for name, identity in spellings:
        if name and identity:
            owners.setdefault(folded(name), set()).add(identity)

    people: list[Person] = []
    indexes: dict[tuple[Identity | None, str], int] = {}
    found: dict[tuple[str | None, Identity | None], int] = {}
    for name, stated in spellings:
        key = folded(name or "")
        candidates = {stated} if stated else owners.get(key, set())
        if len(candidates) > 1:
            found[name, stated] = -1
            continue
        identity = next(iter(candidates), None)
        index = found[name, stated] = indexes.setdefault((identity, "" if identity else key), len(people))
        if index == len(people):
            people.append(Person(name or "", identity if isinstance(identity, int) else None))
    players = list(map(found.__getitem__, zip(names, ids, strict=True)))

    if -1 in found.values():
        for line, name, player in zip(table.lines, names, players, strict=True):
            if player < 0:
                table.problems.add(
                    line, f"several people are called {quoted(name or '')}. Fill in this row's discord_id."
                )
    elif len(found) > len(people):
        _settle_names(people, players, names, times)
    return people, players


def _settle_names(
    people: list[Person], players: list[int], names: Sequence[str | None], times: Sequence[int | None]
) -> None:
    """Gives each person their latest name, in its commonest spelling."""
    uses = Counter(zip(players, names, strict=True))
    latest = {players[row]: names[row] for row in sorted(range(len(players)), key=lambda r: times[r] or 0)}
    for (player, name), _ in reversed(uses.most_common()):
        if name and folded(name) == folded(latest[player] or ""):
            people[player] = people[player]._replace(name=name)


def _read_ids(table: Table) -> list[Identity | None]:
    # One real id in a thousand ends in zeros, but never all of several.
    ids = {found[1] for raw in table.filled("discord_id") if (found := _ID.fullmatch(raw.strip()))}
    zeroed = len(ids) > 1 and all(map(_ZEROED.fullmatch, ids))

    def read(raw: str) -> Identity | None:
        text = read_text(raw).lower()
        if _GUEST.fullmatch(text):
            return text
        if is_nothing(text):
            return None
        if zeroed or _ROUNDED.fullmatch(text):
            raise BadValue(_MANGLED)
        if (found := _ID.fullmatch(text)) and 0 < int(found[1]) < 2**63:
            return int(found[1])
        raise BadValue("is not a Discord user id. Use Copy User ID in Discord, or leave the cell empty.")

    return table.read("discord_id", read)
