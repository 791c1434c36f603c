"""Giving and taking roles until they match the board, a few at a time."""

import asyncio
import logging
from dataclasses import dataclass, field

import discord

from bot.client import Topseed
from bot.ladder.figures import Figures
from bot.services.managing import role_sync
from bot.services.managing.alerts import standing
from bot.services.managing.role_sync import Outcome, Plan, Step
from bot.services.managing.roles import Mapped
from cogs.kit import alerts, role_checks
from cogs.kit.answering import Interaction, actor_of
from cogs.kit.posting import NETWORK_ERRORS, RETRY_REFUSED_SECONDS, for_each_ladder
from cogs.kit.role_checks import MEMBER_GONE, ROLE_GONE, Fault

log = logging.getLogger(__name__)

# Ten a second: a fifth of what Discord allows the whole bot.
CHANGES_A_TICK = 300
CHANGES_A_TURN = 20
# Midnight brings every ladder at once, and commands need the database too.
_TURNS_AT_ONCE = 4
_PLANNED_AT_ONCE = 1


async def sync_due(client: Topseed, now: int) -> None:
    await _sync(client, await role_sync.due(client.app, now), CHANGES_A_TICK)


async def sync_moved(interaction: Interaction) -> None:
    """After an answer, so that a promotion does not wait for the tick."""
    client = interaction.client
    await _sync(client, await role_sync.moved(client.app, actor_of(interaction)), CHANGES_A_TURN)


async def _sync(client: Topseed, ladder_ids: list[int], budget: int) -> None:
    turns, planning = asyncio.Semaphore(_TURNS_AT_ONCE), asyncio.Semaphore(_PLANNED_AT_ONCE)

    async def sync_roles(ladder_id: int) -> None:
        nonlocal budget
        async with turns:
            async with planning:
                if not budget:
                    return
                plan = await role_sync.plan(client.app, ladder_id)
                share = min(budget, CHANGES_A_TURN, len(plan.steps))
                budget -= share
            guild = client.get_guild(plan.setup.ladder.guild_id)
            if guild is None or guild.unavailable:
                await role_sync.rest(client.app, plan, client.app.now() + RETRY_REFUSED_SECONDS)
            else:
                share = await _Turn(client, guild, plan, share).take()
            budget += share

    await for_each_ladder(client, ladder_ids, sync_roles)


@dataclass(slots=True)
class _Turn:
    client: Topseed
    guild: discord.Guild
    plan: Plan
    allowance: int
    faults: list[Fault] = field(default_factory=list)
    # Roles that may be taken away, and those of them that may also be given.
    reachable: dict[int, discord.Role] = field(default_factory=dict)
    grantable: set[int] = field(default_factory=set)
    setters: dict[int | None, discord.Member | None] = field(default_factory=dict)

    async def take(self) -> int:
        """Returns what is left of the allowance."""
        app, ladder = self.client.app, self.plan.setup.ladder
        told, is_unfinished = await standing(app, ladder.id, "roles"), True
        try:
            for mapped in self.plan.setup.mapped:
                await self._check(mapped, doubts_setter=f"setter {mapped.role_id}" in told)
            is_unfinished = await self._apply()
        except NETWORK_ERRORS as error:
            log.warning("The roles of ladder %d will be tried again: %r", ladder.id, error)
        else:
            # A refusal stands until the turn gets as far as trying again.
            refusals = map(role_checks.refused, self.reachable.values() if is_unfinished else ())
            self.faults += [fault for fault in refusals if fault.cause in told]
            await alerts.report(self.client, ladder, "roles", self.faults)
        retry = app.now() + RETRY_REFUSED_SECONDS if self.faults else None
        await role_sync.rest(app, self.plan, app.now() if is_unfinished else retry)
        return self.allowance

    async def _check(self, mapped: Mapped, *, doubts_setter: bool) -> None:
        role = self.guild.get_role(mapped.role_id)
        if role is None and mapped.state != "gone":
            # One that was created a moment ago may not have reached the cache.
            role = discord.utils.get(await self.guild.fetch_roles(), id=mapped.role_id)
        if role is None or mapped.state == "gone":
            await self._lose(mapped)
            return
        if not (fault := role_checks.out_of_reach(role)):
            self.reachable[role.id] = role
            if mapped.state == "retired":
                return
            fault = role_checks.too_powerful(role, self.plan.setup)
        if not fault and (doubts_setter or any(s.gives and s.role == role.id for s in self.plan.steps)):
            fault = role_checks.beyond_setter(role, await self._setter(mapped.setter))
        if not fault:
            self.grantable.add(role.id)
        elif mapped.state == "mapped" or any(step.role == role.id for step in self.plan.steps):
            self.faults.append(fault)

    async def _setter(self, member_id: int | None) -> discord.Member | None:
        setup = self.plan.setup
        if member_id not in self.setters:
            self.setters[member_id] = await role_checks.setter_of(self.guild, setup, member_id)
            if member_id and not self.setters[member_id] and member_id not in setup.absent:
                await role_sync.note_absent(self.client.app, setup.ladder.id, member_id)
        return self.setters[member_id]

    async def _lose(self, mapped: Mapped) -> None:
        ladder = self.plan.setup.ladder
        if mapped.state != "gone":
            await role_sync.note_gone(self.client.app, ladder.id, mapped.role_id)
        if mapped.state != "retired":
            self.faults.append(role_checks.gone(mapped, mapped.reward.title(Figures(ladder.settings))))

    async def _apply(self) -> bool:
        """Returns whether the allowance ran out first."""
        app, ladder_id, left = self.client.app, self.plan.setup.ladder.id, set[int]()
        for step in self.plan.steps:
            is_possible = step.role in self.reachable and (step.role in self.grantable or not step.gives)
            if not is_possible or (step.gives and step.member in left):
                continue
            if not self.allowance:
                return True
            if await role_sync.begin(app, ladder_id, step):
                self.allowance -= 1
                outcome = await self._request(step)
                await role_sync.finish(app, ladder_id, step, outcome)
                if outcome == "member left":
                    left.add(step.member)
        return False

    async def _request(self, step: Step) -> Outcome:
        # `Member.add_roles` would cost a second request, to fetch the member.
        send = self.client.http.add_role if step.gives else self.client.http.remove_role
        try:
            await send(self.guild.id, step.member, step.role, reason=f"Ladder {self.plan.setup.ladder.name}")
        except discord.HTTPException as error:
            if error.status >= 500 or error.status == 429:
                raise
            if error.code in (MEMBER_GONE, role_checks.USER_GONE):
                return "member left"
            role = self.reachable.pop(step.role)
            if error.code == ROLE_GONE:
                await self._lose(next(each for each in self.plan.setup.mapped if each.role_id == role.id))
            else:
                log.warning("Discord refused role %d of server %d: %s", role.id, self.guild.id, error)
                self.faults.append(role_checks.refused(role))
            return "refused"
        return "done"
