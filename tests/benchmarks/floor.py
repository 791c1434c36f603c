"""The least that a discord.py bot can cost: it answers /ping. Its argument is a loopback Discord's address."""

import sys

import discord
from discord.http import Route


def main(api_url):
    Route.BASE = api_url
    client = discord.AutoShardedClient(intents=discord.Intents(guilds=True), max_messages=None)
    tree = discord.app_commands.CommandTree(client)

    @tree.command()
    async def ping(interaction: discord.Interaction):
        await interaction.response.send_message("Pong")

    @client.event
    async def on_ready():
        print(f"Connected as {client.user}", flush=True)

    client.run("loopback.only.token", log_handler=None)


if __name__ == "__main__":
    main(sys.argv[1])
