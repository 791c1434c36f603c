"""Writes docs/reference.md from the commands and settings themselves."""

from pathlib import Path

from discord import app_commands

from bot.cli.main import cli
from bot.ladder.settings import FIELDS
from bot.services.managing.setting_values import accepted, shown
from cogs.menu import COMMANDS

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"


def slash_commands():
    for each in COMMANDS:
        yield from each.commands if isinstance(each, app_commands.Group) else [each]


def _option(option):
    name = f"`{option.display_name}`" if option.required else f"[`{option.display_name}`]"
    choices = f" ({', '.join(str(choice.name) for choice in option.choices)})" if option.choices else ""
    return f"{name} {option.description}{choices}"


def _usage(name, verb):
    words = [f"topseed {name}"]
    for option in verb.params:
        word = option.opts[0] if option.opts[0].startswith("-") else option.name.upper()
        words.append(word if option.required else f"[{word}]")
    return " ".join(words)


def page():
    lines = ["# Reference", "", "## Slash commands", ""]
    lines += [
        "Options in brackets can be left out. `ladder` picks another ladder than the channel's, and is not listed.",
        "",
    ]
    lines += ["| Command | Does | Options |", "|---|---|---|"]
    for command in slash_commands():
        options = "<br>".join(_option(option) for option in command.parameters if option.name != "ladder")
        lines.append(f"| `/{command.qualified_name}` | {command.description} | {options} |")
    lines += [
        "",
        "## Settings",
        "",
        "Changing one that is marked ↻ replays the ladder's history, after a preview.",
        "",
    ]
    lines += ["| Setting | Means | Takes | Default |", "|---|---|---|---|"]
    for name, setting in FIELDS.items():
        replays = " ↻" if setting.metadata["replays"] else ""
        lines.append(
            f"| `{name}`{replays} | {setting.metadata['about']} | {accepted(name)} | {shown(setting.default)} |"
        )
    lines += [
        "",
        "## Command line",
        "",
        "`topseed VERB --help` explains each option.",
        "",
        "| Usage | Does |",
        "|---|---|",
    ]
    lines += [f"| `{_usage(name, verb)}` | {verb.help} |" for name, verb in cli.commands.items()]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
