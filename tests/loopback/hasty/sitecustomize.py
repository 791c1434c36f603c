"""Loaded into `topseed run` by HastyBot. The file `clock` says by how many seconds the wall clock is ahead."""

import sys
import time
from pathlib import Path


def hasten():
    import discord
    import time_machine

    from bot.client import Topseed
    from bot.scheduler import Scheduler

    epoch, ahead = time.time() - time.monotonic(), None
    clock = time_machine.travel(time.time()).start()
    create, start_timer, tick = discord.Client.__init__, Scheduler._start_timer, Topseed.tick

    def follow_clock():
        nonlocal ahead
        if (wanted := Path("clock").read_text()) != ahead:
            clock.move_to(epoch + time.monotonic() + float(ahead := wanted))
            sys.stderr.write(f"Clock {ahead}\n")

    def look_often(scheduler, _):
        follow_clock()
        start_timer(scheduler, 0.02)

    async def tell_of_tick(client):
        began = ahead
        await tick(client)
        sys.stderr.write(f"Ticked {began}\n")

    async def identify_at_once(*_, **__):
        pass

    follow_clock()
    discord.Client.__init__ = lambda self, **options: create(self, **options | {"guild_ready_timeout": 0.1})
    Scheduler._start_timer, Topseed.tick = look_often, tell_of_tick
    Topseed.before_identify_hook = identify_at_once


# Not in its workers, nor in other verbs.
if sys.orig_argv[-1] == "run":
    hasten()
