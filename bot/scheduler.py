"""Calls one function at start-up and then twice a minute. What is due lives in the database."""

from asyncio import CancelledError
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.cron import CronTrigger

_LONGEST_WAIT = timedelta(minutes=1)
# A tick that is still posting must not hold back the next, which has other ladders' posts.
_OVERLAPPING_TICKS = 20


class Scheduler(AsyncIOScheduler):  # type: ignore[misc]
    def __init__(self, tick: Callable[[], Awaitable[None]]) -> None:
        super().__init__(timezone=UTC)
        self._tick = tick

    def begin(self) -> None:
        self.add_job(
            self._run,
            CronTrigger(second="0,30", timezone=UTC),
            id="tick",
            next_run_time=datetime.now(UTC),
            # By default a job that is a second late is dropped.
            misfire_grace_time=None,
            coalesce=True,
            max_instances=_OVERLAPPING_TICKS,
        )
        self.start()

    async def _run(self) -> None:
        # Only a shutdown cancels a tick, and APScheduler would log that as a crash.
        with suppress(CancelledError):
            await self._tick()

    def wakeup(self) -> None:
        # If the clock has gone back, APScheduler would sleep until it shows the old time again.
        # If it has gone forward, APScheduler would stall everything while it lists each tick that it missed.
        job, now = self.get_job("tick"), datetime.now(UTC)
        if job and job.next_run_time and abs(job.next_run_time - now) > _LONGEST_WAIT:
            job.modify(next_run_time=now)
        super().wakeup()
