from tests.loopback.discord import words
from tests.loopback.payloads import User
from tests.loopback.process import TOKEN

MOD = 1_000_000


async def test_the_real_process_rates_a_game_draws_its_chart_and_stops_cleanly(discord, bot):
    await bot.start()
    (guild,) = discord.guilds
    card = (await discord.slash(guild, 1, "report", opponent=User(2), result="win")).message
    await discord.press(guild, MOD, card, "Confirm")
    rank = (await discord.slash(guild, 1, "rank")).message
    assert "Confirmed" in words(card)
    assert "#1 of 2" in words(rank)
    assert [each["filename"] for each in rank["attachments"]] == ["chart.png"]

    assert await bot.stop() == 0
    assert "scope=bot+applications.commands" in bot.log
    assert TOKEN not in bot.log
    assert "Traceback" not in bot.log
    assert (await bot.command("check"))[0] == 0
