"""A month of a 5v5 in-house server: its queue, fair teams, a substitute, disputes, a second account and roles."""

from collections import Counter
from random import Random

from tests.cogs.queueing import checks, now_showing
from tests.cogs.test_roles import held
from tests.server import labels, words

NAMES = ["Ash", "Blitz", "Cinder", "Dusk", "Echo", "Frost", "Ghost", "Havoc", "Iris", "Jinx", "Kilo", "Luna"]


def teams_on(card):
    embed = getattr(card, "response", card).embeds[0]
    return [field.value.split("\n") for field in embed.fields]


def mentions(members):
    return " ".join(member.mention for member in members)


class House:
    """The server, and a tally of wins and losses that is kept apart from the bot's."""

    def __init__(self, server):
        self.server = server
        self.members = {name: server.member(name) for name in NAMES}
        self.games = []

    async def queue_up(self, panel, names):
        for name in names:
            await self.server.press(self.members[name], panel, "Join")
        (check,) = checks(self.server)
        return check

    async def all_ready(self, check, names):
        for name in names:
            await self.server.press(self.members[name], check, "Ready")
        return now_showing(self.server, check)

    async def split(self, names, **wishes):
        players = mentions(self.members[name] for name in names)
        card = await self.server.run(self.server.mod, "teams", players=players, **wishes)
        await self.server.press(self.server.mod, card, "Start the match")
        return card

    async def report(self, card, score):
        """As a player of the first team, whose score is first."""
        self.server.clock.now += 2400
        reporter = self.members[teams_on(card)[0][0]]
        form = await self.server.press(reporter, card, "Score…")
        return await reporter.submit_modal(form, {"score": score})

    async def dispute(self, name, report, reason):
        form = await self.server.press(self.members[name], report, "Dispute")
        await self.members[name].submit_modal(form, {"reason": reason})

    async def assert_tally(self):
        wins, losses = (Counter(name for game in self.games for name in game[side]) for side in (0, 1))
        rows = await self.server.standings("lifetime")
        assert {name: (row.form.wins, row.form.losses) for name, row in rows.items()} == {
            name: (wins[name], losses[name]) for name in wins | losses
        }


async def test_a_month_of_in_house_games(server):
    house, mod = House(server), server.mod
    members = house.members
    await server.set(format="5v5", confirmation="opponent")
    await server.run(server.boss, "ladder roles", reward="divisions", action="create")
    await server.run(server.boss, "ladder roles", reward="first", action="create")
    panel = await server.run(mod, "queue panel")

    # The first night: someone declines, and the eleventh to come takes their place.
    check = await house.queue_up(panel, NAMES[:10])
    await server.press(members["Jinx"], check, "Decline")
    assert "A game needs 1 more" in words(panel)
    first_card = await house.all_ready(await house.queue_up(panel, ["Kilo"]), [*NAMES[:9], "Kilo"])
    assert [len(team) for team in teams_on(first_card)] == [5, 5]

    # A substitute is pinged, and brings the card back down the channel.
    call = await server.run(mod, "match substitute", leaving="Echo", joining=members["Luna"])
    assert words(call) == f"{members['Luna'].mention}, you are in for Echo in game 1."
    card = await server.press(members["Luna"], call, "Show the game")
    assert labels(now_showing(server, first_card)) == ["Show the game"]
    one, two = teams_on(card)
    assert {*one, *two} == set(NAMES) - {"Echo", "Jinx"}

    # It is reported the wrong way round, and a moderator rules from the reminder without typing.
    report = await house.report(card, "13-7")
    await house.dispute(two[0], report, "We won")
    await server.days_pass(2)
    (reminder,) = [post for post in server.posts() if "Rule on #1" in labels(post)]
    assert "Reverse the result" not in labels(await server.press(members["Ash"], reminder, "Rule on #1"))
    preview = await server.press(mod, await server.press(mod, reminder, "Rule on #1"), "Reverse the result")
    await house.assert_tally()
    await server.press(mod, preview, "Apply")
    assert "disputed now" not in words(preview)
    assert f"{two[0]}'s team beat {one[0]}'s team 13–7" in words(report)
    assert f"disputed #1: {one[0]}'s team beat" in words(await server.run(mod, "audit", match=1))
    house.games.append((two, one))
    await house.assert_tally()

    # Three weeks of fair teams, which the stronger players win. The losers confirm.
    chance = Random(5)
    for _ in range(7):
        await server.days_pass(3)
        names = ["Ash", "Blitz", *chance.sample(NAMES[2:], 8)]
        card = await house.split(names, apart="Ash Blitz")
        one, two = teams_on(card)
        assert ("Ash" in one) != ("Blitz" in one)
        winners, losers = sorted((one, two), key=lambda team: sum(map(NAMES.index, team)))
        report = await house.report(card, "13-9" if winners is one else "9-13")
        await server.press(members[two[0]], report, "Confirm")
        house.games.append((winners, losers))
    await house.assert_tally()

    # Ash plays on a second account, once in place of the first and once against it.
    members["Smurf"] = server.member("Smurf")
    for names, wishes in ((NAMES[1:10], {}), (NAMES[:9], {"apart": "Ash " + members["Smurf"].mention})):
        card = await house.split([*names, "Smurf"], **wishes)
        teams = teams_on(card)
        await server.press(mod, await house.report(card, "13-2"), "Confirm")
        if not wishes:
            house.games.append([["Ash" if name == "Smurf" else name for name in team] for team in teams])
    assert held(server, members["Smurf"])
    merge = await server.correct("player merge", player=members["Smurf"], into=members["Ash"])
    assert "voids 1 game in which both played: #10." in words(merge)
    await house.assert_tally()

    # A penalty, which is taken back.
    before = await server.standings()
    await server.correct("player adjust", player=members["Dusk"], points=-25)
    assert "Adjustment of Dusk's points by −25" in words(await server.correct("match void", match=11))
    assert (await server.standings())["Dusk"].points == before["Dusk"].points
    audit = words(await server.run(mod, "audit"))
    assert "voided #11: Adjustment of Dusk's points by −25" in audit
    assert "merged Smurf into Ash" in audit

    await server.days_pass(5)
    await server.tick()
    for name, row in (await server.standings()).items():
        assert held(server, members[name]) == {row.division, *(["Number one"] if row.rank == 1 else [])}
    assert held(server, members["Smurf"]) == set()
    assert "all is well" in words(await server.run(server.boss, "ladder doctor"))
    assert "Nothing waits" in words(await server.run(mod, "match pending"))
