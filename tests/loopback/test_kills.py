from random import Random

from tests.loopback.club import club_in
from tests.loopback.killing import TRIALS


async def test_a_kill_at_any_moment_loses_nothing_acknowledged_and_doubles_nothing(tmp_path):
    async with club_in(tmp_path) as club:
        await club.fill()
        await club.bot.start()
        for seed, trial in enumerate(TRIALS):
            await trial(club, Random(seed))
        await club.assert_sound()
        assert "Traceback" not in club.bot.log
