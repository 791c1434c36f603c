"""The operator's configuration file. Every key has a default; the token is never in it."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from bot.ladder.refusal import Refusal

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
class LogSection(_Section):
    level: Literal["debug", "info", "warning", "error"] = "info"


@dataclass(frozen=True)
class Config(_Section):
    discord: DiscordSection = DiscordSection()
    database: DatabaseSection = DatabaseSection()
    log: LogSection = LogSection()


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
        why = (
            "It should be a section, in square brackets"
            if problem["type"] == "dataclass_type"
            else problem["msg"]
        )
        raise Refusal(f"{file}: {key} is wrong. {why}.") from None
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror}.") from None
    except ValueError as error:
        raise Refusal(f"{file} is not valid TOML in UTF-8: {error}.") from None
    # Relative to the file, so that the bot and the command line agree wherever they are started.
    return replace(config, database=DatabaseSection(file.parent / config.database.path.expanduser()))
