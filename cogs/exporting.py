"""/ladder export and /ladder archive."""

from typing import Literal

from bot.ladder.calendar import Scope
from bot.services import ladders
from bot.services.ladders import Ladder
from bot.services.managing import settings
from bot.services.transfer import exporting
from bot.services.transfer.exporting import What
from cogs.kit import groups, text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import GO, STOP, Press, action
from cogs.kit.options import Short, context, with_ladder
from cogs.kit.screens import MAX_UPLOAD, Screen, Upload, note


async def _file(
    interaction: Interaction, ladder: str | None, what: What, scope: Scope = "lifetime"
) -> tuple[Ladder, Upload]:
    ladders.require_manager(actor_of(interaction))
    actor, found = await context(interaction, ladder)
    download = await exporting.download(interaction.client.app, actor, found, what, scope, MAX_UPLOAD)
    return found, Upload(*download)


@groups.ladder.command()
@with_ladder
@answered(private=True)
async def export(
    interaction: Interaction,
    what: Literal["matches", "standings"] = "matches",
    scope: Scope = "lifetime",
    ladder: Short | None = None,
) -> Screen:
    """Get the matches or the standings as a spreadsheet

    Args:
        what: The confirmed matches, unless you choose the standings
        scope: Which standings, if not the lifetime ones
    """
    found, upload = await _file(interaction, ladder, what, scope)
    screen = note(
        f"Here are the {what} of {text.plain(found.name)}.\n"
        "-# To move or keep the whole ladder, use `/ladder archive`."
    )
    screen.uploads = [upload]
    return screen


@groups.ladder.command()
@with_ladder
@answered(private=True)
async def archive(interaction: Interaction, ladder: Short | None = None) -> Screen:
    """Get the whole ladder as one file, and close or reopen it"""
    found, upload = await _file(interaction, ladder, "archive")
    screen = note(
        f"Here is all of {text.plain(found.name)}. `/ladder import` recreates it from this file, on any server. "
        "It holds members' ids and the audit, so keep it private.\n"
        "-# A closed ladder takes no reports and posts nothing. Its boards stay readable."
    )
    screen.uploads, screen.buttons = [upload], [_switch(found)]
    return screen


def _switch(ladder: Ladder) -> Press:
    if ladder.settings.closed:
        return close.button("Reopen the ladder", GO, ladder.id, 0)
    return close.button("Close the ladder", STOP, ladder.id, 1)


@action("close")
async def close(interaction: Interaction, ladder_id: int, closed: int) -> Screen:
    app, actor = interaction.client.app, actor_of(interaction)
    ladder = (await settings.request(app, actor, ladder_id, "closed", "on" if closed else "off")).ladder
    screen = note(f"{text.plain(ladder.name)} is {'closed' if closed else 'open again'}.")
    screen.buttons = [_switch(ladder)]
    return screen
