import pytest

from tests.loopback.discord import Loopback
from tests.loopback.process import Bot


@pytest.fixture
async def discord():
    async with Loopback() as discord:
        yield discord


@pytest.fixture
async def bot(discord, tmp_path):
    """Not yet started."""
    bot = Bot(discord, tmp_path, "[log]\nlevel = 'debug'")
    yield bot
    if bot.process:
        await bot.stop(kill=True)
