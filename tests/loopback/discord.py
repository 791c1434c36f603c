"""A small Discord on loopback, REST and gateway, for driving the real process."""

import asyncio
import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from time import perf_counter

from aiohttp import web

from tests.loopback import payloads

_EPHEMERAL = 64


def guild_id(index):
    """Discord picks a server's shard from the bits above the lowest 22."""
    return (index + 1) << 22


def _json(body, status=200, **headers):
    # discord.py reads JSON only under exactly this type.
    return web.Response(
        body=json.dumps(body).encode(), status=status, headers={"Content-Type": "application/json", **headers}
    )


def words(message):
    embeds = [part for embed in message["embeds"] for part in (embed.get("title"), embed.get("description"))]
    return "\n".join(filter(None, [message["content"], *embeds])).replace("**", "")


@dataclass
class Exchange:
    """One interaction, with the seconds until its first answer and until its last."""

    guild: int
    user: int
    message: dict | None
    done: asyncio.Future = field(default_factory=asyncio.Future)
    sent: float = field(default_factory=perf_counter)
    acknowledged: float | None = None
    seconds: float | None = None
    # What the bot answered with, if that was no message.
    form: dict | None = None
    choices: list | None = None

    def finish(self, message):
        if not self.done.done():
            self.message, self.seconds = message, perf_counter() - self.sent
            self.done.set_result(self)


class Loopback:
    def __init__(self, guilds=1, shards=1):
        self.guilds, self.shards = [guild_id(index) for index in range(guilds)], shards
        # By channel, then by id.
        self.messages = defaultdict(dict)
        self.requests, self.commands, self.sockets = [], [], {}
        self._ids, self._sequence = count(10**15), count(1)
        self._exchanges, self._nonces, self._files, self._faults = {}, {}, {}, []

    async def __aenter__(self):
        app = web.Application(middlewares=[self._faulty], client_max_size=2**25)
        original, message = (
            "/api/webhooks/{app}/{token}/messages/@original",
            "/api/channels/{channel}/messages",
        )
        app.add_routes(
            [
                web.get("/", self._gateway),
                web.get("/files/{id}", self._download),
                web.get("/api/users/@me", self._fixed(lambda: payloads.user(payloads.BOT))),
                web.get("/api/oauth2/applications/@me", self._fixed(payloads.application)),
                web.get("/api/gateway/bot", self._fixed(self._gateway_address)),
                web.put("/api/applications/{app}/commands", self._sync),
                web.post("/api/interactions/{id}/{token}/callback", self._callback),
                web.post("/api/webhooks/{app}/{token}", self._follow_up),
                web.get(original, self._original),
                web.patch(original, self._edit_original),
                web.delete(original, self._no_content),
                web.get(message, self._history),
                web.post(message, self._post),
                web.patch(message + "/{id}", self._edit),
                web.get("/api/guilds/{guild}/roles", self._fixed(list)),
                web.post("/api/guilds/{guild}/roles", self._new_role),
                web.get("/api/guilds/{guild}/members/{id}", self._member),
                web.route("*", "/api/guilds/{guild}/members/{id}/roles/{role}", self._no_content),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def fail(self, method, path, status, times=1, code=0, *, after_doing_it=False):
        """Answers the next requests that match a pattern with an error."""
        self._faults += [(method, re.compile(path), status, code, after_doing_it)] * times

    def forget_nonces(self):
        """As Discord does after a few minutes."""
        self._nonces.clear()

    def attachment(self, name, data):
        key = str(next(self._ids))
        self._files[key], url = data, f"{self.url}/files/{key}"
        return {"id": key, "filename": name, "size": len(data), "url": url, "proxy_url": url}

    def posts(self, guild):
        return [
            message for message in self.messages[guild + 1].values() if "interaction_metadata" not in message
        ]

    async def slash(self, guild, user, command, /, **options):
        return await self._interact(2, guild, user, payloads.command(command, guild, options), None)

    async def press(self, guild, user, message, label):
        (button,) = (
            each for row in message["components"] for each in row["components"] if each["label"] == label
        )
        return await self._interact(
            3, guild, user, {"custom_id": button["custom_id"], "component_type": 2}, message
        )

    async def submit(self, opened, typed):
        """Fills in the form that an exchange ended with."""
        data = payloads.filled_in(opened.form, typed)
        return await self._interact(5, opened.guild, opened.user, data, opened.message)

    async def suggest(self, guild, user, command, focused, /, **options):
        return await self._interact(4, guild, user, payloads.command(command, guild, options, focused), None)

    async def dispatch(self, guild, event, data):
        await self._send(self.sockets[(guild >> 22) % self.shards], event, data)

    async def _interact(self, kind, guild, user, data, message):
        payload = payloads.interaction(next(self._ids), kind, guild, user, data)
        exchange = self._exchanges[payload["token"]] = Exchange(guild, user, message)
        await self.dispatch(guild, "INTERACTION_CREATE", payload | ({"message": message} if message else {}))
        return await exchange.done

    async def _send(self, socket, event, data):
        await socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    def _gateway_address(self):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return {"url": self.url.replace("http", "ws"), "shards": self.shards, "session_start_limit": limit}

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        with suppress(ConnectionError):
            await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_250}})
            async for frame in socket:
                if frame.type is web.WSMsgType.TEXT:
                    await self._on_frame(socket, frame.json())
        return socket

    async def _on_frame(self, socket, frame):
        if frame["op"] == 1:
            await socket.send_json({"op": 11})
        elif frame["op"] == 6:
            self.sockets[int(frame["d"]["session_id"])] = socket
            await self._send(socket, "RESUMED", {})
        elif frame["op"] == 2:
            shard = frame["d"].get("shard", [0])[0]
            guilds = [guild for guild in self.guilds if (guild >> 22) % self.shards == shard]
            ready = {
                "user": payloads.user(payloads.BOT),
                "guilds": [{"id": str(guild), "unavailable": True} for guild in guilds],
                "session_id": str(shard),
                "resume_gateway_url": self._gateway_address()["url"],
                "shard": [shard, self.shards],
                "application": {"id": str(payloads.BOT), "flags": 0},
            }
            await self._send(socket, "READY", ready)
            for guild in guilds:
                await self._send(socket, "GUILD_CREATE", payloads.guild(guild))
            self.sockets[shard] = socket

    @web.middleware
    async def _faulty(self, request, handler):
        self.requests.append((request.method, request.path))
        for fault in self._faults:
            method, path, status, code, after_doing_it = fault
            if method == request.method and path.search(request.path):
                self._faults.remove(fault)
                if after_doing_it:
                    await handler(request)
                # Without `Via`, discord.py takes a 429 for a ban.
                return _json(
                    {"message": "Injected", "code": code, "retry_after": 0.05, "global": False},
                    status,
                    Via="1.1 google",
                )
        try:
            return await handler(request)
        except ConnectionError:
            return web.Response(status=400)
        except (KeyError, web.HTTPNotFound):
            return _json({"message": "Unknown", "code": 10008}, 404)

    def _fixed(self, body):
        async def handler(_):
            return _json(body())

        return handler

    async def _no_content(self, _):
        return web.Response(status=204)

    async def _download(self, request):
        return web.Response(body=self._files[request.match_info["id"]])

    async def _member(self, request):
        return _json(payloads.member(int(request.match_info["id"]), int(request.match_info["guild"])))

    async def _sync(self, request):
        self.commands = await request.json()
        return _json([])

    async def _body(self, request):
        if "multipart" not in request.content_type:
            return await request.json()
        # The first part. aiohttp's own reader spools each file to disk, which benchmarks would charge to the bot.
        return json.loads((await request.read()).split(b"\r\n\r\n", 1)[1].split(b"\r\n", 1)[0])

    def _create(self, channel, body, exchange=None):
        message = _changed(payloads.message(next(self._ids), channel), body)
        if exchange:
            message["interaction_metadata"] = {
                "id": "1",
                "type": 2,
                "user": payloads.user(exchange.user),
                "authorizing_integration_owners": {},
            }
        if not message["flags"] & _EPHEMERAL:
            self.messages[channel][message["id"]] = message
        return message

    async def _callback(self, request):
        exchange, body = self._exchanges[request.match_info["token"]], await self._body(request)
        if exchange.acknowledged is not None:
            return _json({"message": "Interaction has already been acknowledged.", "code": 40060}, 400)
        exchange.acknowledged, data = perf_counter() - exchange.sent, body.get("data") or {}
        if body["type"] in (4, 5):
            exchange.message = self._create(exchange.guild + 1, data, exchange)
        elif body["type"] == 7:
            _changed(exchange.message, data)
        elif body["type"] == 8:
            exchange.choices = data["choices"]
        elif body["type"] == 9:
            exchange.form = data
        if body["type"] not in (5, 6):
            exchange.finish(exchange.message)
        shown = {"response_message_id": exchange.message["id"]} if exchange.message else {}
        return _json({"interaction": {"id": request.match_info["id"], **shown}})

    async def _original(self, request):
        return _json(self._exchanges[request.match_info["token"]].message)

    async def _new_role(self, request):
        guild = int(request.match_info["guild"])
        role = payloads.role(guild + 3, payloads.Permissions.none(), 1)
        await self.dispatch(guild, "GUILD_ROLE_CREATE", {"guild_id": str(guild), "role": role})
        return _json(role)

    async def _edit_original(self, request):
        exchange = self._exchanges[request.match_info["token"]]
        message = _changed(exchange.message, await self._body(request))
        if message["content"] != "…":
            exchange.finish(message)
        return _json(message)

    async def _follow_up(self, request):
        exchange = self._exchanges[request.match_info["token"]]
        exchange.finish(message := self._create(exchange.guild + 1, await self._body(request), exchange))
        return _json(message)

    async def _history(self, request):
        return _json(list(self.messages[int(request.match_info["channel"])].values())[::-1][:100])

    async def _post(self, request):
        channel, body = int(request.match_info["channel"]), await self._body(request)
        if (key := body.get("nonce") or next(self._ids)) not in self._nonces:
            self._nonces[key] = self._create(channel, body)
        return _json(self._nonces[key])

    async def _edit(self, request):
        message = self.messages[int(request.match_info["channel"])][request.match_info["id"]]
        return _json(_changed(message, await self._body(request)))


def _changed(message, body):
    message.update(
        {
            name: body[name] or type(message[name])()
            for name in ("content", "embeds", "components", "flags")
            if name in body
        }
    )
    if "attachments" in body:
        message["attachments"] = [
            {**each, "id": "1", "size": 1, "url": "", "proxy_url": ""} for each in body["attachments"]
        ]
    return message
