"""The operator's configuration file. Every key has a default; the token is never in it."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from bot.ladder.refusal import Refusal
from db.backups import DEFAULT_FOLDER, Backups

DEFAULT_FILE = Path("config.toml")


class _Section:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012


@dataclass(frozen=True)
class DiscordSection(_Section):
    api_url: str = field(default="https://discord.com/api/v10", metadata={"pattern": r"^https?://\S+$"})


@dataclass(frozen=True)
class DatabaseSection(_Section):
    path: Path = Path("topseed.db")


@dataclass(frozen=True)
class BackupsSection(_Section):
    folder: Path = DEFAULT_FOLDER
    keep_days: int = field(default=14, metadata={"ge": 2, "le": 3650, "strict": True})


@dataclass(frozen=True)
class LogSection(_Section):
    level: Literal["debug", "info", "warning", "error"] = "info"


@dataclass(frozen=True)
class WebSection(_Section):
    # 0 is off, as TOML has no word for nothing.
    port: int = field(default=0, metadata={"ge": 0, "le": 65535, "strict": True})
    # Never empty, which would mean every interface.
    host: str = field(default="127.0.0.1", metadata={"min_length": 1})
    url: str = field(default="", metadata={"pattern": r"^(https?://[\w.:\[\]-]+(/[\w.~%-]+)*/?)?$"})


@dataclass(frozen=True)
class Config(_Section):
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
    from pydantic import TypeAdapter, ValidationError

    file = file or DEFAULT_FILE
    try:
        config = TypeAdapter(Config).validate_python(tomllib.loads(file.read_text("utf-8-sig")))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        if problem["type"] == "unexpected_keyword_argument":
            hint = "Set the token in DISCORD_TOKEN" if "token" in key.lower() else "See config.example.toml"
            raise Refusal(f"{file}: there is no key {key}. {hint}.") from None
        why = {
            "dataclass_type": "It should be a section, in square brackets",
            "string_pattern_mismatch": "It should be an address that begins with https:// or http://",
        }.get(problem["type"], problem["msg"])
        raise Refusal(f"{file}: {key} is wrong. {why}.") from None
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror}.") from None
    except ValueError as error:
        raise Refusal(f"{file} is not valid TOML in UTF-8: {error}.") from None
    # Relative to the file, so that the bot and the command line agree wherever they are started.
    return replace(config, database=DatabaseSection(file.parent / config.database.path.expanduser()))
