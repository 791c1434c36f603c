"""Telling Discord of the commands, only when they have changed."""

import asyncio
import hashlib
import json
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

import aiohttp
import discord
from discord import app_commands

from db.inspection import side_file

log = logging.getLogger(__name__)

# Past its daily limit Discord asks for a wait of hours, which discord.py would sit out.
_PATIENCE_SECONDS = 30


async def sync(tree: app_commands.CommandTree[Any], database: Path) -> None:
    # Not in the database: restoring an old one does not take Discord's commands back with it.
    record = side_file(database, f"commands-{tree.client.application_id}")
    commands = json.dumps([command.to_dict(tree) for command in tree.get_commands()], sort_keys=True)
    digest = hashlib.sha256(commands.encode()).hexdigest().encode()
    if has_synced := record.exists():
        if record.read_bytes() == digest:
            log.info("The commands are unchanged")
            return
        # A sync that seems to fail may have worked, so the old digest is no longer to be trusted.
        _note(record, b"")
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS if has_synced else None):
            await tree.sync()
    except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
        if not has_synced:
            raise
        log.warning("Could not sync the commands, so the old ones stay until the next start: %s", error)
    else:
        _note(record, digest)
        log.info("Synced %d commands", len(tree.get_commands()))


def _note(record: Path, digest: bytes) -> None:
    # On a full disk, the cost is one more sync.
    with suppress(OSError):
        record.touch(mode=0o600)
        record.write_bytes(digest)
