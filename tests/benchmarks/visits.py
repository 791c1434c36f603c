"""What tests/benchmarks/commands.py times. Each visit is made many times over, and given its count."""

import asyncio

from tests.benchmarks.ladders import MATCHES_A_DAY
from tests.loopback.discord import words
from tests.loopback.payloads import User

MOD = 1_000_000
WHY = {"reason": "Benchmark"}


def _pair(index):
    """Two of the fifty players whom both ladders have."""
    return User(index % 20 * 2 + 1), User(index % 20 * 2 + 2)


async def reads(server, index):
    one, other = _pair(index)
    board = await server.slash(one, "leaderboard")
    await server.press(one, board, "Find me")
    everyone = await server.slash(one, "leaderboard", "everyone", division="everyone")
    await server.press(one, everyone, "▶", "of the board")
    await server.slash(one, "leaderboard", "live", live=True)
    await server.slash(one, "leaderboard", "lifetime", scope="lifetime")
    await server.slash(one, "leaderboard", "Silver", division="Silver")
    await server.slash(1, "rank")
    await server.slash(1, "versus", opponent=User(2))
    await server.press(one, await server.slash(one, "history"), "▶", "of the history")
    await server.slash(one, "explain")
    await server.slash(one, "season")
    await server.slash(one, "playing", player=other)
    for command in ("help", "queue status", "puzzle stats"):
        await server.slash(one, command)
    for command in (
        "audit",
        "match pending",
        "ladder settings",
        "ladder events",
        "ladder roles",
        "ladder doctor",
    ):
        await server.slash(MOD, command)


async def results(server, index):
    one, other = _pair(index)
    card = await server.slash(one, "report", opponent=other, result="win", score=f"{index + 1}-0")
    assert "Confirmed" in words(await server.press(MOD, card, "Confirm"))
    await server.slash(one, "leaderboard", "after a result")
    card = await server.slash(one, "report-group", standings=f"<@{one}> @Player 45, <@{other}> @Player 46")
    await server.press(other, card, "Dispute")
    await server.press(one, card, "Cancel")


async def fresh_charts(server, index):
    one, other = _pair(index + 1)
    await server.slash(one, "rank", "fresh chart")
    await server.slash(one, "versus", "fresh chart", opponent=other)
    await server.slash(one, "leaderboard", "a past day, fresh chart", date=f"2026-03-{23 - index % 7}")


async def games(server, index):
    one, other = _pair(index)
    await server.slash(one, "queue join")
    await server.slash(one, "queue leave")
    await server.slash(MOD, "queue panel")
    game = await server.press(other, await server.slash(one, "challenge", player=other), "Accept")
    await server.slash(one, "playing", "a game")
    await server.press(MOD, await server.press(one, game, "won"), "Confirm", "after a game")
    teams = await server.slash(one, "teams", players=", ".join(f"Player {40 + each}" for each in range(10)))
    game = await server.press(MOD, teams, "Start the match")
    await server.slash(MOD, "match substitute", leaving="Player 40", joining=one)
    await server.press(MOD, game, "Call off")


async def puzzles(server, index):
    one, other = _pair(index)
    pool = "prompt,answer,grade\n" + "".join(f"Map {index}.{each},,{each + 1}\n" for each in range(5))
    await server.slash(MOD, "puzzle import", file=server.discord.attachment("pool.csv", pool.encode()))
    await server.slash(one, "puzzle draw")
    await server.slash(one, "puzzle play", opponent=other)
    await server.slash(MOD, "puzzle remove", prompt=f"Map {index}.0", ladder="main")


async def _applied(server, command, /, **options):
    return await server.press(MOD, await server.slash(MOD, command, **options), "Apply", f"/{command}")


async def corrections(server, index):
    """Of yesterday's matches."""
    (one, other), number = _pair(index), server.matches - MATCHES_A_DAY - index
    await _applied(server, "match void", match=number, **WHY)
    await _applied(server, "match restore", match=number, **WHY)
    await _applied(server, "match edit", match=number, standings=f"<@{one}> 9, <@{other}> 1", **WHY)
    await _applied(server, "match add", standings=f"<@{one}> 8, <@{other}> 1", played="yesterday", **WHY)
    await _applied(server, "player adjust", player=one, points=5.0, **WHY)


async def upkeep(server, index):
    one, _ = _pair(index)
    await server.slash(one, "me notify")
    await server.slash(one, "me away", days=1)
    await server.slash(one, "me export")
    await server.slash(one, "me forget")
    await server.slash(MOD, "ladder set", setting="post_time", value=f"00:0{index + 1}")
    await server.slash(MOD, "player add", name=f"Guest {index}")
    await server.slash(
        MOD, "player link", "no board cached", guest=f"Guest {index}", member=User(9000 + index)
    )
    await server.slash(MOD, "player suspend", player=User(48), days=1 - index % 2, **WHY)
    await server.slash(MOD, "ladder events", "add", name=f"Cup {index}", value=2.0)
    await server.slash(MOD, "season", "name", name=f"Spring {index}")


async def whole_history(server, _):
    """These read or replay every match, and so cannot but grow with the ladder."""
    await server.slash(MOD, "ladder export")
    await server.slash(MOD, "ladder archive")
    await server.slash(MOD, "ladder compare")
    await _applied(server, "player merge", player=User(49), into=User(47), **WHY)
    await _applied(server, "player unmerge", player=User(47), **WHY)
    played = b"date,winner,loser\n2026-03-24,Player 1,Player 2\n"
    await _applied(server, "ladder import", file=server.discord.attachment("games.csv", played))
    await server.slash(MOD, "ladder create", name="Other")


async def beside_an_export(server, _):
    """What everyone else waits while a thread competes for the interpreter."""
    export = asyncio.create_task(server.discord.slash(server.guild, MOD, "ladder export"))
    while not export.done():
        await server.slash(1, "history", "meanwhile")
        await server.slash(1, "me forget", "meanwhile, with no query")


async def pages(server, index):
    if not index:
        await server.slash(MOD, "ladder set", setting="public", value="on")
        await asyncio.sleep(1)
    for label, path in {
        "the board": "",
        "board.json": "/board.json",
        "board.png": "/board.png",
        "a new search": f"?q=player+{index}",
        "a new player": f"/players/{index + 1}",
        "a new player's JSON": f"/players/{index + 1}.json",
        "a new player's chart": f"/players/{index + 1}.png",
    }.items():
        await server.get(label, path)


async def verbs(server, _):
    guild, file = ("--guild", server.guild), server.bot.folder / "matches.csv"
    await server.verb("--help")
    await server.verb("standings", *guild)
    file.write_text(await server.verb("export", *guild))
    await server.verb("rate", file)
    await server.verb("compare", file)
    await server.verb("check")
    await server.verb("backup")
    await server.verb("import", "--guild", server.guild + 1, "--yes", file)


# With the number of rounds.
IN_DISCORD = [
    (reads, 41),
    (results, 41),
    (fresh_charts, 7),
    (games, 11),
    (puzzles, 7),
    (corrections, 11),
    (upkeep, 7),
    (beside_an_export, 1),
    (whole_history, 1),
]
OUTSIDE = [(pages, 15), (verbs, 1)]
