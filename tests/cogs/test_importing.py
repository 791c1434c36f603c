import io
import json
import sqlite3
import zipfile
from contextlib import closing
from random import Random

import pytest

from bot.services import ladders
from bot.services.transfer import importing, uploads
from tests.server import labels, words

DATED = """Date,Winner,Loser,Score,Venue
2025-11-03,Ann,Ben,3-1,Pub
2025-11-04,Ann,Cy,3-0,Pub
2026-01-20,Ben,Cy,3-2,Pub
"""
UNDATED = "Winner,Loser\nAnn,Ben\nAnn,Ben\nBen,Cy\n"


async def offer(server, content, name="results.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    return await server.run(server.boss, "ladder import", file=(name, data), **options)


async def bring(server, content, **options):
    preview = await offer(server, content, **options)
    assert "Apply" in labels(preview), words(preview)
    answer = await server.press(server.boss, preview, "Apply")
    assert "Added" in words(preview), words(answer)
    return preview


async def undo(server, which="last"):
    preview = await server.run(server.boss, "ladder import", undo=which)
    shown = words(preview)
    await server.press(server.boss, preview, "Undo")
    assert "is undone" in words(preview)
    return shown


async def link(server, guest, member):
    preview = await server.run(server.mod, "player link", guest=guest, member=member)
    await server.press(server.mod, preview, "Apply")
    assert "Applied" in words(preview)


async def games(server):
    return {name: row.form.games for name, row in (await server.standings("lifetime")).items()}


def column(server, sql):
    with closing(sqlite3.connect(server.path)) as connection:
        return [row[0] for row in connection.execute(sql)]


async def test_a_preview_changes_nothing_and_apply_outlives_a_restart(server):
    preview = await offer(server, DATED, players=f"ben={server.bob.mention}")
    shown = words(preview)
    for part in (
        "new ladder, main",
        "3 matches from 3 Nov 2025 to 20 Jan 2026",
        "Venue",
        "Ben → Bob",
        "Ann, Cy",
    ):
        assert part in shown
    assert preview.response.ephemeral
    assert await ladders.names(server.app, server.guild.id) == []
    await server.restart()
    await server.press(server.boss, preview, "Apply")
    assert await games(server) == {"Ann": 2, "Bob": 2, "Cy": 2}
    assert column(server, "SELECT id FROM uploads") == []
    assert "Boss imported 3 matches" in words(await server.run(server.boss, "audit"))
    assert "Ann" in words(await server.run(server.alice, "leaderboard", date="2025-11-04"))
    await server.days_pass()
    assert server.posts() == []
    # The name is remembered.
    await bring(server, DATED + "2026-01-21,Ben,Ann,3-0,Pub\n")
    assert await games(server) == {"Ann": 3, "Bob": 3, "Cy": 2}


@pytest.mark.usefixtures("tiny_chunks")
async def test_the_top_ten_shown_is_the_one_that_results(server):
    await server.play(server.alice, server.bob, times=4)
    await bring(server, "name,rating\nAlice,1700\nZed,900\n")
    content = (
        DATED.replace("Ann", "Alice") + "2026-02-02 10:02,Bob,Alice,3-0,Pub\n2026-02-02,Zed,Bob,3-0,Pub\n"
    )
    preview = await offer(server, content)
    shown = words(preview)
    await server.press(server.boss, preview, "Apply")
    rows = (await server.standings("lifetime")).values()
    assert "\n".join(f"`{row.rank:2}` {row.points:.0f} {row.name}" for row in rows) in shown
    assert max(column(server, "SELECT played_at FROM matches")) == server.app.now()


@pytest.mark.parametrize(
    "settings",
    [
        {"carry_over": "0.5"},
        {"seasons": "off"},
        {"system": "glicko2"},
        {"system": "elo", "repeat_limit": "1"},
    ],
)
async def test_the_top_ten_shown_holds_wherever_in_the_history_a_file_falls(server, settings):
    random, names = Random(7), ["Ann", "Ben", "Cy", "Di", "Ed"]
    await server.set(divisions="off", **settings)

    def games_on(day, count):
        return "".join(
            f"{day} {random.randrange(24):02}:{random.randrange(60):02},{','.join(random.sample(names, 2))}\n"
            for _ in range(count)
        )

    days = ["2025-06-01", "2025-12-30", "2026-01-03", "2026-01-20"]
    await bring(server, "Date,Winner,Loser\n" + "".join(games_on(day, 15) for day in days))
    for day in ["2026-02-01", *days[::-1], "2025-01-01"]:
        if day == "2026-01-03":
            names.append("Flo")
        preview = await offer(server, "Date,Winner,Loser\n" + games_on(day, 3))
        shown = words(preview)
        await server.press(server.boss, preview, "Apply")
        rows = (await server.standings("lifetime")).values()
        assert "\n".join(f"`{row.rank:2}` {row.points:.0f} {row.name}" for row in rows) in shown


@pytest.mark.parametrize("content", [DATED, UNDATED])
async def test_the_same_file_adds_nothing_whatever_happened_since(server, content):
    second = await offer(server, content)
    await bring(server, content)
    await server.press(server.boss, second, "Apply")
    assert "nothing to add" in words(second)
    await server.correct("match void", match=1)
    await link(server, "Cy", server.carol)
    await server.set(timezone="Asia/Tokyo")
    await server.days_pass(3)
    assert "nothing to add" in words(await offer(server, content))
    longer = content + content.splitlines()[-1] + "\n"
    assert "Added 1 match to" in words(await bring(server, longer))
    assert (await games(server))["Carol"] == content.count("Cy") + 1


async def test_hourly_games_are_known_again_an_hour_away_and_across_a_change_of_clocks(server):
    content = "Date,Winner,Loser\n" + "".join(f"2025-03-30 0{hour}:30,Ann,Ben\n" for hour in range(6))
    await bring(server, content)
    await server.set(timezone="Europe/Berlin")
    assert "nothing to add" in words(await offer(server, content))


async def test_another_evening_without_dates_is_not_taken_for_the_first(server):
    await bring(server, UNDATED)
    assert "Added 2 matches" in words(await bring(server, "Winner,Loser\nCy,Ann\nAnn,Ben\n"))
    assert set(column(server, "SELECT played_at FROM matches")) == {server.app.now()}


async def test_questions_and_bad_rows(server):
    asked = await offer(server, "Date,Winner,Loser\n03/04/2025,Ann,Ben\n")
    await server.press(server.boss, asked, "Month first")
    assert "on 4 Mar 2025" in words(asked)
    await server.press(server.boss, asked, "Discard")
    assert "columns option" in words(await offer(server, "Foo,Bar\nAnn,Ben\n"))
    assert "1 match" in words(await offer(server, "Foo,Bar\nAnn,Ben\n", columns="Foo=winner, Bar=loser"))
    bad = await offer(server, DATED + "".join(f"2025-13-4{n},Ann,Ben,3-0,\n" for n in range(7)))
    listing = (await bad.response.attachments[0].read()).decode()
    assert [line.split(":")[0] for line in listing.splitlines()] == [str(n) for n in range(5, 12)]
    both = f"Ann={server.bob.mention} Ben={server.bob.mention}"
    assert "plays themselves" in words(await offer(server, DATED, players=both))
    assert "Nobody in the file" in words(await offer(server, DATED, players=f"Di={server.bob.mention}"))
    assert "larger than 10 MB" in words(await offer(server, bytes(uploads.MAX_BYTES + 1)))


async def test_a_zip_is_read_up_to_a_size(server, monkeypatch):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("results.csv", DATED)
    assert "3 matches" in words(await offer(server, packed.getvalue()))
    assert "damaged" in words(await offer(server, packed.getvalue()[:-30]))
    monkeypatch.setattr(uploads, "MAX_UNZIPPED", 50)
    assert "Unzipped, the file is larger" in words(await offer(server, packed.getvalue()))


async def test_an_event_values_the_matches_and_a_managers_own_games_are_pointed_out(server):
    await server.set(system="elo")
    await server.run(server.boss, "ladder events", name="Cup", value=10)
    await bring(server, "Winner,Loser\nBoss,Ben\n", event="cup")
    rows = await server.standings("lifetime")
    assert rows["Boss"].points - rows["Ben"].points == pytest.approx(10)
    assert "their own among them" in words(await server.run(server.boss, "audit"))


@pytest.mark.usefixtures("tiny_chunks")
async def test_undo_leaves_the_ladder_as_it_was(server):
    await server.play(server.alice, server.bob, times=3)
    before = await server.standings("lifetime")
    await bring(
        server,
        DATED + "2026-01-21,Di,Alice,3-0,\n2026-01-22,Di,Ed,3-0,\n",
        players=f"Ed={server.dave.mention}",
    )
    await server.correct("match edit", match=4, played="2025-01-01")
    await link(server, "Cy", server.bob)
    assert "1 match corrected since" in await undo(server)
    assert await server.standings("lifetime") == before
    assert not {"Di", "Ed", "Dave"} & {*column(server, "SELECT name FROM players")}
    assert "undid an import of 5 matches" in words(await server.run(server.boss, "audit"))
    assert "no import" in await server.refused(server.boss, "ladder import", undo="last")


async def test_guests_and_starts_go_with_the_last_import_that_needs_them(server):
    await bring(server, "name,rating\nAnn,1500\nBen,1300\n")
    await bring(server, "name,rating\nAnn,1600\n")
    assert "nothing to add" in words(await offer(server, "name,rating\nAnn,1500\n"))
    starts = "SELECT name || start_rating FROM players WHERE discord_id IS NULL"
    await undo(server, "1")
    assert column(server, starts) == ["Ann1600.0"]
    await undo(server, "2")
    assert column(server, starts) == []


async def test_a_failed_import_leaves_no_ladder(server, monkeypatch):
    async def fail(*_):
        raise importing.Refusal("No")

    monkeypatch.setattr(importing, "commit", fail)
    await server.press(server.boss, await offer(server, DATED), "Apply")
    await server.tick()
    assert column(server, "SELECT name FROM ladders UNION SELECT name FROM players") == []


async def test_an_upload_goes_after_a_day_or_with_someone_who_is_forgotten(server):
    await offer(server, DATED)
    await server.days_pass(2)
    assert column(server, "SELECT id FROM uploads") == []
    preview = await offer(server, DATED)
    await server.press(server.alice, await server.run(server.alice, "me forget"), "Erase me here")
    assert "Run /ladder import again" in words(await server.press(server.boss, preview, "Apply"))


async def test_a_game_reported_here_and_kept_in_the_sheet_counts_once(server):
    await server.play(server.alice, server.bob, score="3-1")
    await server.days_pass()
    await bring(server, "Date,Winner,Loser,Score\n2026-01-05,Bob,Alice,3-0\n2026-02-02,Alice,Bob,3-1\n")
    assert await games(server) == {"Alice": 2, "Bob": 2}


async def test_a_sheet_that_still_has_the_wrong_players_of_a_corrected_game_adds_nothing(server):
    await server.play(server.alice, server.bob)
    await server.correct("match edit", match=1, standings=f"{server.carol.mention}, {server.dave.mention}")
    await server.days_pass()
    assert "Apply" not in labels(await offer(server, "Date,Winner,Loser\n2026-02-02,Alice,Bob\n"))


async def test_a_sheet_with_a_game_between_two_erased_players_adds_nothing(server):
    await server.play(server.alice, server.bob)
    for member in (server.alice, server.bob):
        await server.press(member, await server.run(member, "me forget"), "Erase me here")
    await server.days_pass()
    sheet = "match,date,player,discord_id,place\n"
    sheet += f"1,2026-02-02,Alice,{server.alice.id},1\n1,2026-02-02,Bob,{server.bob.id},2\n"
    assert "already has 1 match" in words(await offer(server, sheet))


async def test_a_longer_file_that_settles_the_date_order_doubles_nothing(server):
    text = "Date,Winner,Loser\n03/04/2025,Ann,Ben\n05/04/2025,Ann,Cy\n"
    await bring(server, text, dates="month-first")
    assert "undo" in words(await offer(server, text + "20/04/2025,Ann,Cy\n")).lower()


async def test_the_same_bytes_with_other_options_add_nothing(server):
    await bring(server, DATED, columns="Score=ignore")
    assert "already has" in words(await offer(server, DATED))


async def test_one_corrected_row_does_not_double_an_undated_file(server):
    rows = [f"A{i},B{i}" for i in range(8)]
    await bring(server, "\n".join(["Winner,Loser", *rows]))
    await bring(server, "\n".join(["Winner,Loser", "B0,A0", *rows[1:]]))
    assert (await games(server))["A7"] == 1


async def test_a_date_alone_is_matched_by_the_ladders_day_and_counted_in_the_preview(server):
    await server.set(timezone="Pacific/Honolulu")
    await server.play(server.alice, server.bob)
    await server.days_pass(2)
    shown = words(await offer(server, "Date,Winner,Loser,Score\n" + "2026-02-02,Alice,Bob,3-1\n" * 2))
    assert "1 match on 2 Feb 2026" in shown
    assert "includes 1 match with the same day" in shown


async def test_an_undated_file_is_known_again_with_its_scores(server):
    content = "Winner,Loser,Score\nAnn,Ben,3-1\nBen,Cy,3-0\n"
    await bring(server, content, columns="Score=ignore")
    assert "Added 1 match" in words(await bring(server, content + "Ann,Cy,3-2\n"))


@pytest.mark.parametrize(
    ("first", "second"),
    [(UNDATED, DATED.replace("Ann,Cy", "Ann,Ben")), (DATED, DATED.replace("Ann,Ben", "Ben,Ann"))],
)
async def test_a_file_much_like_an_earlier_one_begins_with_a_warning(server, first, second):
    await bring(server, first)
    warning = (await offer(server, second)).response.embeds[0].description.splitlines()[0]
    assert "undo that import first" in warning


async def test_a_bg_stats_export_that_gains_a_second_game_adds_only_the_new_play(server):
    def export(count):
        seats = [{"playerRefId": 1, "score": "9", "winner": True}, {"playerRefId": 2, "score": "4"}]
        plays = [
            {"gameRefId": n, "playDate": f"2025-03-1{n} 20:00:00", "playerScores": seats} for n in (1, 2)
        ]
        players = [{"id": 1, "name": "Ann"}, {"id": 2, "name": "Ben"}]
        titles = [{"id": 1, "name": "Catan"}, {"id": 2, "name": "Azul"}]
        return json.dumps({"games": titles, "players": players, "plays": plays[:count]})

    await bring(server, export(1))
    await bring(server, export(2))
    assert await games(server) == {"Ann": 2, "Ben": 2}
