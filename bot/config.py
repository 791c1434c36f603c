"""The operator's configuration file. Every key has a default; the token is never in it."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import fields, replace

from bot.files.faults import cause_and_path
from bot.ladder.refusal import Refusal
from db.backups import DEFAULT_FOLDER, Backups

DEFAULT_FILE = Path("config.toml")

# A description ends the sentence "It should be …".
_ADDRESS = "an address that begins with https:// or http://"
_Path = Annotated[Path, Meta(description="a path, in quotes")]
# `\w` alone lacks the accents and vowel signs of scripts such as Thai and Devanagari.
_LETTER = r"\w\u0300-\u1dff"
_SITE = rf"^(https?://[{_LETTER}.:\[\]-]+(/[{_LETTER}.~%-]+)*/?)?\Z"


class _Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class DiscordSection(_Section, frozen=True):
    api_url: Annotated[str, Meta(pattern=r"^https?://\S+\Z", description=_ADDRESS)] = (
        "https://discord.com/api/v10"
    )


class DatabaseSection(_Section, frozen=True):
    path: _Path = Path("topseed.db")


class BackupsSection(_Section, frozen=True):
    folder: _Path = DEFAULT_FOLDER
    keep_days: Annotated[int, Meta(ge=2, le=3650, description="a whole number from 2 to 3650")] = 14


class LogSection(_Section, frozen=True):
    level: Annotated[
        Literal["debug", "info", "warning", "error"],
        Meta(description='"debug", "info", "warning" or "error"'),
    ] = "info"


class WebSection(_Section, frozen=True):
    # 0 is off, as TOML has no word for nothing.
    port: Annotated[int, Meta(ge=0, le=65535, description="a whole number from 0 to 65535")] = 0
    # Never empty, which would mean every interface.
    host: Annotated[str, Meta(min_length=1, description="a host's name or address, in quotes")] = "127.0.0.1"
    url: Annotated[str, Meta(pattern=_SITE, description=_ADDRESS)] = ""


class Config(_Section, frozen=True):
    discord: DiscordSection = DiscordSection()
    database: DatabaseSection = DatabaseSection()
    backups: BackupsSection = BackupsSection()
    log: LogSection = LogSection()
    web: WebSection = WebSection()

    @property
    def copies(self) -> Backups:
        return Backups(self.database.path, self.database.path.parent / self.backups.folder.expanduser())


def load_config(file: Path | None) -> Config:
    """The given file, else config.toml if it is there, else the defaults."""
    if file is None and not DEFAULT_FILE.exists():
        return Config()
    file = file or DEFAULT_FILE
    try:
        stated = tomllib.loads(file.read_text("utf-8-sig"))
        config = msgspec.convert(stated, Config, dec_hook=lambda _, text: Path(text))
    except msgspec.ValidationError as error:
        raise Refusal(f"{file}: {_fault(error)}.") from None
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror}.") from None
    except ValueError as error:
        raise Refusal(f"{file} is not valid TOML in UTF-8: {error}.") from None
    # Relative to the file, so that the bot and the command line agree wherever they are started.
    return replace(config, database=DatabaseSection(file.parent / config.database.path.expanduser()))


def _fault(error: msgspec.ValidationError) -> str:
    """Never with the value, which could be the token."""
    cause, path = cause_and_path(error)
    if unknown := re.fullmatch("Object contains unknown field `(.*)`", cause, re.DOTALL):
        key = ".".join([*path, unknown[1]])
        hint = "Set the token in DISCORD_TOKEN" if "token" in key.lower() else "See config.example.toml"
        return f"there is no key {key}. {hint}"
    kind: Any = Config
    for name in path:
        kind = next(field.type for field in fields(kind) if field.name == name)
    wanted = kind.__metadata__[0].description if path[1:] else "a section, in square brackets"
    return f"{'.'.join(path)} is wrong. It should be {wanted}"
