"""Running the bot against Discord until it is told to stop."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

import aiohttp
import discord
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL

from bot.client import PERMISSIONS, Topseed
from bot.config import Config
from bot.ladder.refusal import Refusal

_BAD_TOKEN = (
    "Discord refused DISCORD_TOKEN. Reset the token on your application's Bot page, and copy it whole."
)
_AUTHENTICATION_FAILED, _INTENTS_DISALLOWED = 4004, 4014
# EX_TEMPFAIL. A refusal exits with 2, and starting again would not mend it.
_TRY_AGAIN = 75
_GRACE_SECONDS = 2

log = logging.getLogger(__name__)


async def run(config: Config, token: str, say: Callable[[str], None]) -> None:
    if not (token.isascii() and token.isprintable()):
        raise Refusal(_BAD_TOKEN)
    logging.basicConfig(level="WARNING", format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # Only our own: at debug level the libraries log whole payloads, with their tokens.
    for name in ("bot", "cogs"):
        logging.getLogger(name).setLevel(config.log.level.upper())
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    Route.BASE = config.discord.api_url.rstrip("/")

    client = Topseed(config.database.path)
    serving = asyncio.create_task(_serve(client, token, config, say))
    stopping = asyncio.Event()
    stopper = asyncio.create_task(_stop_when(stopping, client, serving))
    # Windows has no such handler, and stops on Ctrl-C alone.
    with suppress(NotImplementedError):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
    try:
        with suppress(asyncio.CancelledError):
            await serving
    except discord.LoginFailure:
        raise Refusal(_BAD_TOKEN) from None
    except (discord.ConnectionClosed, discord.PrivilegedIntentsRequired) as error:
        code = error.code if isinstance(error, discord.ConnectionClosed) else _INTENTS_DISALLOWED
        closed = f"Discord closed the connection for good, with code {code}."
        raise Refusal(_BAD_TOKEN if code == _AUTHENTICATION_FAILED else closed) from None
    except (aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound, TimeoutError) as error:
        why = " ".join(str(error).split())[:200]
        log.error("Cannot reach Discord at %s: %s", config.discord.api_url, why)
        raise SystemExit(_TRY_AGAIN) from None
    finally:
        stopper.cancel()
        # They would find the database closed under them.
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        await client.release()


async def _stop_when(stopping: asyncio.Event, client: Topseed, serving: asyncio.Task[None]) -> None:
    await stopping.wait()
    with suppress(TimeoutError):
        async with asyncio.timeout(_GRACE_SECONDS):
            while client.app.answering:
                await asyncio.wait(client.app.answering)
    serving.cancel()


async def _serve(client: Topseed, token: str, config: Config, say: Callable[[str], None]) -> None:
    async with client:
        await client.host(config)
        # Before logging in, so that a port in use costs none of the day's logins.
        if (web := config.web).port:
            site = await client.serve_pages(web.host, web.port, web.url)
            say(f"Public ladders are at {site.links.base}/<server id>/<ladder name>")
        await client.login(token)
        # All the code is loaded by now and stays, so no collection need go through it again.
        gc.freeze()
        # Each SQLite call gives up the interpreter, and a busy thread would keep it for 5 ms every time.
        sys.setswitchinterval(0.0005)
        client.log_facts(config)
        link = discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)
        say(f"Invite the bot to your server: {link}")
        # For a new session discord.py would go to its built-in address, whatever `api_url` says.
        DiscordWebSocket.DEFAULT_GATEWAY = URL((await client.http.get_bot_gateway())[1])
        await client.connect()
