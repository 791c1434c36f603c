"""A simulated Discord server with the real bot in it, and the things that its members do."""

import asyncio
from datetime import UTC, datetime
from functools import partial

import discord
import simcord
from apscheduler.events import EVENT_JOB_ERROR, EVENT_JOB_EXECUTED, EVENT_JOB_SUBMITTED

from bot.client import Topseed
from bot.services import ladders
from bot.services.ledger import checking
from bot.services.rankings import boards

PNG = b"\x89PNG\r\n\x1a\n"


class Clock:
    def __init__(self, start="2026-02-02T10:00Z"):
        self.set(start)

    def set(self, when):
        self.now = datetime.fromisoformat(when).timestamp()

    def __call__(self):
        return self.now


class RecordingStudio:
    """Keeps what was asked for. The drawings have their own tests, and a worker takes a second to start."""

    def __init__(self):
        self.charts = []

    async def draw(self, chart):
        self.charts.append(chart)
        return PNG

    def rest(self):
        pass

    async def close(self):
        pass


def words(message):
    """All the text of a message or a reply, without its bold marks and padding."""
    message = getattr(message, "response", message)
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description]
        parts += [f"{field.name}: {field.value}" for field in embed.fields]
        parts.append(embed.footer.text)
    return "\n".join(filter(None, parts)).replace("**", "").replace("\u2007", " ")


def labels(message):
    message = getattr(message, "response", message)
    rows = getattr(message, "message", message).components
    return [button.label for row in rows for button in row.children]


class Server:
    def __init__(self, path):
        self.path = path
        self.clock = Clock()
        self.studio = RecordingStudio()
        self.client = self._new_client()
        self.expected_errors = 0

    def _new_client(self):
        client = Topseed(self.path, self.clock, shard_count=1)
        client.studio = self.studio
        # The simulator would wait out the timer of a scheduler that the bot had started itself.
        client.on_ready = lambda: asyncio.sleep(0)
        return client

    @property
    def app(self):
        return self.client.app

    async def start(self):
        self.env = env = simcord.Env(self.client, settle_timeout=30)
        # It looks for finished work only every 50 ms, which would be most of the suite's time.
        env._settle_internal = partial(env._settle_internal, idle=0.002)
        await env.start()
        self.guild = env.create_guild("Club")
        self.channel = self.guild.create_text_channel("ladder")
        self.managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.mod, self.boss = (self.member(name, roles=[self.managers]) for name in ("Mod", "Boss"))
        self.alice, self.bob, self.carol, self.dave = map(self.member, ("Alice", "Bob", "Carol", "Dave"))
        await self._schedule(self.client.scheduler.begin)

    async def stop(self):
        await self.env.shutdown()
        await self.client.release()

    def member(self, name, **options):
        return self.guild.add_member(self.env.create_user(name), **options)

    def elsewhere(self):
        """Another server's channel, and a manager of that server."""
        guild = self.env.create_guild("Elsewhere")
        role = guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        return guild.create_text_channel("ladder"), guild.add_member(
            self.env.create_user("Eve"), roles=[role]
        )

    async def restart(self):
        await self.client.release()
        self.client = self._new_client()
        await self.env.restart_bot(self.client)
        await self._schedule(self.client.scheduler.begin)

    async def tick(self):
        """Has the real scheduler run its job now."""
        await self._schedule(
            lambda: self.client.scheduler.modify_job("tick", next_run_time=datetime.now(UTC))
        )

    async def _schedule(self, trigger):
        scheduler, done = self.client.scheduler, asyncio.Event()

        def listener(event):
            if event.code == EVENT_JOB_SUBMITTED:
                # No tick comes unasked. One that began during this one could end first, and pass for it.
                scheduler.pause_job("tick")
            else:
                done.set()

        scheduler.add_listener(listener, EVENT_JOB_SUBMITTED | EVENT_JOB_EXECUTED | EVENT_JOB_ERROR)
        trigger()
        await done.wait()
        scheduler.remove_listener(listener)

    async def days_pass(self, days=1):
        self.clock.now += days * 86_400
        await self.tick()

    async def run(self, member, command, channel=None, /, **options):
        result = await member.slash(channel or self.channel, command, **options)
        assert result.acknowledged
        return result

    async def press(self, member, message, label):
        result = await member.click(getattr(message, "response", message), label=label)
        assert result.acknowledged
        return result

    async def together(self, *presses):
        """Presses buttons at the same moment. The simulator's own clicks wait for one another."""
        settle, self.env._settle_internal = self.env._settle_internal, lambda **_: asyncio.sleep(0, None)
        try:
            results = [
                await member.click(getattr(on, "response", on), label=label) for member, on, label in presses
            ]
        finally:
            self.env._settle_internal = settle
        await self.env.settle()
        assert all(result.acknowledged for result in results)
        return results

    async def refused(self, member, command, /, **options):
        result = await self.run(member, command, **options)
        assert result.response.ephemeral
        assert not result.response.embeds
        return words(result)

    async def report(self, reporter, opponent, result="win", **options):
        self.clock.now += 60
        return (await self.run(reporter, "report", opponent=opponent, result=result, **options)).response

    async def play(self, reporter, opponent, result="win", times=1, **options):
        """Reports and confirms, and returns the last card."""
        for _ in range(times):
            card = await self.report(reporter, opponent, result, **options)
            if "No, this was a rematch" in labels(card):
                card = (await self.press(reporter, card, "No, this was a rematch")).response
            await self.press(self.mod, card, "Confirm")
            assert "Confirmed" in words(card)
        return card

    async def play_group(self, reporter, standings, **options):
        self.clock.now += 60
        card = (await self.run(reporter, "report-group", standings=standings, **options)).response
        await self.press(self.mod, card, "Confirm")
        assert "Confirmed" in words(card)
        return card

    async def correct(self, command, member=None, reason="A mistake", **options):
        """Previews a correction and applies it."""
        preview = await self.run(member or self.mod, command, reason=reason, **options)
        assert "Apply" in labels(preview), words(preview)
        answer = await self.press(member or self.mod, preview, "Apply")
        assert "Applied" in words(preview), words(answer)
        return preview

    async def set(self, ladder=None, **settings):
        """Changes settings, on a new ladder if the server has none."""
        if not await ladders.names(self.app, self.guild.id):
            await self.run(self.boss, "ladder create", name="main")
        for setting, value in settings.items():
            options = {"ladder": ladder} if ladder else {}
            reply = await self.run(self.boss, "ladder set", setting=setting, value=str(value), **options)
            if "Apply" in labels(reply):
                await self.press(self.boss, reply, "Apply")
            assert " is now " in words(reply) or " is already " in words(reply), words(reply)

    async def standings(self, scope=None, ladder=None):
        """The live board, by name."""
        found = await ladders.find(self.app, self.guild.id, ladder, (self.channel.id,))
        return {row.name: row for row in (await boards.live(self.app, found.id, scope)).rows}

    def posts(self, channel=None):
        """The bot's messages that answer no command."""
        return [
            message for message in (channel or self.channel).history() if not message.interaction_metadata
        ]

    async def assert_consistent(self):
        assert [wrong for _, wrong in await checking.check(self.app) if wrong] == []
