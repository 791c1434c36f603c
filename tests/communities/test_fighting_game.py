"""A month of a fighting-game ladder: sets of five, a bracket that counts for more, farming, the public page."""

import json
from collections import defaultdict
from random import Random

import aiohttp
import pytest

from tests.server import labels, words

BRACKET = [("Alice", "Dave", "3-0"), ("Bob", "Visitor", "3-2"), ("Alice", "Bob", "3-1")]


class Scene:
    """The community, with its Elo ratings worked out beside the bot's."""

    def __init__(self, server):
        self.server, self.elo = server, defaultdict(lambda: 1600.0)

    def rate(self, winner, loser, value=16):
        gain = value * (1 - 1 / (1 + 10 ** ((self.elo[loser] - self.elo[winner]) / 400)))
        self.elo[winner] += gain
        self.elo[loser] -= gain

    async def start_set(self, challenger, opponent):
        self.server.clock.now += 900
        card = (await self.server.run(challenger, "challenge", player=opponent, best_of=5)).response
        await self.server.press(opponent, card, "Accept")
        return card

    async def enter(self, member, game, score):
        form = await self.server.press(member, game, "Enter the set's score")
        return await member.submit_modal(form, {"score": score})

    async def play_set(self, winner, loser, score):
        card = await self.enter(winner, await self.start_set(winner, loser), score)
        await self.server.press(loser, card, "Confirm")
        assert "Confirmed" in words(card)
        self.rate(winner.name, loser.name)

    async def farm(self, winner, loser):
        """Returns what the card said while it waited, and once confirmed."""
        card = await self.server.report(winner, loser, score="3-0")
        if "No, this was a rematch" in labels(card):
            card = (await self.server.press(winner, card, "No, this was a rematch")).response
        waiting = words(card)
        await self.server.press(loser, card, "Confirm")
        return waiting, words(card)


def challonge(day):
    ids = {name: number for number, name in enumerate(("Alice", "Bob", "Dave", "Visitor"), 1)}
    matches = [
        {
            "id": number,
            "state": "complete",
            "player1_id": ids[winner],
            "player2_id": ids[loser],
            "winner_id": ids[winner],
            "scores_csv": score,
            "completed_at": f"{day}T0{number}:00:00Z",
        }
        for number, (winner, loser, score) in enumerate(BRACKET, 1)
    ]
    tournament = {
        "participants": [{"participant": {"id": number, "name": name}} for name, number in ids.items()],
        "matches": [{"match": match} for match in matches],
    }
    return "weekly.json", json.dumps({"tournament": tournament}).encode()


async def opening_night(scene):
    server = scene.server
    await server.set(confirmation="opponent", decay_grace_days=7)
    events = await server.run(server.boss, "ladder events", name="Weekly", value=32)
    assert "/ladder set system elo" in words(events)
    card = await server.report(server.alice, server.bob, event="Weekly")
    assert "Weekly counts like any other game" in words(card)
    await server.press(server.alice, card, "Cancel")
    for event in ("Weekly", "32"):
        preview = await server.run(server.boss, "ladder import", file=challonge("2026-02-01"), event=event)
        assert "/ladder set system elo" in words(preview)
        await server.press(server.boss, preview, "Discard")

    await server.set(system="elo")
    assert "no event counts for more" in words(await server.run(server.boss, "ladder events"))
    await server.set(event_value=16)
    assert "/ladder set" not in words(await server.run(server.boss, "ladder events"))

    game = await scene.start_set(server.alice, server.bob)
    assert "ends when one side has won 3" in words(await scene.enter(server.alice, game, "2-1"))
    card = await scene.enter(server.bob, game, "3-2")
    await server.press(server.alice, card, "Confirm")
    scene.rate("Alice", "Bob")
    assert "Alice beat Bob 3–2" in words(card)
    assert "Alice 1600 → 1608 (+8)" in words(card)


async def evenings(scene, days, random):
    server = scene.server
    for _ in range(days):
        await server.days_pass()
        winner, loser = random.sample([server.alice, server.bob, server.carol, server.dave], 2)
        await scene.play_set(winner, loser, f"3-{random.randrange(3)}")


async def the_weekly(scene):
    server = scene.server
    await server.days_pass()
    preview = await server.run(server.boss, "ladder import", file=challonge("2026-02-13"), event="Weekly")
    assert "/ladder set" not in words(preview)
    await server.press(server.boss, preview, "Apply")
    assert "Added 3 matches" in words(preview)
    for winner, loser, _ in BRACKET:
        scene.rate(winner, loser, 32)
    explained = words(await server.run(server.alice, "explain"))
    assert "Alice beat Bob 3–1" in explained
    assert "Weekly" in explained
    assert "Weekly" in words(await server.run(server.alice, "history"))


async def two_friends(scene):
    server = scene.server
    farmer, friend = server.member("Farmer"), server.member("Friend")
    # With a game against someone else, the friend is no account made only to lose.
    await scene.play_set(friend, server.dave, "3-2")
    seen = []
    for games in (2, 2, 2, 2):
        await server.days_pass()
        for _ in range(games):
            seen.append((await scene.farm(farmer, friend))[0])
            scene.rate("Farmer", "Friend")
    assert ["👀" in card for card in seen] == [False] * 7 + [True]
    assert "Farmer's last 8 games are all wins over this opponent" in seen[-1]
    assert "/ladder set repeat_limit" in seen[-1]
    record = words(await server.run(server.mod, "versus", player=farmer, opponent=friend))
    assert "Farmer 8–0 Friend" in record
    assert "17 Feb 2026: Farmer won 3–0" in record

    await server.set(repeat_limit=2)
    waiting, confirmed = await scene.farm(farmer, friend)
    assert "repeat_limit" not in waiting
    assert "Unrated" in confirmed
    assert "all of today's rated games" in words(await server.run(farmer, "challenge", player=friend))


async def the_public_page(scene):
    server = scene.server
    site = await server.client.serve_pages("127.0.0.1", 0, None)
    address = f"{site.address}/{server.guild.id}/main"
    async with aiohttp.ClientSession() as session:
        assert (await session.get(address)).status == 404
        await server.set(public="on")
        assert "<h1><bdi>Club</bdi></h1>" in await (await session.get(address)).text()
        board = await (await session.get(f"{address}/board.json")).json()
    assert board["day"] == "2026-03-01"
    assert {row["player"]: row["rating"] for row in board["standings"]} == pytest.approx(scene.elo, abs=0.01)


async def test_a_month_of_a_fighting_game_ladder(server):
    scene, random = Scene(server), Random(3)
    await opening_night(scene)
    await evenings(scene, 10, random)
    await the_weekly(scene)
    await two_friends(scene)
    await evenings(scene, 12, random)
    await server.days_pass()
    await the_public_page(scene)
    assert "Too few games to tell" in words(await server.run(server.boss, "ladder compare"))
