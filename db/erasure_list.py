"""Recent erasures as one-way codes, a file each. They lie beside the backups, to outlast the database."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from db.backups import DAY, Backups, written_whole

# An erasure is listed before it is made, so a backup from just afterwards may not have it yet.
_MARGIN_SECONDS = 600


def add(backups: Backups, erasure_id: str, now: int, codes: Iterable[str]) -> None:
    for folder in (backups.folder, _folder(backups)):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with written_whole(_folder(backups) / f"{now}-{erasure_id}") as partial:
        partial.write_text("\n".join(sorted(codes)), "ascii")


def read(backups: Backups) -> dict[str, list[str]]:
    """The codes, by their erasure's id."""
    return {erasure_id: file.read_text("ascii", "replace").split() for _, erasure_id, file in _files(backups)}


def prune(backups: Backups, now: float, keep_days: int) -> None:
    """Each stays as long as a backup does, and beyond that while there is a backup from before it."""
    oldest = min((backup.at for backup in backups.listed()), default=now)
    for at, _, file in _files(backups):
        if at < min(now - keep_days * DAY, oldest - _MARGIN_SECONDS):
            file.unlink(missing_ok=True)


def _folder(backups: Backups) -> Path:
    return backups.folder / f"{backups.database.stem}-erasures"


def _files(backups: Backups) -> Iterator[tuple[int, str, Path]]:
    # Not `glob`, to which a folder that cannot be read is empty.
    for file in _folder(backups).iterdir() if _folder(backups).exists() else ():
        # One that a crash left half written counts too.
        if found := re.match(r"(\d+)-([\da-f]+)", file.name):
            yield int(found[1]), found[2], file
