"""/report and /report-group."""

import mimetypes

import discord
from discord import app_commands

from bot.ladder.refusal import Refusal
from bot.ladder.settings import Mode
from bot.ladder.typed_results import DuelResult
from bot.services.reporting import reports
from bot.services.reporting.reports import Duel, Group, Report
from cogs.card import first_screen, refresh
from cogs.events import event_names
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.buttons import PLAIN, PRIMARY, action
from cogs.kit.options import Kills, Long, Short, mentioned, shared, who, with_ladder
from cogs.kit.screens import MAX_UPLOAD, Screen, Upload, note
from cogs.views.matches import described

_shared_options = shared(
    app_commands.describe,
    played="When, if not just now: yesterday, Friday, 2026-03-31 18:30",
    proof="A screenshot of the result",
    event="One of the ladder's named events",
)


@app_commands.command()
@with_ladder
@_shared_options
@app_commands.autocomplete(event=event_names)
@answered()
async def report(
    interaction: Interaction,
    opponent: discord.User,
    result: DuelResult,
    score: Short | None = None,
    played: Short | None = None,
    proof: discord.Attachment | None = None,
    event: Short | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Report a game between you and one opponent

    Args:
        opponent: Who you played
        result: How it went for you
        score: Yours first, like 3-1
    """
    return await _report(
        interaction, ladder, Report(Duel(who(opponent), result, score), played, event), proof
    )


@app_commands.command(name="report-group")
@with_ladder
@_shared_options
@app_commands.autocomplete(event=event_names)
@answered()
async def report_group(
    interaction: Interaction,
    standings: Long,
    played: Short | None = None,
    proof: discord.Attachment | None = None,
    event: Short | None = None,
    abandoned: bool = False,
    mode: Mode | None = None,
    target: Kills | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Report a game of three or more players, alone or in teams

    Args:
        standings: Best side first: @A @B 13, @C @D 7. Join a tie with = and mark a forfeit with ff
        abandoned: The game was called off
        mode: On a combat ladder, if not the usual one. Add kills/deaths to the standings: @A 15/3, @B 9/12
        target: On a combat ladder, the kills that the game was played to
    """
    group = Group(standings, await mentioned(interaction, standings), abandoned)
    return await _report(interaction, ladder, Report(group, played, event, mode, target), proof)


async def _report(
    interaction: Interaction, ladder: str | None, told: Report, proof: discord.Attachment | None
) -> Screen:
    client, actor = interaction.client, actor_of(interaction)
    uploads = [await _copy(proof)] if proof else []
    reported = await reports.report(client.app, actor, ladder, told)
    card = reported.card
    if reported.rematch is None:
        return first_screen(interaction, card, uploads)
    if reported.is_retry and card.is_waiting:
        screen = first_screen(interaction, card, uploads)
        # The first card may have arrived after all, just as the bot was stopped.
        again = rematch.button("I meant a rematch", PLAIN, card.ladder.id, reported.rematch)
        screen.buttons = [*screen.buttons, again]
        return screen
    state = (
        ", so I took yours as agreement"
        if reported.agreed
        else f": {described(card.match, card.people, card.ladder.calendar)}"
    )
    then = (
        "It is confirmed"
        if not card.is_waiting
        else "It still waits"
        if reported.agreed
        else "If that is right, press Confirm on its card"
    )
    screen = note(f"This game was reported already, as match #{card.row.number}{state}. {then}.")
    screen.buttons = [rematch.button("No, this was a rematch", PRIMARY, card.ladder.id, reported.rematch)]
    screen.uploads = uploads
    screen.then = lambda _: refresh(client, card.ladder.id, card.row.number)
    return screen


@action("rematch")
async def rematch(interaction: Interaction, ladder_id: int, proposal_id: int) -> Screen:
    app, actor = interaction.client.app, actor_of(interaction)
    uploads = [await _copy(proof) for proof in interaction.message.attachments] if interaction.message else []
    reported = await reports.report_rematch(app, actor, ladder_id, proposal_id)
    return first_screen(interaction, reported.card, uploads)


async def _copy(proof: discord.Attachment) -> Upload:
    kind = (proof.content_type or "").partition(";")[0]
    if not kind.startswith("image/"):
        raise Refusal(f"The proof has to be an image, and {proof.filename} isn't one.")
    if proof.size > MAX_UPLOAD:
        raise Refusal(
            f"The proof is larger than {MAX_UPLOAD // 2**20} MB. Crop it, or take a screenshot of it."
        )
    try:
        data = await proof.read()
    except discord.HTTPException:
        raise Refusal("Discord didn't give me the image, so nothing was reported. Attach it again.") from None
    extension = mimetypes.guess_extension(kind) or f".{kind.removeprefix('image/')}"
    return Upload(f"proof{extension}", data, "The reporter's proof of the result")
