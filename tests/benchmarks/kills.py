"""Kills the real process at random moments: python -m tests.benchmarks.kills [kills] [seed]"""

import asyncio
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.loopback.club import club_in
from tests.loopback.killing import TRIALS

# Then the ladder starts afresh, since imports make it ever slower to check.
KILLS_A_LADDER = 25


async def main(kills=200, seed=1):
    random, moments = Random(seed), Counter()
    for first in range(0, kills, KILLS_A_LADDER):
        with TemporaryDirectory() as folder:
            async with club_in(Path(folder)) as club:
                await club.fill()
                await club.bot.start()
                for index in range(first, min(first + KILLS_A_LADDER, kills)):
                    trial = TRIALS[index % len(TRIALS)]
                    moment = await trial(club, random)
                    await club.assert_sound()
                    moments[trial.__name__, moment] += 1
                    print(index + 1, trial.__name__, moment, file=sys.stderr)
                assert (await club.bot.command("check"))[0] == 0
    for (name, moment), times in sorted(moments.items()):
        print(f"{name:14} killed {moment:18} {times:3}")
    print(f"{kills} kills: nothing acknowledged was lost, and nothing doubled.")


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
