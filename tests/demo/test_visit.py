"""What a visitor finds and does, through the real commands."""

import logging
from contextlib import asynccontextmanager
from datetime import date

import pytest

from bot import client
from bot.cli.rating import read_file
from bot.demo import season
from bot.demo.server import RULES, simulated
from bot.services import ladders
from bot.services.ledger import checking
from bot.services.rankings import boards, profiles
from tests.server import RecordingStudio, labels, words


@pytest.fixture
def visit(monkeypatch, caplog):
    monkeypatch.setattr(client, "Studio", RecordingStudio)

    @asynccontextmanager
    async def visiting(results=None):
        async with simulated(results) as demo:
            await demo.fill()
            yield demo
            assert [wrong for _, wrong in await checking.check(demo.client.app) if wrong] == []
            demo.env.raise_errors()
        assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []

    return visiting


async def standings(demo):
    ladder = await ladders.find(demo.client.app, demo.guild.id, None)
    return {row.name: row for row in (await boards.live(demo.client.app, ladder.id, None)).rows}


async def test_a_visitor_wins_decay_back_and_sees_it_grow_overnight(visit):
    async with visit() as demo:
        channel, (player, rival, moderator) = demo.channel, demo.viewers
        *_, post, waiting, welcome = channel.history()
        assert "Mon 18 May 2026" in words(post)
        assert labels(waiting) == ["Confirm", "Dispute", "Cancel"]
        before = await standings(demo)
        assert {"Master", "Gold", "Silver"} <= {row.division for row in before.values()}
        assert max(before.values(), key=lambda row: row.form.rating).name == "Vanta"
        # Five idle days and three.
        assert (before["Vanta"].decay, before["Kestrel"].decay) == (70 + 60 + 50 + 40, 70 + 60)

        card = await player.slash(channel, "report", opponent=rival, result="win")
        await moderator.click(card.response, label="Confirm")
        await player.click(welcome, label="Next day")
        *_, post, morning = channel.history()
        assert "Tue 19 May 2026" in words(post)
        assert "Wednesday 20 May 2026" in words(morning)
        after = await standings(demo)
        assert (after["Vanta"].decay, after["Kestrel"].decay) == (70 + 60 + 50 + 40 + 30, 70)
        games = sum(after[name].form.wins - row.form.wins for name, row in before.items())
        assert games == 1 + len(season.evening(season.TODAY)) > 1

        await rival.slash(channel, "next-day")
        assert "Wed 20 May 2026" in words(channel.history()[-2])


async def test_past_seasons_have_winners_and_finishes(visit):
    async with visit() as demo:
        player = demo.viewers[0]
        ladder = await ladders.find(demo.client.app, demo.guild.id, None)
        march = await boards.board(demo.client.app, None, ladder.id, None, date(2026, 3, 31).toordinal())
        ranks = {row.name: row.rank for row in march.ranking.rows[:]}
        overview = words(await player.slash(demo.channel, "season"))
        assert f"Season Jan–Mar 2026 · 🏆 {min(ranks, key=ranks.get)}" in overview
        profile = await profiles.profile(demo.client.app, None, ladder.id, player.name, None)
        assert ranks[player.name] in [finish.rank for finish in profile.finishes]


@pytest.mark.parametrize("year", [1872, 2026])
async def test_a_file_opens_on_the_day_after_its_last_match(visit, tmp_path, year):
    file = tmp_path / "results.csv"
    rows = [f"1,{year}-02-03,Cy,1", f"1,{year}-02-03,Ana,2", f"2,{year}-02-10,Ana,1", f"2,{year}-02-10,Ben,2"]
    file.write_text("\n".join(["match_id,played_at,player,place", *rows]))
    async with visit(read_file(file, RULES, None)) as demo:
        ana, ben, moderator = demo.viewers
        assert f"10 Feb {year}" in words(demo.channel.history()[0])
        card = await ben.slash(demo.channel, "report", opponent=ana, result="win")
        await moderator.click(card.response, label="Confirm")
        assert f"11 Feb {year}" in words(card)
        assert "1 won · 0 drawn · 1 lost" in words(await ben.slash(demo.channel, "rank"))
        assert demo.env.backend.now_iso().startswith(f"{year}-02-11")

        await ana.slash(demo.channel, "next-day")
        await ana.slash(demo.channel, "next-day")
        assert "none was posted" in words(demo.channel.history()[-1])


def test_every_evening_repeats_exactly_and_leaves_the_visitors_players_alone():
    for day in range(season.TODAY, date(2027, 1, 1).toordinal()):
        results = season.evening(day)
        assert results == season.evening(day)
        for _, _, match in results:
            assert RULES.calendar.day(match.at) == day
            assert len(set(match.players) - {0, 1}) == 2


async def test_a_visitor_takes_both_players_through_the_queue(visit):
    async with visit() as demo:
        channel, players = demo.channel, demo.viewers[:2]
        assert "/queue join" in words(channel.history()[-1])
        for player in players:
            await player.slash(channel, "queue join")
        for player in players:
            await player.click(channel.history()[-1], label="Ready")
        card = channel.history()[-1]
        assert "Ready" not in labels(card) != []
        assert all(player.name in words(card) for player in players)
