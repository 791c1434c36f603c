"""What tests/benchmarks/commands.py times. Each visit is made many times over, and given its count.

A visit makes what it needs and leaves nothing waiting, so that any of them can run alone or in any order.
"""

import asyncio
from itertools import count

from tests.benchmarks import offered
from tests.benchmarks.ladders import MATCHES_A_DAY
from tests.benchmarks.timed import has_button
from tests.loopback.payloads import User
from tests.loopback.process import until

MOD = 1_000_000
WHY = {"reason": "Benchmark"}

_newcomers = map(User, count(10_000))


def _pair(index):
    """Two of the first forty players, whom both ladders have."""
    return User(index % 20 * 2 + 1), User(index % 20 * 2 + 2)


async def _set(server, setting, value):
    await server.slash(MOD, "ladder set", setting=setting, value=value, says=f"`{setting}` on main is")


async def _applied(server, command, /, *, says="Applied", **options):
    preview = await server.slash(MOD, command, **options)
    return await server.press(MOD, preview, "Apply", f"/{command}", says=says)


async def _reported(server, note=""):
    """Against a newcomer, so that it is never taken for another visit's game."""
    other = next(_newcomers)
    return other, await server.slash(1, "report", note, opponent=other, result="win", score="2-1")


async def settle_in(server):
    """Commands go on meaning this ladder once a visit has made another."""
    await _set(server, "channel", "ladder")


async def reads(server, index):
    one, _ = _pair(index)
    await server.slash(one, "leaderboard")
    everyone = await server.slash(one, "leaderboard", "everyone", division="everyone")
    await server.press(one, everyone, "▶", "of the board")
    await server.slash(one, "leaderboard", "live", live=True)
    # The only board that each of them is sure to be on.
    lifetime = await server.slash(one, "leaderboard", "lifetime", scope="lifetime", division="everyone")
    await server.press(one, lifetime, "Find me")
    await server.slash(one, "leaderboard", "Silver", division="Silver")
    await server.slash(1, "rank")
    await server.slash(1, "versus", opponent=User(2))
    await server.press(one, await server.slash(one, "history"), "▶", "of the history")
    await server.slash(one, "explain")
    await server.press(one, await server.slash(one, "help"), "Rules", "of the help")
    await server.press(MOD, await server.slash(MOD, "ladder settings"), "Decay", "of the settings")
    for command in ("season", "queue status"):
        await server.slash(one, command)
    for command in ("audit", "match pending", "ladder events", "ladder roles", "ladder doctor"):
        await server.slash(MOD, command)


async def autocompletes(server, index):
    if not index:
        await server.slash(MOD, "ladder events", "add", name="Players' cup", value=16.0)
    typed = {"ladder": "ma", "timezone": "ber", "setting": "dec", "value": "ber", "season": "", "undo": ""}
    for command, option in offered.autocompletes():
        label = "any command's ladder:" if option == "ladder" else f"/{command} {option}:"
        earlier = {"setting": "timezone"} if option == "value" else {}
        await server.suggest(MOD, command, option, label, **earlier, **{option: typed.get(option, "player")})


async def results(server, index):
    one, other = _pair(index)
    card = await server.slash(one, "report", opponent=other, result="win", score=f"{index + 1}-0")
    await server.press(MOD, card, "Confirm", says="Confirmed")
    await server.slash(one, "leaderboard", "after a result")
    card = await server.slash(one, "report-group", standings=f"<@{one}> @Player 45, <@{other}> @Player 46")
    await server.fill_in(other, card, "Dispute", "It was a draw", says="It was a draw")
    await server.press(one, card, "Cancel")


async def rulings(server, _):
    other, card = await _reported(server, "against a newcomer")
    await server.fill_in(other, card, "Dispute", "I won")
    copy = await server.press(MOD, await server.slash(MOD, "match pending", "with some"), "#", "a report")
    await server.press(MOD, await server.press(MOD, copy, "Reverse"), "Discard", says="Discarded")
    ruling = await server.fill_in(MOD, copy, "Fix the score", "3-1")
    await server.press(MOD, ruling, "Apply", "a ruling", says="Applied")
    # One more than a page.
    for _ in range(10):
        other, _ = await _reported(server, "against a newcomer")
    again = await server.slash(
        other, "report", "already reported", opponent=User(1), result="loss", score="1-2"
    )
    await server.press(other, again, "rematch")
    waiting = await server.press(MOD, await server.slash(MOD, "match pending", "with some"), "Next page")
    await server.press(MOD, waiting, "Confirm", "one report", says="Confirmed 1 match")
    await server.press(MOD, waiting, "Confirm", "a page of reports", says="Confirmed 10 matches")
    await server.press(MOD, await server.slash(MOD, "audit"), "▶", "of the audit")
    await server.slash(MOD, "audit", "of a player", player=User(44))
    await server.slash(MOD, "audit", "of the moderator", player=User(MOD))


async def fresh_charts(server, index):
    one, other = _pair(index + 1)
    await server.slash(one, "rank", "fresh chart")
    await server.slash(one, "versus", "fresh chart", opponent=other)
    await server.slash(one, "leaderboard", "a past day, fresh chart", date=f"2026-03-{23 - index % 7}")


async def challenges(server, index):
    one, other = _pair(index)
    await server.press(other, await server.slash(one, "challenge", player=other), "Decline", says="declined")
    await server.press(other, await server.slash(other, "challenge", player=one), "Withdraw", says="withdrew")
    first = await server.press(other, await server.slash(one, "challenge", player=other), "Accept")
    await server.slash(one, "playing")
    game = await server.press(one, await _once(first, "Show"), "Show")
    card = await server.press(one, game, "won")
    await server.press(MOD, card, "Confirm", "after a game", says="Confirmed")


async def _once(message, label):
    """The bot edits some messages only after it has answered."""
    await until(lambda: has_button(message, label))
    return message


async def teams(server, index):
    names = ", ".join(f"Player {40 + each}" for each in range(10))
    offer = await server.press(MOD, await server.slash(MOD, "teams", players=names), "Next best")
    game = await server.press(MOD, offer, "Start the match")
    await server.slash(MOD, "match substitute", leaving="Player 40", joining=_pair(index)[0])
    await server.press(MOD, game, "Call off", says="Called off")
    game = await server.press(MOD, await server.slash(MOD, "teams", players=names), "Start the match")
    card = await server.fill_in(MOD, game, "Score", f"{index + 13}-7")
    await server.press(MOD, card, "Confirm", "of ten players", says="Confirmed")
    await server.press(1, await server.slash(41, "explain", "ten players"), "▶", "of an explanation")


async def queue(server, _):
    """With newcomers, who are evenly matched and so need not wait for the search to widen."""
    await _set(server, "format", "ffa 3")
    one, other, third = (next(_newcomers) for _ in range(3))
    panel = await server.slash(MOD, "queue panel")
    await server.slash(one, "queue join")
    await server.slash(one, "queue leave", says="You have left")
    await server.press(one, panel, "Join", says="in the queue")
    await server.press(one, panel, "Status")
    await server.press(one, panel, "Leave", says="You have left")
    for member in (one, other):
        await server.slash(member, "queue join")

    async def found():
        joining = server.slash(third, "queue join", "making a game", says="A game is found")
        return await server.posted("Ready", joining)

    await server.press(third, await found(), "Decline", "a Ready check", says="Called off")
    check = await found()
    for member in (one, other):
        await server.press(member, check, "Ready")
    game = await server.press(third, check, "Ready", "starting the game", says="In progress")
    card = await server.fill_in(one, game, "Enter the order", None)
    await server.press(MOD, card, "Confirm", "of three players", says="Confirmed")
    await _set(server, "format", "1v1")


async def puzzles(server, index):
    one, other = _pair(index)
    pool = "prompt,answer,grade\n" + "".join(f"Map {index}.{each},,{each + 1}\n" for each in range(5))
    file = server.discord.attachment("pool.csv", pool.encode())
    await server.slash(MOD, "puzzle import", file=file, says="Added 5")
    await server.slash(one, "puzzle draw")
    await server.slash(MOD, "puzzle remove", prompt=f"Map {index}.0", ladder="main", says="Removed 1")
    invitation = await server.slash(one, "puzzle play", opponent=other)
    await server.press(other, invitation, "Decline", "a puzzle game", says="declined")
    game = await server.slash(one, "puzzle play", opponent=other)
    await server.press(other, game, "Accept", "a puzzle game")
    while has_button(game, "Answer"):
        await server.fill_in(one, game, "Answer", "a wrong guess")
        await server.press(other, game, "Pass")
    await server.slash(one, "puzzle stats")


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
    await server.slash(one, "me notify", says="I'll message you")
    await server.slash(one, "me away", days=1, says="paused")
    await server.slash(one, "me export")
    await _set(server, "post_time", f"00:0{index + 1}")
    await server.slash(MOD, "player add", name=f"Guest {index}", says="Added Guest")
    await _applied(server, "player link", guest=f"Guest {index}", member=next(_newcomers))
    for days, says in ((1, "is suspended until"), (0, "not suspended any more")):
        await server.slash(MOD, "player suspend", player=User(48), days=days, says=says, **WHY)
    await server.slash(MOD, "ladder events", "add", name=f"Cup {index}", value=16.0)
    await _applied(server, "season", name=f"Spring {index}", says=f"Spring {index}")


async def erasures(server, _):
    for label in ("Erase me here", "Erase me on every server"):
        leaver, card = await _reported(server, "against a newcomer")
        await server.press(MOD, card, "Confirm", says="Confirmed")
        await server.press(leaver, await server.slash(leaver, "me forget"), label, says="erased from 1")


async def past_seasons(server, index):
    # The small ladder began this season.
    if not index and server.matches < 90 * MATCHES_A_DAY:
        await _applied(server, "match add", standings="<@1> 8, <@2> 1", played="2025-12-01", **WHY)
        del server.seconds["/match add"], server.seconds["[Apply] /match add"]
    report = await server.press(1, await server.slash(1, "season"), "2025", "a season's report")
    await server.press(1, report, "All seasons")


async def imports(server, index):
    """Of one game, this month."""
    played = f"date,winner,loser\n03/10/2026,Player {index},Player {index + 20}\n".encode()
    file = server.discord.attachment("games.csv", played)
    asked = await server.slash(MOD, "ladder import", file=file)
    await server.press(MOD, asked, "Discard", "a file", says="Discarded")
    preview = await server.press(MOD, await server.slash(MOD, "ladder import", file=file), "Month first")
    added = await server.press(MOD, preview, "Apply", "/ladder import", says="Added")
    await server.press(MOD, await server.press(MOD, added, "Undo…"), "Undo", says="is undone")


async def whole_history(server, _):
    """These read or replay every match, and so cannot but grow with the ladder."""
    await server.slash(MOD, "ladder export")
    closed = await server.press(MOD, await server.slash(MOD, "ladder archive"), "Close", says="is closed")
    await server.press(MOD, closed, "Reopen", says="open again")
    await server.slash(MOD, "ladder compare")
    await _applied(server, "player merge", player=User(49), into=User(47), **WHY)
    await _applied(server, "player unmerge", player=User(47), **WHY)
    await _applied(server, "ladder set", setting="decay_grace_days", value="3", says="is now")
    await server.slash(MOD, "ladder create", name="Other")


async def beside_an_export(server, _):
    """What everyone else waits while a thread competes for the interpreter."""
    export = asyncio.create_task(server.slash(MOD, "ladder export"))
    while not export.done():
        await server.slash(1, "history", "meanwhile")
        await server.slash(1, "me forget", "meanwhile, with no query")
    await export


async def pages(server, index):
    if not index:
        await _set(server, "public", "on")
        await asyncio.sleep(1)
    for label, path in {
        "the board": "",
        "board.json": "/board.json",
        "board.png": "/board.png",
        "the lifetime board": "?scope=lifetime",
        "a new search": f"?q=player+{index}",
        "a new player": f"/players/{index + 1}",
        "a new player's JSON": f"/players/{index + 1}.json",
        "a new player's chart": f"/players/{index + 1}.png",
    }.items():
        await server.get(label, f"/{server.guild}/main{path}")
    for path in ("/healthz", "/style.css", "/icon.svg"):
        await server.get(path, path)
    await server.get("a missing page", f"/{server.guild}/none", 404)


async def verbs(server, _):
    guild, file = ("--guild", server.guild), server.bot.folder / "matches.csv"
    await server.verb("--help")
    await server.verb("standings", *guild)
    file.write_text(await server.verb("export", *guild))
    await server.verb("rate", file)
    await server.verb("compare", file)
    await server.verb("check")
    backup = await server.verb("backup")
    await server.verb("import", "--guild", server.guild + 1, "--yes", file)
    with server.timing("SIGTERM"):
        assert await server.bot.stop() == 0
    await server.verb("restore", backup.strip())
    with server.timing("topseed run", "until it is connected"):
        await server.bot.start()


async def demo(server, _):
    """On its generated season, whatever the ladder's size."""
    with server.timing("topseed demo", "until it has an address"):
        process = await server.bot.spawn("demo", "--no-browser")
        while b"http://" not in (line := await process.stdout.readline()):
            assert line, "The demo ended without an address"
    process.terminate()
    await process.communicate()


# With the number of rounds.
IN_DISCORD = [
    (reads, 41),
    (autocompletes, 7),
    (results, 41),
    (rulings, 5),
    (fresh_charts, 7),
    (challenges, 11),
    (teams, 7),
    (queue, 7),
    (puzzles, 7),
    (corrections, 11),
    (upkeep, 7),
    (erasures, 5),
    (past_seasons, 5),
    (imports, 3),
    (beside_an_export, 1),
    (whole_history, 1),
]
OUTSIDE = [(pages, 15), (verbs, 1), (demo, 1)]
