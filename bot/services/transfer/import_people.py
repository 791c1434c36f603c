"""Who the people in a file are on a ladder."""

import re
from collections.abc import Iterable, Mapping, Sequence

from bot.files.results import Person
from bot.files.texts import folded
from bot.ladder.refusal import Refusal
from bot.services import roster
from bot.services.app import App
from bot.services.ladders import Ladder
from db import erasure, imports, merges, players
from db.connection import Session
from db.players import PlayerRow

_PAIR = re.compile(r"\s*(\S.*?)\s*=\s*(?:<@!?(\d{1,19})>|(\d{1,19}))\s*(?:[,;]|$|(?<=\s))")


def parse_players(typed: str) -> dict[str, int]:
    """`Bob=@Bob, Ann=@Annie`, or with ids in place of mentions."""
    pairs, at = {}, 0
    while typed[at:].strip():
        found = _PAIR.match(typed, at)
        if not found or not 0 < (member := int(found[2] or found[3])) < 2**63:
            raise Refusal(
                f"I can't read “{typed[at:].strip()[:60]}”. Give a name from the file, then = and the member "
                "or their id, like Bob=@Bob, Ann=@Annie."
            )
        pairs[found[1]], at = member, found.end()
    return pairs


def mapped(people: list[Person], members: Mapping[str, Person], known: Sequence[PlayerRow]) -> list[Person]:
    """The file's people, with these members in place of some."""
    by_name = {folded(name): member for name, member in members.items()}
    in_file = {folded(person.name) for person in people}
    ids = {row.id: row.discord_id for row in known}
    for name in members:
        if folded(name) not in in_file:
            raise Refusal(f"Nobody in the file is called “{name}”. Spell the name as the file does.")
    for row in known:
        member = None if row.discord_id else by_name.get(folded(row.name))
        if member and row.merged_into is None:
            raise Refusal(
                f"“{row.name}” is a guest here already. Use /player link to give a member their games."
            )
        if member and ids[row.merged_into or row.id] != member.discord_id:
            raise Refusal(f"“{row.name}” is another player here already. Change the name in the file.")
    return [by_name.get(folded(person.name), person) for person in people]


def recognise(people: list[Person], known: Sequence[PlayerRow]) -> list[PlayerRow | None]:
    """Members are known by their id and guests by name. A name alone may also be a member's, if only one has it."""
    members = {row.discord_id: row for row in known if row.discord_id}
    claimed = {person.discord_id for person in people}
    by_name: dict[str, list[PlayerRow]] = {}
    for row in sorted(known, key=lambda row: (row.discord_id is not None, row.id)):
        if row.discord_id is None or row.discord_id not in claimed:
            by_name.setdefault(folded(row.name), []).append(row)
    found: list[PlayerRow | None] = []
    for person in people:
        namesakes = [] if person.discord_id else by_name.get(folded(person.name), [])
        if len(namesakes) > 1 and namesakes[0].discord_id:
            raise Refusal(f"Several members are called “{person.name}”. Say which with the players option.")
        found.append(namesakes.pop(0) if namesakes else members.get(person.discord_id or 0))
    by_id = {row.id: row for row in known}
    return [row and by_id[row.merged_into or row.id] for row in found]


async def erased(tx: Session, ladder: Ladder, people: Iterable[Person]) -> set[Person]:
    """Those who had themselves erased from this ladder."""
    tokens, secret = await imports.erased_tokens(tx, ladder.id), await erasure.secret(tx)
    return {
        person
        for person in people
        if tokens and person.discord_id and roster.token_of(secret, ladder, person.discord_id) in tokens
    }


async def enrol(
    app: App,
    tx: Session,
    ladder: Ladder,
    import_id: int,
    written: Sequence[Person],
    people: dict[int, Person],
) -> dict[int, int]:
    """The player for each index in `people`, who is added if new. `written` is how the file has them."""
    for person in await erased(tx, ladder, people.values()):
        await roster.enrol(app, tx, ladder, person)
    known = await players.of_ladder(tx, ladder.id)
    everyone = [people.get(index, person) for index, person in enumerate(written)]
    found = recognise(everyone, known)
    # Two names in the file may be one member, whose id keys them. Guests are keyed apart by their index.
    keys = {index: person.discord_id or -index for index, person in people.items()}
    new = {keys[index]: person for index, person in people.items() if not found[index]}
    added = await players.add(tx, ladder.id, [(p.discord_id, p.name, folded(p.name)) for p in new.values()])
    new_ids = dict(zip(new, added, strict=True))
    ids = {index: row.id if (row := found[index]) else new_ids[keys[index]] for index in people}

    # The file's name for a member is kept, so that a longer version finds them whatever they are called by then.
    guests = {folded(row.name) for row in known if row.discord_id is None}
    for index, person in people.items():
        name, row = written[index].name, found[index]
        is_member = person.discord_id or (row and row.discord_id)
        if is_member and not written[index].discord_id and folded(name) not in guests:
            alias = await players.add(tx, ladder.id, [(None, name, folded(name))])
            await merges.point(tx, alias, ids[index])
            added += alias
    await imports.note_players(tx, ladder.id, import_id, added)
    return ids
