"""One player asks another for a game."""

from typing import NamedTuple

from bot.ladder.refusal import Refusal
from bot.services import ladders, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from bot.services.play import games
from bot.services.rankings.stakes import Stakes, stakes
from db import challenges, players
from db.challenges import ChallengeRow, State
from db.connection import Session
from db.players import PlayerRow

MAX_OPEN = 3
# Each challenge pings someone, so withdrawing and asking again has a limit too.
MAX_AN_HOUR = 10
MAX_UNTAKEN_AN_HOUR = 2
_HOUR = 3600


class Challenge(NamedTuple):
    ladder: Ladder
    row: ChallengeRow
    challenger: PlayerRow
    challenged: PlayerRow
    # Only as it is made.
    stakes: Stakes | None = None


async def _read(tx: Session, ladder: Ladder, row: ChallengeRow) -> Challenge:
    people = await players.by_ids(tx, [row.challenger_id, row.challenged_id])
    return Challenge(ladder, row, people[row.challenger_id], people[row.challenged_id])


async def make(
    app: App, actor: Actor, ladder_name: str | None, who: roster.Who, best_of: int | None
) -> Challenge:
    async with app.db.write() as tx:
        ladder, now = await ladders.find_or_start(app, tx, actor, ladder_name), app.now()
        if isinstance(who, str):
            raise Refusal("They are not on this server, so they couldn't answer. Pick a member.")
        me, them = await roster.id_of(app, tx, ladder, actor), await roster.enrol(app, tx, ladder, who)
        if me == them.id:
            raise Refusal("You can't challenge yourself. Pick your opponent.")
        best_of = _set_length(ladder, best_of)
        await games.require_free(app, tx, ladder, [me, them.id])
        await _require_allowance(tx, me, them, now)
        row = ChallengeRow(
            0, "open", me, them.id, best_of, now, now + ladder.settings.challenge_hours * _HOUR
        )
        made = await _read(tx, ladder, row._replace(id=await challenges.add(tx, ladder.id, row)))
        return made._replace(stakes=await stakes(tx, ladder, me, them.id, now))


def _set_length(ladder: Ladder, best_of: int | None) -> int | None:
    if best_of is None or best_of == 1:
        return None
    if best_of % 2 == 0:
        raise Refusal(f"A best of {best_of} could end level. Pick an odd number, like {best_of + 1}.")
    if ladder.settings.score_order == "low" or ladder.settings.system == "zone":
        rule = "the lower score wins" if ladder.settings.score_order == "low" else "a score counts kills"
        raise Refusal(f"On {ladder.name} {rule}, so it can't take a set's score. Leave best_of out.")
    return best_of


async def _require_allowance(tx: Session, me: int, them: PlayerRow, now: int) -> None:
    await challenges.clear_ended(tx, me, now - _HOUR)
    mine, theirs = await challenges.made_by(tx, me), await challenges.made_by(tx, them.id)
    waiting = [row for row in mine + theirs if row.state == "open" and row.expires_at > now]
    if any({row.challenger_id, row.challenged_id} == {me, them.id} for row in waiting):
        raise Refusal(f"A challenge between you and {them.name} is open already. Use its buttons.")
    if sum(row.challenger_id == me for row in waiting) >= MAX_OPEN:
        raise Refusal(f"You have {MAX_OPEN} challenges open, which is the most. Withdraw one first.")
    untaken = [row.challenged_id for row in mine if row.state != "accepted" and row.made_at > now - _HOUR]
    if untaken.count(them.id) >= MAX_UNTAKEN_AN_HOUR or len(untaken) >= MAX_AN_HOUR:
        raise Refusal("Too many of your challenges in the last hour came to nothing. Try again later.")


async def _end(
    app: App, tx: Session, actor: Actor, ladder_id: int, challenge_id: int, state: State
) -> Challenge:
    ladder = await ladders.load(app, tx, ladder_id, actor)
    row = await challenges.get(tx, ladder_id, challenge_id)
    if row is None or row.state != "open" or row.expires_at <= app.now():
        was = "over" if row is None else "expired" if row.state == "open" else row.state
        raise Refusal(f"That challenge is already {was}. A new one is made with /challenge.")
    found = await _read(tx, ladder, row._replace(state=state))
    me = await players.by_discord_id(tx, ladder_id, actor.id)
    decider = found.challenger if state == "withdrawn" else found.challenged
    if me is None or me.id != decider.id:
        raise Refusal(
            f"Only {decider.name} can {'withdraw' if state == 'withdrawn' else 'answer'} this challenge."
        )
    await challenges.set_state(tx, challenge_id, state)
    return found


async def accept(app: App, actor: Actor, ladder_id: int, challenge_id: int) -> int:
    """Returns the game's id. While either player is in another game, the challenge stays open."""
    async with app.db.write() as tx:
        ladder, row, challenger, *_ = await _end(app, tx, actor, ladder_id, challenge_id, "accepted")
        if challenger.is_erased:
            raise Refusal("Whoever made this challenge has left the ladder. Decline it.")
        return await games.start(
            app, tx, ladder, [[row.challenger_id], [row.challenged_id]], best_of=row.best_of
        )


async def drop(app: App, actor: Actor, ladder_id: int, challenge_id: int, state: State) -> Challenge:
    """Decline or withdraw."""
    async with app.db.write() as tx:
        return await _end(app, tx, actor, ladder_id, challenge_id, state)


async def remember(app: App, challenge_id: int, channel_id: int, message_id: int) -> None:
    async with app.db.write() as tx:
        await challenges.set_message(tx, challenge_id, channel_id, message_id)


async def ladders_due(app: App, now: int) -> list[int]:
    async with app.db.read() as tx:
        return await challenges.ladders_due(tx, now)


async def expire(app: App, ladder_id: int, now: int) -> list[Challenge]:
    async with app.db.write() as tx:
        ladder, due = await ladders.load(app, tx, ladder_id), await challenges.due(tx, ladder_id, now)
        for row in due:
            await challenges.set_state(tx, row.id, "expired")
        return [await _read(tx, ladder, row._replace(state="expired")) for row in due]
