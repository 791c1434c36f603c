"""Generated ladders of any size, for the benchmarks."""

from random import Random

from bot.files.results import Person, Result, Results
from bot.ladder.matches import Match, Side
from bot.services.transfer import importing

MATCHES_A_DAY = 100


def history(matches, players, until, seed=1):
    """Duels with scores, at the same pace whatever their number. A player's Discord id is their index plus 1."""
    random, gap = Random(seed), 86_400 / MATCHES_A_DAY
    skills = [random.gauss(0, 1) for _ in range(players)]
    results = []
    for index in range(matches):
        pair = sorted(random.sample(range(players), 2), key=lambda player: -random.gauss(skills[player], 1.2))
        sides = Side((pair[0],), 1, 3.0), Side((pair[1],), 2, float(random.randrange(3)))
        results.append(Result(str(index), ("1", "2"), Match(int(until - (matches - index) * gap), sides)))
    return Results([Person(f"Player {player}", player + 1) for player in range(players)], results)


async def fill(app, guild_id, matches, players, seed=1):
    plan = await importing.plan(
        app, await importing.target(app, guild_id, None), history(matches, players, app.now(), seed)
    )
    return await importing.carry_out(app, plan, "benchmark")
