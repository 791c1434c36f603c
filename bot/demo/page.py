"""simcord's browser page, made to behave like a chat."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import simcord
from simcord.preview import Preview, _markdown

from bot.demo.server import DemoServer
from bot.ladder.refusal import Refusal


@asynccontextmanager
async def served(server: DemoServer, port: int | None) -> AsyncIterator[Preview]:
    """The channel's page, on loopback."""
    preview = server.env.preview(server.channel, viewers=server.viewers, layout="channel", port=port)
    _follow_replies(preview)
    format_embeds_fully()
    async with AsyncExitStack() as stack:
        try:
            await stack.enter_async_context(preview)
        except simcord.SetupError as error:
            taken = f"Port {port} is in use or not allowed. Choose another, or leave --port out."
            raise Refusal(taken if isinstance(error.__cause__, OSError) else str(error)) from None
        yield preview


def format_embeds_fully() -> None:
    """Discord draws small print and mentions in an embed's description. simcord would show their markup."""
    _markdown._FIELD_POLICIES["embed_description"].update(subtext=True, mentions=True)


def _follow_replies(preview: Preview) -> None:
    """The page scrolls only to its target, so a command's reply would arrive out of sight."""
    publish = preview._publish

    def publish_at_newest(page: Any, *, reason: Any = "action") -> None:  # noqa: ANN401
        newest = preview._initial_target(page.viewer, page.channel_id)
        if reason == "action" and str(newest) not in page.snapshot["timeline"]:
            page.target_id, page.window_end_id = newest, None
        # Or "expires in…" would count from the moment at which the page was opened.
        preview._advance_presentation_time()
        publish(page, reason=reason)

    preview._publish = publish_at_newest  # type: ignore[method-assign]
