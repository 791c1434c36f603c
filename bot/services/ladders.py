"""Finding and creating ladders, and who may do what on one."""

import json
from dataclasses import asdict, dataclass, replace
from datetime import time

from bot.files.texts import folded
from bot.ladder.calendar import Calendar, Span
from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from bot.services.app import Actor, App
from db import generations, imports, ladders, posts, seasons, terms
from db.connection import Session

DEFAULT_NAME = "main"
MAX_NAME = 40
# As many as Discord's autocomplete can show.
MAX_LADDERS = 25


@dataclass(frozen=True, slots=True)
class Ladder:
    id: int
    guild_id: int
    name: str
    version: int
    generation: int
    rules: Rulebook
    calendar: Calendar
    # The imports whose matches count.
    imports: frozenset[int]
    events: dict[str, float]
    # When each suspension ends, or ended.
    suspensions: dict[Player, int]
    # The two kinds of days that the rules skip: leave that was asked for, and games in progress.
    away: dict[Player, tuple[Span, ...]]
    holds: dict[Player, tuple[Span, ...]]

    @property
    def settings(self) -> Settings:
        return self.rules.settings

    def suspended(self, now: int) -> frozenset[Player]:
        return frozenset(player for player, until in self.suspensions.items() if until > now)

    def is_moderator(self, actor: Actor) -> bool:
        return actor.is_manager or self.settings.moderator_role in actor.roles

    def require_open(self) -> None:
        if self.settings.closed:
            raise Refusal(f"{self.name} is closed. A manager can reopen it with /ladder archive.")

    def require_taking_results(self) -> None:
        if self.settings.puzzles != "off":
            raise Refusal(f"{self.name} rates only /puzzle play. Name another ladder.")
        self.require_open()

    def require_moderator(self, actor: Actor) -> None:
        if not self.is_moderator(actor):
            raise Refusal("Only this ladder's moderators can do that.")


def require_manager(actor: Actor) -> None:
    if not actor.is_manager:
        raise Refusal("That needs the Manage Server permission.")


async def _loaded(app: App, tx: Session, row: ladders.LadderRow) -> Ladder:
    ladder: Ladder | None = app.ladders.get((row.id, row.version))
    if ladder is None:
        away, holds = await terms.leave(tx, row.id), await terms.holds(tx, row.id)
        rules = Rulebook(
            Settings.from_stored(json.loads(row.settings)),
            tuple(Span(*span) for span in await ladders.seasons(tx, row.id)),
            _leave(away + holds),
            dict(await terms.starts(tx, row.id)),
        )
        live = frozenset(await imports.live(tx, row.id))
        ladder = Ladder(
            row.id,
            row.guild_id,
            row.name,
            row.version,
            row.generation,
            rules,
            replace(rules.calendar, names=await seasons.names(tx, row.id)),
            live,
            await ladders.events(tx, row.id),
            dict(await terms.suspensions(tx, row.id)),
            _leave(away),
            _leave(holds),
        )
        app.ladders[row.id, row.version] = ladder
    return ladder


def _leave(rows: list[tuple[int, int, int]]) -> dict[Player, tuple[Span, ...]]:
    """Days that several spans share, as those of two games or two merged accounts can, count once."""
    leave: dict[Player, tuple[Span, ...]] = {}
    for player, first, last in sorted(rows):
        spans = leave.get(player, ())
        first = max(first, spans[-1].last + 1) if spans else first
        leave[player] = (*spans, Span(first, last)) if first <= last else spans
    return leave


async def load(app: App, tx: Session, ladder_id: int, actor: Actor | None = None) -> Ladder:
    """With an actor, only a ladder of their own server."""
    row = await ladders.get(tx, ladder_id)
    if row is None or (actor and row.guild_id != actor.guild_id):
        raise Refusal("That ladder is not on this server.")
    return await _loaded(app, tx, row)


async def get(app: App, actor: Actor, ladder_id: int) -> Ladder:
    async with app.db.read() as tx:
        return await load(app, tx, ladder_id, actor)


async def load_as_moderator(app: App, tx: Session, ladder_id: int, actor: Actor) -> Ladder:
    ladder = await load(app, tx, ladder_id, actor)
    ladder.require_moderator(actor)
    return ladder


async def of_guild(app: App, tx: Session, guild_id: int) -> list[Ladder]:
    return [await _loaded(app, tx, row) for row in await ladders.of_guild(tx, guild_id)]


async def names(app: App, guild_id: int) -> list[str]:
    async with app.db.read() as tx:
        return [row.name for row in await ladders.of_guild(tx, guild_id)]


def _choose(known: list[Ladder], name: str | None, channels: tuple[int, ...]) -> Ladder:
    if not known:
        raise Refusal("This server has no ladder yet. The first /report starts one.")
    listed = ", ".join(ladder.name for ladder in known)
    if name is not None:
        for ladder in known:
            if folded(ladder.name) == folded(name):
                return ladder
        raise Refusal(f"There is no ladder called “{name}”. This server has: {listed}.")
    known = [ladder for ladder in known if ladder.settings.puzzles == "off"] or known
    known = [ladder for ladder in known if not ladder.settings.closed] or known
    choices = [[ladder for ladder in known if ladder.settings.channel == here] for here in channels]
    choices += [
        [each for each in known if here in (each.settings.board_channel, each.settings.review_channel)]
        for here in channels
    ]
    for choice in (*choices, known):
        if len(choice) == 1:
            return choice[0]
    raise Refusal(f"Say which ladder you mean, with the ladder option: {listed}.")


async def find(app: App, guild_id: int, name: str | None, channels: tuple[int, ...] = ()) -> Ladder:
    """The named ladder, else the channel's, else the server's only one."""
    async with app.db.read() as tx:
        return _choose(await of_guild(app, tx, guild_id), name, channels)


async def find_or_start(app: App, tx: Session, actor: Actor, name: str | None) -> Ladder:
    """The ladder for a report. A server's first report starts one."""
    known = await of_guild(app, tx, actor.guild_id)
    wanted = name or DEFAULT_NAME
    if all(each.settings.puzzles != "off" and folded(each.name) != folded(wanted) for each in known):
        return await add(app, tx, actor.guild_id, wanted, Settings(), actor.channels)
    ladder = _choose(known, name, actor.channels)
    ladder.require_taking_results()
    if await ladders.mark_used(tx, ladder.id):
        ladder = await save(app, tx, ladder, _at_home(ladder.settings, known, actor.channels))
    return ladder


async def add(
    app: App, tx: Session, guild_id: int, name: str, settings: Settings, channels: tuple[int, ...]
) -> Ladder:
    name = " ".join(name.split())
    if not folded(name) or len(name) > MAX_NAME or not name.isprintable():
        raise Refusal(f"A ladder's name is 1 to {MAX_NAME} visible characters.")
    known = await of_guild(app, tx, guild_id)
    if any(folded(ladder.name) == folded(name) for ladder in known):
        raise Refusal(f"This server already has a ladder called “{name}”.")
    if len(known) >= MAX_LADDERS:
        raise Refusal(f"A server can have at most {MAX_LADDERS} ladders.")
    settings = _at_home(settings, known, channels)
    due = next_post(settings, app.now())
    ladder_id = await ladders.create(tx, guild_id, name, folded(name), _stored(settings), app.now(), due)
    await generations.switch(tx, ladder_id, await generations.start(tx, ladder_id, app.now()))
    if channels:
        await ladders.mark_used(tx, ladder_id)
    return await load(app, tx, ladder_id)


async def save(app: App, tx: Session, ladder: Ladder, settings: Settings) -> Ladder:
    await ladders.set_settings(tx, ladder.id, _stored(settings))
    if (settings.timezone, settings.post_time) != (ladder.settings.timezone, ladder.settings.post_time):
        await posts.set_due(tx, ladder.id, next_post(settings, app.now()))
    return await load(app, tx, ladder.id)


def next_post(settings: Settings, now: int) -> int:
    """The first time of posting after now."""
    calendar, clock = Rulebook(settings).calendar, time.fromisoformat(settings.post_time)
    today = calendar.day(now)
    return min(at for day in (today, today + 1, today + 2) if (at := calendar.instant(day, clock)) > now)


def _at_home(settings: Settings, known: list[Ladder], channels: tuple[int, ...]) -> Settings:
    """Settle a ladder in the channel where it is first used. A channel stays with the first to claim it."""
    if not channels:
        return settings
    here = channels[0]
    is_free = all(ladder.settings.closed or ladder.settings.channel != here for ladder in known)
    channel = settings.channel or (here if is_free else None)
    return replace(settings, channel=channel, board_channel=settings.board_channel or here)


def _stored(settings: Settings) -> str:
    # Defaults are stored too, so that a later version's defaults change nothing here.
    return json.dumps(asdict(settings))
