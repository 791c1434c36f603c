"""One bot's server, which notes how long each thing takes and checks that it was really done."""

import asyncio
import sys
from collections import defaultdict
from contextlib import contextmanager
from time import perf_counter

from tests.loopback.discord import words
from tests.loopback.process import until

# For the work that follows an answer, which is not part of the next one's time.
PAUSE = 0.005


def _buttons(message):
    return [each for row in message["components"] for each in row["components"] if not each.get("disabled")]


def has_button(message, label):
    return any(label in each["label"] for each in _buttons(message))


class Timed:
    """A refusal is bare text, so an answer that is bare text passes only if it `says` what was expected."""

    def __init__(self, discord, bot, matches=0, port=0, http=None):
        self.discord, self.bot, self.matches, self.guild = discord, bot, matches, discord.guilds[0]
        self._site, self._http = f"http://127.0.0.1:{port}", http
        self.seconds, self.reached = defaultdict(list), set()

    async def slash(self, user, command, note="", /, *, says=None, **options):
        exchange = await self.discord.slash(self.guild, user, command, **options)
        return await self._answered(f"/{command}", f"/{command} {note}", exchange, says)

    async def press(self, user, message, label, note="", *, says=None):
        action, exchange = await self._pressed(user, message, label)
        return await self._answered(action, f"[{label}] {note}", exchange, says)

    async def fill_in(self, user, message, label, typed, *, says=None):
        """Presses a button, and sends the form that it opens."""
        action, opened = await self._pressed(user, message, label)
        assert opened.form, f"{label} opened no form: {words(opened.message)}"
        await self._note(action, f"[{label}] opening its form", opened, opened.form["title"])
        exchange = await self.discord.submit(opened, typed)
        return await self._answered(_action(opened.form), f"[{label}] sending its form", exchange, says)

    async def suggest(self, user, command, option, label, /, **options):
        exchange = await self.discord.suggest(self.guild, user, command, option, **options)
        assert exchange.choices, f"/{command} suggests nothing for {option}"
        await self._note(f"/{command} {option}:", label, exchange, exchange.choices[0]["name"])

    async def posted(self, label, cause):
        """The message with this button that the bot posts by itself after an answer."""
        known = len(self.discord.posts(self.guild))

        def found():
            return [each for each in self.discord.posts(self.guild)[known:] if has_button(each, label)]

        with self.timing(f"until [{label}] is posted"):
            await cause
            await until(found)
        await asyncio.sleep(PAUSE)
        return found()[0]

    async def get(self, label, path, status=200):
        with self.timing(f"GET {label}"):
            async with self._http.get(self._site + path) as response:
                await response.read()
        assert response.status == status, f"{path} answers {response.status}"

    async def verb(self, *arguments, note=""):
        with self.timing(f"topseed {arguments[0]}", note):
            code, output = await self.bot.command(*map(str, arguments))
        assert code == 0, output
        return output

    @contextmanager
    def timing(self, what, note=""):
        started = perf_counter()
        yield
        self.seconds[f"{what} {note}".strip()].append(perf_counter() - started)
        self.reached.add(what)

    async def _pressed(self, user, message, label):
        found = [each for each in _buttons(message) if label in each["label"]]
        assert found, f"No {label} under: {words(message)}"
        return _action(found[0]), await self.discord.press(self.guild, user, message, found[0]["label"])

    async def _answered(self, what, label, exchange, says):
        message = exchange.message
        is_bare = not (message["embeds"] or message["components"] or message["attachments"])
        assert says in words(message) if says else not is_bare, f"{label} answers: {words(message)}"
        await self._note(what, label, exchange, words(message))
        return message

    async def _note(self, what, label, exchange, answer):
        self.reached.add(what)
        (times := self.seconds[label.strip()]).append(exchange.seconds)
        if "-v" in sys.argv and len(times) == 1:
            print("    ", label, repr(answer[:110]))
        await asyncio.sleep(PAUSE)


def _action(item):
    return ":".join(item["custom_id"].split(":")[:2])
