"""/ladder import: a preview, then Apply; and undoing an import."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.client import Topseed
from bot.files.dates import DateOrder
from bot.files.problems import SHOWN, AmbiguousDates, BadRows, UnknownColumns
from bot.files.results import Person
from bot.ladder.refusal import Refusal
from bot.services import ladders
from bot.services.transfer import import_summary, import_undo, uploads
from bot.services.transfer.import_people import parse_players
from bot.services.transfer.import_summary import Summary
from bot.services.transfer.intake import Request
from bot.services.transfer.uploads import Offer
from cogs.events import event_names
from cogs.kit import groups, text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import GO, PLAIN, PRIMARY, STOP, action
from cogs.kit.options import MAX_CHOICES, Long, Short, context, mentioned, with_ladder
from cogs.kit.screens import Screen, fitting_upload, note
from cogs.views.preview import add_moves

# A few lines on a phone. The whole lists are attached.
_LIST_LIMIT = 200
_FACTS_LIMIT = 1500


async def _imports(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    with suppress(Refusal):
        actor, ladder = await context(interaction, interaction.namespace.ladder)
        labels = {
            row.id: f"{text.day(ladder.calendar.day(row.created_at))} · {text.short(row.source)} · "
            + (import_summary.amount(row.matches) if row.matches else "starting ratings")
            for row in await import_undo.listed(interaction.client.app, actor, ladder.id)
        }
        return [
            app_commands.Choice(name=label, value=str(number))
            for number, label in labels.items()
            if typed.lower() in label.lower()
        ][:MAX_CHOICES]
    return []


@groups.ladder.command(name="import")
@app_commands.describe(ladder="Which ladder, if not this channel's. A new name creates one")
@with_ladder
@app_commands.autocomplete(event=event_names, undo=_imports)
@answered(private=True)
async def import_command(
    interaction: Interaction,
    file: discord.Attachment | None = None,
    players: Long | None = None,
    columns: Long | None = None,
    dates: DateOrder | None = None,
    event: Short | None = None,
    undo: Short | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Bring in past results, starting ratings or an archive. You see a preview first

    Args:
        file: CSV, Excel, JSON or a zip of one, up to 10 MB
        players: Which members the file's names are, like Bob=@Bob, Ann=@Annie
        columns: What columns hold, if I can't tell, like Sieger=winner, Verlierer=loser
        dates: For dates like 03/04/2024, which could be read either way
        event: One of the ladder's events, or a value from 8 to 32, for all of these matches
        undo: In place of a file, an earlier import to take back
    """
    actor = actor_of(interaction)
    ladders.require_manager(actor)
    if undo and not file:
        return await _undo_preview(interaction, (await context(interaction, ladder))[1].id, undo)
    if undo or not file:
        raise Refusal("Either attach a file to import, or pick an import to undo.")
    uploads.require_size(file.size)
    members = await _members(interaction, players or "")
    try:
        data = await file.read()
    except discord.HTTPException:
        raise Refusal("I couldn't fetch that file from Discord. Attach it again.") from None
    request = Request(file.filename, ladder, dates, columns, event, members, actor.channels)
    try:
        return _offer(await uploads.offer(interaction.client.app, actor, data, request))
    except UnknownColumns as refusal:
        raise Refusal(
            f"{refusal}\nTo say what a column holds, use the columns option, like Sieger=winner, Verlierer=loser."
        ) from None
    except BadRows as refusal:
        return _bad_rows(refusal)


async def _members(interaction: Interaction, typed: str) -> dict[str, Person]:
    pairs = parse_players(typed)
    names = await mentioned(interaction, " ".join(f"<@{member}>" for member in pairs.values()))
    for name, member in pairs.items():
        if member not in names:
            raise Refusal(f"The one given for “{name}” is not a member of this server. Type @ and pick them.")
    return {name: Person(names[member], member) for name, member in pairs.items()}


def _bad_rows(refusal: BadRows) -> Screen:
    screen = note(f"Nothing was imported. Correct these, then try again:\n{text.plain(str(refusal))}")
    if len(refusal.rows) > SHOWN:
        listing = "".join(f"{number}: {cause}\n" for number, cause in refusal.rows)
        screen.uploads = [fitting_upload("problems.txt", listing.encode())]
    return screen


def _offer(offer: Offer, *, replaces: bool = False) -> Screen:
    outcome = offer.outcome
    if isinstance(outcome, AmbiguousDates):
        assert offer.id
        screen = note(text.plain(str(outcome)), replaces=replaces)
        screen.buttons = [
            choose_dates.button("Day first", PRIMARY, offer.id, 1),
            choose_dates.button("Month first", PRIMARY, offer.id, 0),
            discard.button("Discard", PLAIN, offer.id),
        ]
        return screen
    if offer.id is None:
        return _nothing_new(outcome, replaces=replaces)
    embed = discord.Embed(
        title=f"Import into {'a new ladder, ' if outcome.is_new else ''}{text.plain(outcome.ladder)}?",
        description=text.fitted([text.plain(fact) for fact in outcome.facts], _FACTS_LIMIT),
        colour=text.AMBER,
    )
    is_cut = False
    for heading, names in outcome.groups.items():
        lines = text.fitted([text.plain(text.short(name, 80)) for name in names[:_LIST_LIMIT]], _LIST_LIMIT)
        shown = lines.split("\n")
        if len(shown) < len(names) or shown[-1].startswith("…and"):
            is_cut, shown[-1] = True, f"and {len(names) - len(shown) + 1:,} more"
        embed.add_field(name=heading, value=", ".join(shown), inline=False)
    if outcome.channels:
        places = "\n".join(f"<#{channel}> · `{setting}`" for setting, channel in outcome.channels)
        embed.add_field(name="Will post in", value=places, inline=False)
    if outcome.top:
        rows = [f"`{rank:2}` **{points}** {text.name(name)}" for rank, name, points in outcome.top]
        embed.add_field(
            name="Lifetime top ten afterwards", value=text.fitted(rows, text.FIELD_LIMIT), inline=False
        )
    embed.set_footer(text=f"Nothing has changed yet · {text.short(offer.source)}")
    listing = "\n\n".join("\n".join([f"{heading}:", *names]) for heading, names in outcome.groups.items())
    return Screen(
        embed,
        buttons=[apply.button("Apply", GO, offer.id), discard.button("Discard", PLAIN, offer.id)],
        uploads=[fitting_upload("names.txt", listing.encode())] if is_cut else [],
        private=True,
        replaces=replaces,
    )


def _nothing_new(summary: Summary, *, replaces: bool) -> Screen:
    return note(text.plain(" ".join([*summary.facts, "There is nothing to add."])), replaces=replaces)


@action("import-dates")
async def choose_dates(interaction: Interaction, upload_id: int, day_first: int) -> Screen:
    dates: DateOrder = "day-first" if day_first else "month-first"
    try:
        offer = await uploads.choose_dates(interaction.client.app, actor_of(interaction), upload_id, dates)
    except BadRows as refusal:
        return _bad_rows(refusal)
    return _offer(offer, replaces=True)


@action("import")
async def apply(interaction: Interaction, upload_id: int) -> Screen:
    summary, imported = await uploads.apply(interaction.client.app, actor_of(interaction), upload_id)
    if not summary.adds:
        return _nothing_new(summary, replaces=True)
    screen = note(
        f"✅ Added {summary.adds} to {text.plain(summary.ladder)}. See the result with `/leaderboard`.",
        replaces=True,
    )
    if imported.id:
        screen.buttons = [ask_undo.button("Undo…", PLAIN, imported.ladder.id, imported.id)]
    return screen


@action("import-discard")
async def discard(interaction: Interaction, upload_id: int) -> Screen:
    await uploads.discard(interaction.client.app, actor_of(interaction), upload_id)
    return note("Discarded. Nothing was changed.", replaces=True)


async def _undo_preview(interaction: Interaction, ladder_id: int, which: int | str) -> Screen:
    proposed = await import_undo.propose(interaction.client.app, actor_of(interaction), ladder_id, which)
    embed = discord.Embed(
        title="Undo this import?",
        description=text.plain("\n".join(import_summary.undoing(proposed))),
        colour=text.AMBER,
    )
    add_moves(embed, proposed.preview, proposed.ladder.settings)
    embed.set_footer(text=f"Nothing has changed yet · {proposed.ladder.name}")
    return Screen(embed, buttons=[take_back.button("Undo", STOP, ladder_id, proposed.row.id)], private=True)


ask_undo = action("import-ask-undo")(_undo_preview)


@action("import-undo")
async def take_back(interaction: Interaction, ladder_id: int, import_id: int) -> Screen:
    row = await import_undo.undo(interaction.client.app, actor_of(interaction), ladder_id, import_id)
    return note(f"✅ The import of {text.plain(row.source)} is undone.", replaces=True)


async def expire(client: Topseed, now: int) -> None:
    await uploads.expire(client.app, now)
