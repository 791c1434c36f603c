"""Buttons and forms that carry all they need in their id, and so work after any restart."""

import re
from collections.abc import Callable, Iterable
from typing import Any, Concatenate, Generic, ParamSpec, Self

import discord

from bot.ladder.refusal import Refusal
from bot.services import recovery
from cogs.kit.answering import Interaction, Work, answer
from cogs.kit.screens import Screen

P = ParamSpec("P")

_HANDLERS: dict[str, Callable[..., Work]] = {}


class Press(discord.ui.DynamicItem[discord.ui.Button[Any]], template=r"ts:(?P<action>[a-z-]+)(?::[\w-]*)*"):
    @classmethod
    async def from_custom_id(
        cls, _: discord.Interaction, item: discord.ui.Item[Any], __: re.Match[str], /
    ) -> Self:
        assert isinstance(item, discord.ui.Button)
        return cls(item)

    async def callback(self, interaction: Interaction) -> None:  # type: ignore[override]
        await _dispatch(interaction, self.custom_id)


async def _dispatch(interaction: Interaction, custom_id: str) -> None:
    _, name, *words = custom_id.split(":")
    arguments = [int(word) if word.isdigit() else word or None for word in words]
    work = _refuse_as_lost() if _is_lost(interaction) else _HANDLERS[name](interaction, *arguments)
    await answer(interaction, work)


def _is_lost(interaction: Interaction) -> bool:
    """Whether its ids may be ones that a restore has freed. An edit can give an old message new ids."""
    message = interaction.message
    return message is not None and any(
        at and span.holds(at.timestamp())
        for span in interaction.client.lost_spans
        for at in (message.created_at, message.edited_at)
    )


async def _refuse_as_lost() -> Screen:
    raise Refusal(
        "My data was restored from a backup, and what this message shows may be lost, so its buttons no longer"
        " work. Use the command again. A moderator sees which reports still wait with /match pending."
    )


async def on_interaction(interaction: Interaction) -> None:
    """discord.py routes buttons by their id, but forms only from its memory."""
    data: Any = interaction.data
    if interaction.type is discord.InteractionType.modal_submit and data["custom_id"].startswith("ts:"):
        await _dispatch(interaction, data["custom_id"])
    # Every restore was before this, whatever the host's clock said.
    client, at = interaction.client, discord.utils.snowflake_time(interaction.id).timestamp()
    if any(span.until > at for span in client.lost_spans):
        client.lost_spans = await recovery.lost_before(client.app, at)


def typed_in(interaction: Interaction) -> str:
    """The answer in a form."""
    data: Any = interaction.data
    return "".join(row["component"]["value"] for row in data.get("components", ()))


class Action(Generic[P]):
    """What a button or a form does. Its arguments are whole numbers, single words or None."""

    def __init__(self, name: str, handler: Callable[Concatenate[Interaction, P], Work]) -> None:
        self._name = name
        _HANDLERS[name] = handler

    def button(self, label: str, style: discord.ButtonStyle, *args: P.args, **_: P.kwargs) -> Press:
        return Press(discord.ui.Button(label=label, style=style, custom_id=self._custom_id(args)))

    def form(
        self, title: str, question: str, field: discord.ui.TextInput[Any], *args: P.args, **_: P.kwargs
    ) -> discord.ui.Modal:
        """A form with one question, whose answer the handler gets from `typed_in`."""
        form = discord.ui.Modal(title=title, custom_id=self._custom_id(args))
        form.add_item(discord.ui.Label(text=question, component=field))
        form.stop()
        return form

    def _custom_id(self, args: tuple[object, ...]) -> str:
        return ":".join(["ts", self._name, *("" if arg is None else str(arg) for arg in args)])


def action(name: str) -> Callable[[Callable[Concatenate[Interaction, P], Work]], Action[P]]:
    """The name is part of buttons that stay in channels for years, so it must never change."""
    return lambda handler: Action(name, handler)


def pager(to_page: Callable[[str, int], Press], page: int, pages: int) -> list[Press]:
    if pages < 2:
        return []
    back, on = to_page("◀", max(0, page - 1)), to_page("▶", page + 1)
    back.item.disabled, on.item.disabled = page == 0, page >= pages - 1
    return [back, on]


def tabs(to_tab: Callable[[str, int], Press], labels: Iterable[str], shown: int) -> list[Press]:
    """A button for each page but the one that is shown."""
    return [to_tab(label, page) for page, label in enumerate(labels) if page != shown]


def is_own_message(interaction: Interaction) -> bool:
    """Whether turning this message's pages disturbs nobody else."""
    message = interaction.message
    if message is None:
        return False
    asked = message.interaction_metadata
    return message.flags.ephemeral or (asked is not None and asked.user.id == interaction.user.id)


PRIMARY, PLAIN = discord.ButtonStyle.primary, discord.ButtonStyle.secondary
GO, STOP = discord.ButtonStyle.success, discord.ButtonStyle.danger
