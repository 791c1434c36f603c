"""The scheduled job that makes each day's backup and deletes the old ones."""

import asyncio
import logging
import threading
import time

from db import erasure_list
from db.backups import DAY, Backups
from db.inspection import UnusableDatabase

log = logging.getLogger(__name__)

# Between looks at the folder, so that a failing backup neither floods the log nor wears the disk.
_PAUSE_SECONDS = 3600


class DailyBackups:
    def __init__(self, backups: Backups, keep_days: int) -> None:
        self._backups, self._keep_days = backups, keep_days
        self._looked_at: int | None = None
        self._is_busy = False

    async def __call__(self, _: object, now: int) -> None:
        if self._is_busy or (self._looked_at is not None and abs(now - self._looked_at) < _PAUSE_SECONDS):
            return
        self._looked_at, self._is_busy, stop = now, True, threading.Event()
        try:
            await asyncio.to_thread(self._keep_up, now, stop)
        finally:
            # A thread cannot be cancelled, and the exit would wait for it.
            stop.set()
            self._is_busy = False

    def _keep_up(self, now: int, stop: threading.Event) -> None:
        # First as well, to make room.
        self._prune(now)
        if any(each.kind == "daily" and each.at // DAY == now // DAY for each in self._backups.listed()):
            return
        began = time.monotonic()
        try:
            file = self._backups.make("daily", now, stop.is_set)
        except UnusableDatabase as error:
            if not stop.is_set():
                log.error("No backup was made; the next try is in an hour. %s", error)
            return
        log.info(
            "Backed up to %s: %.1f MB in %.1f s", file, file.stat().st_size / 1e6, time.monotonic() - began
        )
        self._prune(now)

    def _prune(self, now: int) -> None:
        try:
            for file in self._backups.prune(now, self._keep_days):
                log.info("Deleted the old backup %s", file)
            erasure_list.prune(self._backups, now, self._keep_days)
        except OSError as error:
            log.error("Cannot delete an old backup: %s", error)
