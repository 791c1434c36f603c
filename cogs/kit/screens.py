"""A message as plain data, whether it ends up as a reply, an edit or a post."""

import io
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import discord

from bot.charts.alt_text import describe
from bot.charts.specs import Chart
from bot.client import Topseed
from bot.files.archive_zip import fitted

# The most that a bot may upload to any server.
MAX_UPLOAD = 10 * 2**20


class Upload(NamedTuple):
    name: str
    data: bytes
    description: str | None = None


def fitting_upload(name: str, data: bytes) -> Upload:
    return Upload(*fitted(name, data, MAX_UPLOAD))


@dataclass(slots=True)
class Screen:
    embed: discord.Embed | None = None
    content: str | None = None
    buttons: Sequence[discord.ui.Item[Any]] = ()
    # None leaves the files of an edited message as they are.
    uploads: Sequence[Upload] | None = None
    # Only those who have to act.
    pings: Sequence[discord.Object] = ()
    private: bool = False
    # Whether it takes the place of the message whose button was pressed.
    replaces: bool = False
    # Work that must not delay the answer. It is given the message's id.
    then: Callable[[int], Awaitable[None]] | None = None

    def for_sending(self) -> dict[str, Any]:
        parts = self._parts() | {"files": self._files(), "view": self._view()}
        return {name: value for name, value in parts.items() if value}

    def for_editing(self) -> dict[str, Any]:
        files = {} if self.uploads is None else {"attachments": self._files()}
        return self._parts() | files | {"view": self._view()}

    def _parts(self) -> dict[str, Any]:
        mentions = discord.AllowedMentions(
            everyone=False,
            users=[ping for ping in self.pings if ping.type is not discord.Role],
            roles=[ping for ping in self.pings if ping.type is discord.Role],
        )
        return {"content": self.content, "embed": self.embed, "allowed_mentions": mentions}

    def _files(self) -> list[discord.File]:
        return [
            discord.File(io.BytesIO(up.data), up.name, description=up.description)
            for up in self.uploads or ()
        ]

    def _view(self) -> discord.ui.View | None:
        if not self.buttons:
            return None
        view = discord.ui.View(timeout=None)
        for button in self.buttons:
            view.add_item(button)
        # discord.py keeps no stopped view, so none can later time out and unregister the buttons' class.
        view.stop()
        return view


def note(text: str, *, replaces: bool = False) -> Screen:
    """A private line of our own text."""
    return Screen(content=text[:2000], private=True, replaces=replaces, uploads=[] if replaces else None)


async def with_chart(client: Topseed, screen: Screen, chart: Chart | None) -> Screen:
    """The screen with its chart, or without if that cannot be drawn now."""
    png = await client.studio.draw(chart) if chart else None
    screen.uploads = []
    if chart and png and screen.embed:
        screen.uploads = [Upload("chart.png", png, describe(chart))]
        screen.embed.set_image(url="attachment://chart.png")
    return screen
