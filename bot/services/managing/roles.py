"""Choosing which Discord role a ladder gives for what."""

from collections import Counter
from typing import NamedTuple, cast

from bot.ladder.divisions import DIVISIONS
from bot.ladder.figures import Figures
from bot.ladder.refusal import Refusal
from bot.ladder.rewards import Kind, Reward
from bot.services import audit, ladders, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder
from db import roles
from db.connection import Session

MAX_BANDS = 15


class Mapped(NamedTuple):
    role_id: int
    reward: Reward
    # 'mapped', 'gone' from Discord, or 'retired': unmapped, and still coming off.
    state: str
    setter: int | None


class Setup(NamedTuple):
    ladder: Ladder
    mapped: list[Mapped]
    # Those of every ladder on the server.
    moderator_roles: frozenset[int | None]
    absent: set[int]

    def current(self, reward: Reward) -> Mapped | None:
        """A band is known by its floor as shown, which is all that a manager can type."""
        figures = Figures(self.ladder.settings)
        title = reward.title(figures)
        found = (each for each in self.mapped if each.reward.title(figures) == title)
        return next((each for each in found if each.state != "retired"), None)


async def setup_of(app: App, tx: Session, ladder: Ladder) -> Setup:
    mapped = [
        Mapped(row.role_id, Reward(cast("Kind", row.kind), row.floor), row.state, row.setter)
        for row in await roles.of_ladder(tx, ladder.id)
    ]
    return Setup(
        ladder,
        sorted(mapped, key=lambda each: each.reward.precedence),
        frozenset(each.settings.moderator_role for each in await ladders.of_guild(app, tx, ladder.guild_id)),
        await roles.absentees(tx, ladder.id),
    )


async def _as_manager(app: App, tx: Session, actor: Actor, ladder_id: int) -> Setup:
    ladders.require_manager(actor)
    return await setup_of(app, tx, await ladders.load(app, tx, ladder_id, actor))


async def overview(app: App, actor: Actor, ladder_id: int) -> tuple[Setup, Counter[int]]:
    """With how many have been given each role."""
    async with app.db.read() as tx:
        setup, grants = await _as_manager(app, tx, actor, ladder_id), await roles.grants(tx, ladder_id)
    return setup, Counter(role for (_, role), is_sure in grants.items() if is_sure)


def require_earnable(setup: Setup, reward: Reward) -> None:
    ladder = setup.ladder
    if reward.kind in DIVISIONS and not ladder.settings.divisions:
        raise Refusal(f"{ladder.name} has no divisions. Turn them on with /ladder set, or use rating bands.")
    if reward.kind == "champion" and ladder.settings.seasons == "off":
        raise Refusal(f"{ladder.name} has no seasons, and so no champion. Turn them on with /ladder set.")
    bands = sum(each.reward.kind == "band" and each.state != "retired" for each in setup.mapped)
    if reward.kind == "band" and bands >= MAX_BANDS and not setup.current(reward):
        raise Refusal(f"A ladder can have at most {MAX_BANDS} rating bands. Unmap one first.")


async def map_role(app: App, actor: Actor, ladder_id: int, reward: Reward, role_id: int, name: str) -> None:
    """The caller has checked what only Discord knows of the role. It replaces the reward's earlier one."""
    async with app.db.write() as tx:
        setup = await _as_manager(app, tx, actor, ladder_id)
        ladder, old = setup.ladder, setup.current(reward)
        require_earnable(setup, reward)
        if (owner := await roles.owner(tx, role_id)) not in (None, ladder_id):
            other = await ladders.load(app, tx, owner or 0, actor)
            raise Refusal(f"{other.name} gives {name} already. Unmap it there, or pick another role.")
        for each in setup.mapped:
            if each.role_id == role_id and each.state == "mapped" and each != old:
                title = each.reward.title(Figures(ladder.settings))
                raise Refusal(f"{name} is the role for {title} already. Unmap that, or pick another role.")
        if old:
            await roles.retire(tx, old.role_id)
        await roles.put(tx, ladder_id, role_id, *reward, await roster.id_of(app, tx, ladder, actor))
        await _record(app, tx, ladder, actor, reward, name)


async def unmap(app: App, actor: Actor, ladder_id: int, rewards: list[Reward]) -> None:
    """The role comes off those to whom it was given, and stays on the server."""
    async with app.db.write() as tx:
        setup = await _as_manager(app, tx, actor, ladder_id)
        found = [each for reward in rewards if (each := setup.current(reward))]
        if not found:
            raise Refusal(f"{setup.ladder.name} gives no role for that. /ladder roles lists those it gives.")
        for each in found:
            await roles.retire(tx, each.role_id)
            await _record(app, tx, setup.ladder, actor, each.reward, None)


async def _record(
    app: App, tx: Session, ladder: Ladder, actor: Actor, reward: Reward, role: str | None
) -> None:
    me, title = await roster.id_of(app, tx, ladder, actor), reward.title(Figures(ladder.settings))
    await audit.record(tx, ladder, app.now(), me, "role", name=title, role=role)
    await roles.outdate(tx, ladder.id)


async def forget(
    app: App, tx: Session, member_id: int, guild_id: int | None = None, only_ladder: int | None = None
) -> None:
    """The id that it takes to remove an erased member's roles is kept in memory only."""
    for ladder_id, role_id in await roles.erase(tx, member_id, guild_id, only_ladder):
        app.erased_grants[ladder_id].add((member_id, role_id))
        await roles.outdate(tx, ladder_id)
