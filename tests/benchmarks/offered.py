"""All that the bot offers, so that a benchmark can tell what it has left out."""

import re
from pathlib import Path

from discord.app_commands import Group

from cogs import menu
from cogs.kit import buttons

# Generated from the command line itself, and held to it by a test.
_REFERENCE = Path(__file__).parents[2] / "docs" / "reference.md"


def _commands():
    return [each for top in menu.COMMANDS for each in (top.commands if isinstance(top, Group) else [top])]


def autocompletes():
    """Each command's name, with the option's."""
    return [
        (command.qualified_name, option.display_name)
        for command in _commands()
        for option in command.parameters
        if option.autocomplete
    ]


def everything():
    """In the words of `Timed.reached`."""
    return {
        *(f"/{command.qualified_name}" for command in _commands()),
        *(f"/{command} {option}:" for command, option in autocompletes()),
        *(f"ts:{action}" for action in buttons._HANDLERS),
        *re.findall(r"^\| `(topseed [\w-]+)", _REFERENCE.read_text("utf-8"), re.MULTILINE),
    }
