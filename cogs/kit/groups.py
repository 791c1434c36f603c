"""The commands that have subcommands. Permissions are checked in code, since roles differ by ladder."""

from discord import app_commands

ladder = app_commands.Group(name="ladder", description="Create and set up ladders")
match = app_commands.Group(name="match", description="For moderators: confirm and correct matches")
