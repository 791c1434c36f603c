"""A month in a league of 300, whose games of two to four take days."""

import csv
import io
import json
import random
from collections import Counter
from datetime import date, timedelta

from tests.server import words

FIRST = (
    "Ada Ben Cleo Dev Edith Finn Greta Hugo Ines Jonas Kira Leon Mara Nils Olga Piet Quinn Rosa Sven Tilda"
)
LAST = "Abara Brandt Costa Dahl Engel Fontaine Garcia Holm Ito Jansen Kowalski Lindqvist Moreau Novak Okafor"
REGULARS = ["Alice", "Bob", "Carol", "Dave"]
NAMES = [*REGULARS, *(f"{first} {last}" for last in LAST.split() for first in FIRST.split())][:300]


def history():
    """Each game's day and scores, from November to February. Alice and Bob win enough to be Masters."""
    dice, games = random.Random(1), []
    for number in range(600):
        table = {NAMES[number % 300], *dice.sample(NAMES[4:], dice.randint(1, 3))} | {NAMES[number % 7 + 4]}
        scores = {name: dice.randint(60, 90) + 15 * (name in NAMES[:20]) for name in sorted(table)[:4]}
        games.append((date(2025, 11, 1) + timedelta(number // 5), scores))
    for day in range(17, 29):
        games += [(date(2026, 2, day), {name: 99, dice.choice(NAMES[4:]): 80}) for name in ("Alice", "Bob")]
    return games


def spreadsheet(games):
    sheet = io.StringIO()
    rows = csv.writer(sheet)
    rows.writerow(
        ["Date", *(f"{title} {seat}" for seat in "1234" for title in ("Player", "Points")), "Notes"]
    )
    for day, scores in games:
        cells = [cell for seat in scores.items() for cell in seat]
        rows.writerow([f"{day:%d/%m/%Y}", *cells, *[""] * (8 - len(cells)), "online"])
    return sheet.getvalue().encode()


async def open_league(server, games):
    """The organiser's whole set-up: one command for the ladder, and one for its past."""
    await server.run(server.boss, "ladder create", name="league", preset="slow", timezone="Berlin")
    await server.set(auto_confirm_hours=72)
    members = server.alice, server.bob, server.carol, server.dave
    known = ", ".join(f"{name}={member.mention}" for name, member in zip(REGULARS, members, strict=True))
    preview = await server.run(
        server.boss, "ladder import", file=("league.csv", spreadsheet(games)), players=known
    )
    assert "624 matches from 1 Nov 2025 to 28 Feb 2026" in words(preview)
    await server.press(server.boss, preview, "Apply")
    played = Counter(name for _, scores in games for name in scores)
    assert {name: row.form.games for name, row in (await server.standings("lifetime")).items()} == played
    assert len(played) == 300


async def test_a_month_in_a_board_game_league(server):
    alice, bob, carol, dave, boss = server.alice, server.bob, server.carol, server.dave, server.boss
    server.clock.set("2026-03-01T10:00Z")
    await open_league(server, history())
    await server.run(boss, "ladder roles", reward="champion", action="create")
    start = await server.standings()
    assert start["Alice"].division == start["Bob"].division == "Master"

    # 1 March. Alice leaves for three weeks. Bob just stops playing.
    assert "Sat 21 Mar 2026" in words(await server.run(alice, "me away", days=21))
    await server.days_pass()
    assert "at the end of Sun 1 Mar 2026" in words(server.posts()[-1])
    assert "Page 1 of 30" in words(await server.press(carol, server.posts()[-1], "Everyone"))

    # 2 March. A table of four with a tie, which counts once the other three agree.
    erin, finn = server.member("Erin"), server.member("Finn")
    table = f"{carol.mention} 88, {dave.mention} 88, {erin.mention} 71, {finn.mention} 64"
    card = await server.run(carol, "report-group", standings=table)
    for player in (dave, erin, finn):
        assert "Waiting for each other side" in words(card)
        await server.press(player, card, "Confirm")
    assert "Shared first place" in words(card)
    board = await server.standings()
    assert board["Carol"].points == board["Dave"].points > board["Erin"].points
    assert "Did you mean Ada Abara" in await server.refused(
        carol, "report-group", standings=f"{carol.mention} 80, Ada 70"
    )

    # A duel takes four days. The loser never answers, and three days later it counts.
    challenge = await server.run(erin, "challenge", player=finn)
    await server.press(finn, challenge, "Accept")
    await server.days_pass(4)
    await server.report(erin, finn, score="102-97")
    await server.days_pass(2)
    assert (await server.standings())["Erin"].form.wins == 0
    await server.days_pass()
    assert (await server.standings())["Erin"].form.wins == 1

    # 11 March. Carol's 88 of nine days ago was 68, so she was third.
    await server.days_pass(2)
    await server.correct("match edit", match=625, standings=table.replace("88", "68", 1), reason="Miscounted")
    assert "Dave won a game of 4 players" in words(card)
    board = await server.standings()
    assert (board["Carol"].form.losses, board["Erin"].form.wins) == (1, 2)

    # 20 March. Bob has been idle for 19 days, and has taken every step. A win brings back the last.
    await server.days_pass(9)
    board = await server.standings()
    assert (board["Alice"].decay, board["Bob"].decay) == (0, 30 + 20 + 10)
    card = await server.report(bob, dave, score="95-80")
    await server.press(dave, card, "Confirm")
    assert "Won back 10 from decay" in words(card)

    # The organiser thinks of ending early, is warned, and only names the season.
    early = await server.run(boss, "season", end="29 March")
    assert "ends on 29 Mar 2026" in words(early)
    assert "would last only 2 days" in words(early)
    await server.press(boss, early, "Discard")
    await server.press(boss, await server.run(boss, "season", name="Winter League"), "Apply")

    # 1 April. The holiday cost Alice nothing, and Bob is champion despite his decay.
    board = await server.standings()
    assert board["Alice"].points == start["Alice"].points
    await server.days_pass(12)
    await server.tick()
    (ending,) = [words(post) for post in server.posts() if "🏁" in words(post)]
    assert "Winter League · league\n1 Jan 2026 to 31 Mar 2026" in ending
    assert f"🥇 Bob · {board['Bob'].form.rating - 50:.0f} · 13 of 13 won\n🥈 Alice" in ending
    assert await server.standings() == {}
    copy = await server.run(bob, "me export")
    (mine,) = json.loads(await copy.response.attachments[0].read())["ladders"]
    field = {name for day, scores in history() if day.year == 2026 for name in scores}
    field |= {"Carol", "Dave", "Erin", "Finn"}
    assert mine["past_finishes"] == [{"title": "Winter League", "rank": 1, "out_of": len(field)}]
    assert [role["for"] for role in mine["roles"]] == ["champion"]
