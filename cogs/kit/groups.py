"""The commands that have subcommands. Permissions are checked in code, since roles differ by ladder."""

from discord import app_commands

ladder = app_commands.Group(name="ladder", description="Create and set up ladders")
match = app_commands.Group(name="match", description="For moderators: confirm and correct matches")
player = app_commands.Group(
    name="player", description="For moderators: guests, merges, adjustments and suspensions"
)
me = app_commands.Group(name="me", description="Your leave, your warnings and your data")
