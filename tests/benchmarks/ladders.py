"""Generated ladders of any size, for the benchmarks."""

from random import Random

from bot.files.results import Person, Result, Results
from bot.ladder.matches import Match, Side
from bot.services.season import season_endings
from bot.services.transfer import importing
from db import seasons
from db.ladders import touch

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


# An import of one match is left, for the commands that list them.
_PLAYED = """
UPDATE imports SET matches = 1;
INSERT INTO players (ladder_id, discord_id, name, name_key) SELECT id, 1000000, 'Moderator', 'moderator' FROM ladders;
UPDATE matches SET import_id = NULL, origin = NULL, reported_at = played_at, decider_id = (SELECT max(id) FROM players),
    reporter_id = player_id FROM seats s WHERE (s.ladder_id, s.number, seat) = (matches.ladder_id, matches.number, 0)
    AND s.number > 1;
INSERT INTO responses SELECT ladder_id, number, player_id, 1, NULL FROM seats WHERE number > 1 AND seat = 1;
INSERT INTO cards SELECT ladder_id, number, number, 1 FROM matches WHERE number > 1;
INSERT INTO audit (ladder_id, at, actor_id, action, number, detail, unsent)
    SELECT ladder_id, played_at, decider_id, 'confirm', number, '{}', 0 FROM matches WHERE number > 1
"""


async def fill_as_if_played(app, guild_id, matches, players):
    """With what an import lacks: each match's card, agreement and confirmation, and announced seasons."""
    ladder = await fill(app, guild_id, matches, players)
    async with app.db.write() as tx:
        for statement in _PLAYED.split(";"):
            await tx.run(statement)
        await seasons.settle(tx, ladder.id, ladder.calendar.day(app.now()) - matches // MATCHES_A_DAY - 1)
        await touch(tx, ladder.id)
    await season_endings.settle(app, ladder.id)
