"""The site's addresses, read and written."""

import re
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple, cast
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from bot.files.texts import folded
from bot.ladder.calendar import SCOPES, Scope

Format = Literal["html", "json", "png"]

LONGEST_SEARCH = 100

_PATH = re.compile(
    r"/(?P<guild>[1-9][0-9]{0,18})/(?P<name>.+?)"
    r"(?:(?:/board|/players/(?P<player>[1-9][0-9]{0,17}))(?:\.(?P<format>json|png))?)?/?"
)
_PAGE = re.compile(r"[1-9][0-9]{0,8}")


class View(NamedTuple):
    """What is asked of a ladder: its board, or one player."""

    player: int | None = None
    format: Format = "html"
    scope: Scope | None = None
    # A day of a past season.
    season: int | None = None
    search: str = ""
    page: int = 1


class Address(NamedTuple):
    guild_id: int
    name_key: str
    view: View


@lru_cache(256)
def parse(target: str) -> Address | None:
    """Whatever makes no difference to the answer is dropped, so that it cannot get past the cache."""
    path, _, query = target.partition("?")
    found, asked = _PATH.fullmatch(path), dict(parse_qsl(query))
    scope, page = asked.get("scope"), asked.get("page", "1")
    if not found or int(found["guild"]) >= 2**63 or scope not in (None, *SCOPES) or not _PAGE.fullmatch(page):
        return None
    search = " ".join(asked.get("q", "").split())[:LONGEST_SEARCH]
    try:
        season = date.fromisoformat(asked["season"]).toordinal() if "season" in asked else None
        # Raw bytes that are not UTF-8 arrive as surrogates, which can be neither stored nor shown.
        target.encode()
    except ValueError:
        return None
    view = View(None, cast(Format, found["format"] or "html"), scope, page=int(page))
    if found["player"]:
        view = view._replace(player=int(found["player"]))
    else:
        view = view._replace(season=season, search=search, scope=None if season else view.scope)
    if view.format == "png":
        view = view._replace(search="", page=1)
    return Address(int(found["guild"]), folded(unquote(found["name"])), view)


class Links:
    """Made from the configuration alone: a request's Host header is anyone's to forge."""

    def __init__(self, base: str) -> None:
        self.base = base.rstrip("/")
        self.root = urlsplit(self.base).path
        self.origin = self.base.removesuffix(self.root)

    def path(self, guild_id: int, name: str, view: View) -> str:
        # Browsers resolve "." and ".." however they are escaped. A space at the end is no part of a name.
        path = f"{self.root}/{guild_id}/{quote(f'{name} ' if name in ('.', '..') else name, safe='')}"
        if view.player:
            path += f"/players/{view.player}"
        if view.format != "html":
            path += f"{'' if view.player else '/board'}.{view.format}"
        asked = {
            "scope": view.scope,
            "season": view.season and date.fromordinal(view.season),
            "q": view.search,
            "page": view.page > 1 and view.page,
        }
        query = urlencode({key: value for key, value in asked.items() if value})
        return f"{path}?{query}" if query else path
