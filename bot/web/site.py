"""The web server: it answers from its cache, and takes as little as it can from the bot."""

import asyncio
import json
import logging
import os
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, closing

from aiohttp import web
from aiohttp.http import HttpProcessingError
from yarl import URL

from bot.charts.studio import Studio
from bot.ladder.calendar import Scope
from bot.ladder.refusal import Refusal
from bot.services.app import App
from bot.services.ladders import Ladder
from bot.services.rankings import public
from bot.web.addresses import Links, View, parse
from bot.web.cache import Busy, Cache
from bot.web.pages import Pages
from bot.web.replies import Reply, reply

log = logging.getLogger(__name__)
# Anyone can send a broken request, and must not be able to fill the log with them.
log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))

# Days close and suspensions end with no write, so a reply is kept only within one minute of the clock.
_KEPT_SECONDS = 60
_IDLE_CONNECTION_SECONDS = 15
# Requests answered in one turn of the event loop. A command takes dozens of turns, so each must stay short
# however many readers are connected.
_AT_A_TURN = 16


class Site:
    def __init__(
        self,
        app: App,
        studio: Studio,
        health: Callable[[], Awaitable[dict[str, bool]]],
        server_name: Callable[[int], str | None],
    ) -> None:
        self._app, self._studio, self._health, self._server_name = app, studio, health, server_name
        self.cache = Cache()
        # The whole site borrows one database reader at a time, and holds one place in the charts' queue.
        self._reading, self._drawing = asyncio.Lock(), asyncio.Lock()
        self._door = asyncio.Semaphore(_AT_A_TURN)
        self._running = AsyncExitStack()

    async def start(self, host: str, port: int, url: str | None) -> None:
        """Port 0 is any free one. With an empty `url` there are no links to here; None is its own address."""
        self._lookout = self._running.enter_context(closing(public.lookout(self._app)))
        server = web.Server(
            self._handle, logger=log, access_log=None, keepalive_timeout=_IDLE_CONNECTION_SECONDS
        )
        runner = web.ServerRunner(server, shutdown_timeout=1)
        await runner.setup()
        self._running.push_async_callback(self.cache.close)
        self._running.push_async_callback(runner.cleanup)
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError) as error:
            number = getattr(error, "errno", None) or 0
            why = os.strerror(number) if number > 0 else "No such host"
            raise Refusal(
                f"Cannot serve the public pages on {host}, port {port}: {why}. Change [web] port or host."
            ) from None
        self.address = str(URL.build(scheme="http", host=host, port=runner.addresses[0][1]))
        self.links, self._is_linked = Links(url or self.address), url != ""
        self._pages = Pages(self.links)

    async def stop(self) -> None:
        await self._running.aclose()

    def link(self, ladder: Ladder, scope: Scope | None = None, season: int | None = None) -> str | None:
        """A ladder's page, if it has one that people can reach."""
        if not (ladder.settings.public and self._is_linked):
            return None
        view = View(scope=None if scope == ladder.settings.main_scope else scope, season=season)
        return self.links.origin + self.links.path(ladder.guild_id, ladder.name, view)

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        async with self._door:
            await asyncio.sleep(0)
        if request.method not in ("GET", "HEAD"):
            return self._pages.read_only.to(request)
        try:
            return (await self._answer(request.raw_path)).to(request)
        except Busy:
            return self._pages.busy.to(request)
        except Exception:
            log.exception("Could not make a page")
            return self._pages.broken.to(request)

    async def _answer(self, target: str) -> Reply:
        if target.partition("?")[0] == "/healthz":
            checks = await self._health()
            return reply(
                json.dumps(checks).encode(), "application/json", 200 if all(checks.values()) else 503
            )
        if (address := parse(target)) is None:
            return self._pages.files.get(target.partition("?")[0], self._pages.missing)
        guild_id, name_key, view = address
        if (stamp := self._lookout.stamp(guild_id, name_key)) is None:
            return self._pages.missing
        key = stamp.ladder_id, (stamp, self._app.now() // _KEPT_SECONDS, view)
        if found := self.cache.ready.get(key):
            return found
        made = await self.cache.fill(key, lambda: self._make(stamp.ladder_id, view))
        # It may have turned private during the wait.
        return made if self._lookout.stamp(guild_id, name_key) else self._pages.missing

    async def _make(self, ladder_id: int, view: View) -> Reply:
        page: public.BoardPage | public.PlayerPage
        try:
            async with self._reading:
                if view.player:
                    page = await public.player(self._app, ladder_id, view.player, view.scope, view.page)
                else:
                    page = await public.board(
                        self._app, ladder_id, view.scope, view.season, view.search, view.page
                    )
        except Refusal:
            return self._pages.missing
        if view.format != "png":
            return self._pages.written(page, view, self._server_name(page.ladder.guild_id))
        if page.chart is None:
            return self._pages.missing
        async with self._drawing:
            png = await self._studio.draw(page.chart)
        if png is None:
            raise Busy
        return reply(png, "image/png")
