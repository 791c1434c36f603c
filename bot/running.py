"""Running the bot against Discord until it is told to stop."""

import asyncio
import logging
import signal
from collections.abc import Callable
from contextlib import suppress

import aiohttp
import discord
from discord.http import Route

from bot.client import PERMISSIONS, Topseed
from bot.config import Config, WebSection
from bot.ladder.refusal import Refusal

_BAD_TOKEN = (
    "Discord refused DISCORD_TOKEN. Reset the token on your application's Bot page, and copy it whole."
)
_AUTHENTICATION_FAILED = 4004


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
    serving = asyncio.create_task(_serve(client, token, config.web, say))
    # A second signal must not cut the clean-up short. Windows has no such handler, and stops on Ctrl-C alone.
    with suppress(NotImplementedError):
        asyncio.get_running_loop().add_signal_handler(
            signal.SIGTERM, lambda: serving.cancelling() or serving.cancel()
        )
    try:
        with suppress(asyncio.CancelledError):
            await serving
    except discord.LoginFailure:
        raise Refusal(_BAD_TOKEN) from None
    except discord.ConnectionClosed as error:
        closed = f"Discord closed the connection for good, with code {error.code}."
        raise Refusal(_BAD_TOKEN if error.code == _AUTHENTICATION_FAILED else closed) from None
    except (aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound, TimeoutError) as error:
        why = " ".join(str(error).split())[:200]
        raise Refusal(f"Cannot reach Discord at {config.discord.api_url}: {why}") from None
    finally:
        # They would find the database closed under them.
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        await client.release()


async def _serve(client: Topseed, token: str, web: WebSection, say: Callable[[str], None]) -> None:
    async with client:
        await client.login(token)
        if web.port:
            site = await client.serve_pages(web.host, web.port, web.url)
            say(f"Public ladders are at {site.links.base}/<server id>/<ladder name>")
        link = discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)
        say(f"Invite the bot to your server: {link}")
        await client.connect()
