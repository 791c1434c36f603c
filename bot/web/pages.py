"""Turning what was read into HTML or JSON, and the replies that never change."""

import json
from datetime import datetime
from functools import partial
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.charts.alt_text import describe
from bot.charts.wording import figure, full_date
from bot.services.ladders import DEFAULT_NAME
from bot.services.rankings.public import BoardPage, PlayerPage
from bot.web import documents
from bot.web.addresses import LONGEST_SEARCH, Links, View
from bot.web.replies import HTML, Reply, reply

_FILES = {"style.css": "text/css; charset=utf-8", "icon.svg": "image/svg+xml"}
_RETRY_SECONDS = 5


def _title(server: str | None, ladder: str) -> str:
    """A server's first ladder has a name that nobody chose, and that tells a visitor nothing."""
    return " · ".join(filter(None, [server, None if ladder == DEFAULT_NAME else ladder])) or "Ladder"


class Pages:
    def __init__(self, links: Links) -> None:
        self._links = links
        self._templates = Environment(
            loader=PackageLoader("bot.web"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.globals.update(links=links, longest_search=LONGEST_SEARCH)
        self._templates.filters.update(
            day=lambda iso: full_date(datetime.fromisoformat(iso).toordinal()), describe=describe
        )
        self.files = {
            f"/{name}": reply(files("bot.web").joinpath(name).read_bytes(), kind)
            for name, kind in _FILES.items()
        }
        self.missing = self._notice(
            404,
            "Nothing here",
            "Check the address. A ladder is shown only while its managers keep it public.",
        )
        self.read_only = self._notice(
            405, "Read only", "Games are reported in Discord.", {"Allow": "GET, HEAD"}
        )
        self.broken = self._notice(500, "Something went wrong", "The fault is ours, and is in the bot's log.")
        self.busy = self._notice(
            503, "Busy just now", "Try again in a few seconds.", {"Retry-After": str(_RETRY_SECONDS)}
        )

    def _notice(self, status: int, title: str, words: str, headers: dict[str, str] | None = None) -> Reply:
        html = self._templates.get_template("notice.html").render(title=title, words=words)
        return reply(html.encode(), HTML, status, headers)

    def written(self, page: BoardPage | PlayerPage, view: View, server: str | None) -> Reply:
        """`server` is its name, unless Discord has yet to tell it."""
        document = documents.board(page) if isinstance(page, BoardPage) else documents.player(page)
        document["ladder"] |= {"server": server, "title": _title(server, page.ladder.name)}
        if view.format == "json":
            body = json.dumps(document, ensure_ascii=False).encode()
            # Public and without cookies, so a club's own site may fetch it.
            return reply(body, "application/json", headers={"Access-Control-Allow-Origin": "*"})

        def link(**changes: object) -> str:
            """This page's address with some parts changed, and back at its first page."""
            changed = view._replace(**{"page": 1} | changes)  # type: ignore[arg-type]
            if changed.scope == page.ladder.settings.main_scope:
                changed = changed._replace(scope=None)
            return self._links.path(page.ladder.guild_id, page.ladder.name, changed)

        html = self._templates.get_template("player.html" if view.player else "board.html").render(
            document,
            view=view,
            link=link,
            chart=page.chart,
            figure=partial(figure, decimals=document["ladder"]["decimals"]),
            seasons=page.seasons if isinstance(page, BoardPage) else (),
            standing_in=page.board.standing_in if isinstance(page, BoardPage) else None,
        )
        return reply(html.encode(), HTML)
