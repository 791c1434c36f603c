"""Creating a ladder and changing its settings. One that ratings depend on is previewed first."""

from dataclasses import replace
from typing import NamedTuple

from bot.ladder.refusal import Refusal
from bot.ladder.settings import FIELDS, Settings
from bot.services import audit, ladders, proposals, roster
from bot.services.app import Actor, App
from bot.services.ladders import Ladder, require_manager
from bot.services.ledger.changes import Change, commit, rehearse
from bot.services.ledger.previews import Preview, preview
from bot.services.managing.setting_values import with_value
from bot.services.season import season_changes
from bot.services.season.seasons import WAIT_DAYS
from db import history, roles, seasons
from db import ladders as ladder_rows
from db.matches import START


class SettingChange(NamedTuple):
    ladder: Ladder
    name: str
    before: object
    after: object
    # While the change waits for Apply.
    proposal: int | None = None
    preview: Preview | None = None


async def create(app: App, actor: Actor, name: str, settings: Settings) -> Ladder:
    require_manager(actor)
    async with app.db.write() as tx:
        ladder = await ladders.add(app, tx, actor.guild_id, name, settings, actor.channels)
        await audit.record(tx, ladder, app.now(), await roster.id_of(app, tx, ladder, actor), "create")
    return ladder


async def request(app: App, actor: Actor, ladder_id: int, name: str, text: str) -> SettingChange:
    """Make the change, or propose it if there is a history that it would replay."""
    require_manager(actor)

    async def edit(change: Change) -> SettingChange:
        return await _set(app, change, actor, name, text)

    async with app.db.read() as tx:
        ladder = await ladders.load(app, tx, ladder_id, actor)
        has_history = await history.first_at(tx, ladder.generation, START[0]) is not None
    before, after = (
        getattr(each, name) for each in (ladder.settings, with_value(ladder.settings, name, text))
    )
    if before == after or not (has_history and FIELDS[name].metadata["replays"]):
        return await commit(app, ladder_id, actor, edit)
    moves = await preview(app, await rehearse(app, ladder_id, actor, edit))
    async with app.db.write() as tx:
        proposal = await proposals.make(app, tx, ladder_id, actor, "setting", {"name": name, "text": text})
    return SettingChange(ladder, name, before, after, proposal, moves)


async def apply(app: App, actor: Actor, ladder_id: int, proposal_id: int) -> SettingChange:
    require_manager(actor)

    async def edit(change: Change) -> SettingChange:
        _, proposed = await proposals.take(change.tx, ladder_id, proposal_id, "setting")
        return await _set(app, change, actor, proposed["name"], proposed["text"])

    return await commit(app, ladder_id, actor, edit)


async def _set(app: App, change: Change, actor: Actor, name: str, text: str) -> SettingChange:
    tx, ladder = change.tx, change.ladder
    settings = with_value(ladder.settings, name, text)
    before, after = getattr(ladder.settings, name), getattr(settings, name)
    if before != after and FIELDS[name].metadata["replays"]:
        change.replay_from(START)
    if name == "seasons" and before != after:
        await _keep_past_seasons(app, change, settings)
    if name == "timezone":
        await seasons.set_due(tx, ladder.id, 0)
    if name == "moderator_role" and after is not None and await roles.owner(tx, after):
        raise Refusal(
            "That role is given out as a reward, so anyone could earn it. Pick another for moderators."
        )
    if name == "channel" and after is not None:
        for other in await ladders.of_guild(app, tx, ladder.guild_id):
            if other.settings.channel == after:
                await ladders.save(app, tx, other, replace(other.settings, channel=None))
    if name == "board_channel":
        await ladder_rows.mark_used(tx, ladder.id)
    changed_ladder = await ladders.save(app, tx, ladder, settings)
    if before != after:
        me = await roster.id_of(app, tx, ladder, actor)
        await audit.record(tx, changed_ladder, app.now(), me, "set", name=name, old=before, new=after)
    return SettingChange(changed_ladder, name, before, after)


async def _keep_past_seasons(app: App, change: Change, settings: Settings) -> None:
    tx, ladder = change.tx, change.ladder
    calendar, today = ladder.calendar, ladder.calendar.day(app.now())
    # An announced season keeps its dates even if all of its games have been taken back since.
    days = [row.last_day for row in await seasons.finals(tx, ladder.id) if row.scope == "season"]
    if (first := await history.first_at(tx, ladder.generation, START[0])) is not None:
        days.append(calendar.day(first))
    if days or calendar.fixed or calendar.names:
        await season_changes.store(
            tx, ladder.id, calendar.under(settings.seasons, min([*days, today]), today)
        )
    await seasons.set_due(tx, ladder.id, 0)
    if calendar.rule == "off":
        # The seasons that now fill the past were never run, so they have no winners to announce.
        year = calendar.span("year", today)
        await seasons.settle(tx, ladder.id, today - 1 if today - year.first >= WAIT_DAYS else year.first - 2)
