"""The difference between who should have each role and who has been given it, and the record of closing it.

Nothing here listens for events, so a confirmation, a correction, midnight and downtime are all one case.
"""

from typing import Literal, NamedTuple

from bot.ladder.board import NOBODY, Standings
from bot.ladder.calendar import Scope
from bot.ladder.divisions import DIVISIONS
from bot.ladder.figures import Figures
from bot.ladder.rewards import earners
from bot.services import ladders
from bot.services.app import Actor, App
from bot.services.managing.roles import Setup, setup_of
from bot.services.rankings import tables
from bot.services.season import seasons
from db import players, roles
from db.connection import Session

# A command that was sent just before a role arrived still shows its member without it.
_IN_FLIGHT_SECONDS = 30

Outcome = Literal["done", "member left", "refused"]


class Step(NamedTuple):
    member: int
    role: int
    gives: bool
    # Whether the member may have the role from an earlier request.
    is_recorded: bool


class Plan(NamedTuple):
    setup: Setup
    steps: list[Step]
    seen: tuple[int, int, int]
    # When the passing of time alone can next change who has earned what.
    holds_until: int


async def due(app: App, now: int) -> list[int]:
    async with app.db.read() as tx:
        return await roles.due(tx, now)


async def moved(app: App, actor: Actor) -> list[int]:
    """This server's ladders that have changed. Only a member's own commands show that they are back."""
    async with app.db.read() as tx:
        wrong = await roles.misjudging(
            tx, actor.guild_id, actor.id, actor.roles, app.now() - _IN_FLIGHT_SECONDS
        )
        found = await roles.moved(tx, actor.guild_id)
    for ladder_id in wrong:
        async with app.db.write() as tx:
            await roles.mark_present(tx, ladder_id, actor.id, actor.roles)
    return list({*found, *wrong})


async def plan(app: App, ladder_id: int) -> Plan:
    async with app.db.read() as tx:
        ladder, now = await ladders.load(app, tx, ladder_id), app.now()
        setup = await setup_of(app, tx, ladder)
        wanted, given = await _wanted(app, tx, setup, now), await roles.grants(tx, ladder_id)
        seen = ladder.version, await players.revision(tx, ladder_id), await roles.asked(tx, ladder_id)
    given |= dict.fromkeys(app.erased_grants.get(ladder_id, ()), False)
    steps = [Step(*grant, True, grant in given) for grant in wanted if not given.get(grant)]
    steps += [Step(*grant, False, True) for grant in sorted(given.keys() - set(wanted))]
    # Titles before a long backlog of divisions, and each role off its old holders before it is on the new.
    order = {each.role_id: index for index, each in enumerate(setup.mapped)}
    steps.sort(key=lambda step: (order.get(step.role, -1), step.gives))
    midnight = ladder.calendar.instant(ladder.calendar.day(now) + 1)
    return Plan(setup, steps, seen, min([midnight, *(at for at in ladder.suspensions.values() if at > now)]))


async def _wanted(app: App, tx: Session, setup: Setup, now: int) -> list[tuple[int, int]]:
    ladder, settings = setup.ladder, setup.ladder.settings
    role_for = {each.reward: each.role_id for each in setup.mapped if each.state == "mapped"}
    kinds = {reward.kind for reward in role_for}

    async def board(scope: Scope, *, needed: bool) -> Standings:
        today = ladder.calendar.day(now)
        return (await tables.ranking(app, tx, ladder, scope, today, now)).rows if needed else NOBODY

    main = await board(settings.main_scope, needed=bool(kinds & {"first", "band"}))
    lifetime = await board("lifetime", needed=settings.divisions and bool(kinds & {*DIVISIONS}))
    champions = await seasons.champions(app, tx, ladder) if "champion" in kinds else []
    earned = earners(role_for, main, lifetime, champions, Figures(settings))
    accounts, suspended = await roles.accounts(tx, ladder.id), ladder.suspended(now)
    return [
        (member, role_for[reward])
        for reward, holders in earned.items()
        for player in holders
        if player not in suspended and (member := accounts.get(player)) and member not in setup.absent
    ]


async def begin(app: App, ladder_id: int, step: Step) -> bool:
    """Written before the request, so that one whose answer is lost is made again or undone. False to skip."""
    async with app.db.write() as tx:
        if not step.gives:
            await roles.mark_given(tx, step.member, step.role, None)
        elif await roles.doubt(tx, ladder_id, step.member, step.role):
            # Someone who was erased may have come back and earned it anew.
            app.erased_grants.get(ladder_id, set()).discard((step.member, step.role))
        else:
            return False
    return True


async def finish(app: App, ladder_id: int, step: Step, outcome: Outcome) -> None:
    async with app.db.write() as tx:
        if outcome == "member left":
            await roles.mark_absent(tx, ladder_id, step.member)
        elif outcome == "done" and step.gives:
            await roles.mark_given(tx, step.member, step.role, app.now())
        elif outcome == "done" or not step.is_recorded:
            await roles.remove_grant(tx, step.member, step.role)
    if outcome != "refused" and not step.gives:
        app.erased_grants.get(ladder_id, set()).discard((step.member, step.role))


async def note_absent(app: App, ladder_id: int, member_id: int) -> None:
    async with app.db.write() as tx:
        await roles.mark_absent(tx, ladder_id, member_id)


async def note_gone(app: App, ladder_id: int, role_id: int) -> None:
    async with app.db.write() as tx:
        await roles.mark_gone(tx, role_id)
    if erased := app.erased_grants.get(ladder_id):
        erased -= {grant for grant in erased if grant[1] == role_id}


async def rest(app: App, done: Plan, until: int | None) -> None:
    """End a ladder's turn. It has another at this time, or sooner if anything changes."""
    ladder_id, due_at = done.setup.ladder.id, min(until or done.holds_until, done.holds_until)
    async with app.db.write() as tx:
        await roles.mark_served(tx, ladder_id, done.seen, app.now(), due_at)
        if not app.erased_grants.get(ladder_id):
            await roles.drop_retired(tx, ladder_id)
