"""Finished responses, with the headers that all of them carry."""

import hashlib
from typing import NamedTuple

from aiohttp import web

HTML = "text/html; charset=utf-8"

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Browsers and proxies ask each time, so a ladder that turns private is gone from them too.
    "Cache-Control": "no-cache",
    "Server": "Topseed",
}


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: dict[str, str]

    def to(self, request: web.BaseRequest) -> web.Response:
        tag, known = self.headers.get("ETag"), request.headers.get("If-None-Match", "")
        # By containment, since the header is a list, and a proxy that compresses puts W/ before a tag.
        if tag and (tag in known or known == "*"):
            return web.Response(status=304, headers=self.headers)
        return web.Response(status=self.status, body=self.body, headers=self.headers)


def reply(body: bytes, kind: str, status: int = 200, headers: dict[str, str] | None = None) -> Reply:
    tag = {"ETag": f'"{hashlib.blake2b(body, digest_size=12).hexdigest()}"'} if status == 200 else {}
    return Reply(status, body, _HEADERS | {"Content-Type": kind} | tag | (headers or {}))
