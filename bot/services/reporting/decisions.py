"""Confirming, disputing and cancelling a report. Nobody can make a result count in their own favour alone."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.ladder.matches import LOSS, WIN, Match, outcomes
from bot.ladder.refusal import Refusal
from bot.services import audit, roster
from bot.services.app import Actor, App
from bot.services.ledger import log
from bot.services.ledger.changes import Change, commit
from bot.services.ledger.replaying import replay_before
from bot.services.play import games
from bot.services.reporting.backdating import decay_undone
from bot.services.season import season_endings
from db import history, matches, players, responses, waiting
from db.matches import MatchRow, Status
from db.responses import ResponseRow

WAITING = ("pending", "disputed")


class Settled(Refusal):
    """The report was decided before this button was pressed, so its card may be out of date."""


@dataclass(frozen=True, slots=True)
class _Case:
    """A waiting report, as one person stands to it."""

    row: MatchRow
    match: Match
    said: list[ResponseRow]
    # None for someone who did not play.
    player: int | None

    @property
    def outcome(self) -> int | None:
        side = self.match.side_of(self.player)
        return None if side is None else outcomes(self.match.sides)[side]

    @property
    def silent_others(self) -> int:
        """How many sides other than this person's have nobody who reported the result or agreed to it."""
        backers = {self.row.reporter_id, self.player, *(said.player_id for said in self.said if said.agrees)}
        return sum(backers.isdisjoint(side.players) for side in self.match.sides)

    @property
    def others_dispute(self) -> bool:
        return any(not said.agrees and said.player_id != self.player for said in self.said)


async def _case(change: Change, actor: Actor, number: int) -> _Case:
    row, match = await log.get(change.tx, change.ladder, number)
    if row.status not in WAITING:
        raise Settled(f"Match #{number} is already {row.status}.")
    me = await players.by_discord_id(change.tx, change.ladder.id, actor.id)
    said = await responses.of_match(change.tx, change.ladder.id, number)
    return _Case(row, match, said, me.id if me and me.id in match.players else None)


async def confirm(app: App, actor: Actor, ladder_id: int, number: int) -> None:
    """Make the result count if this person can, or else note their agreement."""

    async def edit(change: Change) -> None:
        case = await _case(change, actor, number)
        is_moderator = change.ladder.is_moderator(actor)
        if is_moderator and await _may_rule(app, change, case):
            await _decide(app, change, actor, case, "confirmed")
        elif case.player is None:
            raise Refusal("Only this match's players and the moderators can confirm it.")
        elif case.player != case.row.reporter_id and (case.player, True) not in {
            said[:2] for said in case.said
        }:
            await agree(change, app.now(), number, case.player)
        elif is_moderator:
            raise Refusal(
                "You played in this match, so it needs another moderator or the other side's Confirm."
            )
        else:
            by_opponent = change.ladder.settings.confirmation == "opponent" and not case.others_dispute
            raise Refusal(
                f"Your word is in. It now waits for {'the other side' if by_opponent else 'a moderator'}."
            )

    await commit(app, ladder_id, actor, edit)


async def _may_rule(app: App, change: Change, case: _Case) -> bool:
    """Whether a moderator's own word is enough to confirm."""
    if case.player is None:
        return True
    if case.others_dispute:
        return False
    if not case.silent_others or case.match.abandoned:
        return True
    return case.outcome == LOSS and not await _pays(app, change, case)


async def _pays(app: App, change: Change, case: _Case) -> bool:
    """Even a loss can: by its kills, in a strong field, by undoing decay, or by pushing a worse one past the limit."""
    tx, ladder, match, me = change.tx, change.ladder, case.match, case.player
    if me in await decay_undone(tx, ladder, case.row.position, match, app.now()):
        return True
    if ladder.settings.repeat_limit and me in await history.players_from(
        tx, ladder.generation, case.row.position
    ):
        return True
    replay = await replay_before(tx, ladder, case.row.position, match.players)
    replay.turn_to(match.at)
    replay.admit(match.players, match.at)
    systems = [table.system for table in replay.tables.values()]
    before = [system.skill_of(me, match.at)[0] for system in systems]
    replay.play(match)
    return any(system.skill_of(me, match.at)[0] > was for system, was in zip(systems, before, strict=True))


async def agree(change: Change, now: int, number: int, player: int) -> None:
    """Note a player's agreement, which also withdraws their dispute, and may complete the confirmation."""
    tx, ladder = change.tx, change.ladder
    await responses.record(tx, ladder.id, number, ResponseRow(player, True, None))
    row, match = await log.get(tx, ladder, number)
    case = _Case(row, match, await responses.of_match(tx, ladder.id, number), player)
    if row.status not in WAITING or case.others_dispute:
        return
    if ladder.settings.confirmation == "opponent" and not case.silent_others:
        await decide(change, now, player, row, "confirmed")
    else:
        await matches.set_status(tx, ladder.id, number, "pending", None)


async def dispute(app: App, actor: Actor, ladder_id: int, number: int, reason: str | None) -> None:
    """Without a reason, only check that this person could dispute it."""

    async def edit(change: Change) -> None:
        case = await _case(change, actor, number)
        if case.player is None:
            raise Refusal("Only this match's players can dispute it. A moderator can cancel it.")
        if case.player == case.row.reporter_id:
            raise Refusal("This is your own report. If it is wrong, press Cancel and report it again.")
        if reason is not None:
            await responses.record(change.tx, ladder_id, number, ResponseRow(case.player, False, reason))
            await matches.set_status(change.tx, ladder_id, number, "disputed", None)
            await audit.record(
                change.tx, change.ladder, app.now(), case.player, "dispute", number=number, reason=reason
            )
            # Under `opponent`, those who have to act are now others.
            if case.row.status == "pending" and change.ladder.settings.confirmation == "opponent":
                await waiting.remind_again(change.tx, ladder_id, number)

    await commit(app, ladder_id, actor, edit)


async def cancel(app: App, actor: Actor, ladder_id: int, number: int) -> None:
    async def edit(change: Change) -> None:
        case = await _case(change, actor, number)
        is_reporter = case.player is not None and case.player == case.row.reporter_id
        if not (is_reporter or change.ladder.is_moderator(actor)):
            raise Refusal("Only the reporter and the moderators can cancel a report. You can dispute it.")
        is_claimed = not is_reporter or any(said.agrees for said in case.said)
        if is_claimed and case.outcome not in (None, WIN) and not case.match.abandoned:
            raise Refusal(
                "Others stand by this result and you didn't win it, so it takes a moderator who didn't play."
            )
        await _decide(app, change, actor, case, "cancelled")

    await commit(app, ladder_id, actor, edit)


class Batch(NamedTuple):
    confirmed: list[int]
    # The moderator's own results, which need someone else.
    left: list[int]


async def confirm_undisputed(app: App, actor: Actor, ladder_id: int, first: int, last: int) -> Batch:
    """Confirm the reports that a moderator was shown; any made since have later numbers."""

    async def edit(change: Change) -> Batch:
        change.ladder.require_moderator(actor)
        batch = Batch([], [])
        for row, _ in await waiting.of_ladder(change.tx, ladder_id):
            if row.status == "pending" and first <= row.number <= last:
                case = await _case(change, actor, row.number)
                if await _may_rule(app, change, case):
                    await _decide(app, change, actor, case, "confirmed")
                    batch.confirmed.append(row.number)
                else:
                    batch.left.append(row.number)
        return batch

    return await commit(app, ladder_id, actor, edit)


async def _decide(app: App, change: Change, actor: Actor, case: _Case, status: Status) -> None:
    if case.player is not None and status == "confirmed":
        await responses.record(
            change.tx, change.ladder.id, case.row.number, ResponseRow(case.player, True, None)
        )
    await decide(
        change, app.now(), await roster.id_of(app, change.tx, change.ladder, actor), case.row, status
    )


async def decide(
    change: Change, now: int, decider: int | None, row: MatchRow, status: Status, reason: str | None = None
) -> None:
    """Confirm or cancel a waiting report, once it is settled that this may be done."""
    await matches.set_status(change.tx, change.ladder.id, row.number, status, decider)
    await audit.record(
        change.tx,
        change.ladder,
        now,
        decider,
        "confirm" if status == "confirmed" else "cancel",
        number=row.number,
        reason=reason,
    )
    if status == "confirmed":
        change.touch(row.position)
        await season_endings.reopen(change.tx, change.ladder, row, now)
    else:
        await games.reopen(change.tx, change.ladder, row.number, now)
