"""What the pages show, and what they keep back."""

import re
from pathlib import Path

from bot.files.results import Person, Result, Results
from bot.ladder.matches import Match, Side
from bot.services.transfer import importing
from tests.server import labels
from tests.web.conftest import PUBLIC_URL


async def import_duels(server, names):
    """The first beats the second, the third the fourth and so on, yesterday."""
    at = server.app.now() - 86_400
    results = [
        Result(str(n), ("1", "2"), Match(at + n, (Side((n,), 1), Side((n + 1,), 2))))
        for n in range(0, len(names), 2)
    ]
    target = await importing.target(server.app, server.guild.id, "main")
    plan = await importing.plan(server.app, target, Results(list(map(Person, names)), results))
    await importing.carry_out(server.app, plan, "test")


def link_of(reply):
    return reply.response.message.components[0].children[-1].url


async def test_the_board_is_the_daily_one_with_its_moves(server, reader):
    board = await reader.json()
    assert (board["state"], board["updated_at"]) == ("daily", "2026-02-03T00:00:00+00:00")
    assert [(row["player"], row["points"]) for row in board["standings"]] == [("Alice", 1616), ("Bob", 1584)]
    await server.play(server.bob, server.alice, times=2)
    assert list(await reader.rows()) == ["Alice", "Bob"]
    await server.days_pass()
    bob = (await reader.rows())["Bob"]
    assert (bob["rank"], bob["previous_rank"], bob["wins"], bob["losses"]) == (1, 2, 2, 1)
    assert ">up </span>1" in (await reader.get()).text


async def test_scopes_and_past_seasons(server, reader):
    server.clock.set("2026-04-02T10:00Z")
    await server.tick()
    await server.play(server.carol, server.dave)
    await server.days_pass()
    assert set(await reader.rows()) == {"Carol", "Dave"}
    assert len(await reader.rows("?scope=lifetime")) == 4
    assert [season["last_day"] for season in (await reader.json())["past_seasons"]] == ["2026-03-31"]
    past = await reader.json("~/board.json?season=2026-01-15")
    assert (past["state"], [row["points"] for row in past["standings"]]) == ("final", [1616, 1584])
    assert f'href="{reader.home}?season=2026-03-31"' in (await reader.get()).text
    assert (await reader.get("~/board.png?season=2026-03-31")).status == 200
    alice = f"~/players/{past['standings'][0]['id']}"
    assert "Season Jan–Mar 2026</bdi>: #1 of 2" in (await reader.get(alice)).text
    # What was announced stays so, whatever is corrected later.
    await server.correct("match void", match=1)
    assert list(await reader.rows("?season=2026-03-31")) == ["Alice", "Bob"]
    old = await server.run(server.alice, "leaderboard", date="2026-03-31")
    assert link_of(old) == f"{PUBLIC_URL}{reader.home}?season=2026-03-31"


async def test_paging_and_search_reach_everyone(server, reader):
    await import_duels(server, [f"Guest {n}" for n in range(30)])
    first, second = await reader.rows(), await reader.rows("?page=2")
    assert (len(first), len(second), len(first | second)) == (25, 7, 32)
    assert await reader.rows("?page=99") == second
    assert set(await reader.rows("?q=+GUEST++1")) == {"Guest 1", *(f"Guest {n}" for n in range(10, 20))}
    assert f'href="{reader.home}?q=guest&amp;page=2#list"' in (await reader.get("~?q=guest")).text
    assert "Nobody found" in (await reader.get("~?q=zzz")).text


async def test_a_players_page_has_confirmed_games_only_and_no_ids_or_reasons(server, reader):
    await server.set(moderator_role=server.managers.id)
    await import_duels(server, [server.dave.mention, "Zed"])
    everyone = server.alice, server.bob, server.carol
    await server.play_group(server.alice, ", ".join(member.mention for member in everyone))
    await server.correct("player adjust", player=server.alice, points=40, reason="Hush money")
    await server.report(server.alice, server.member("Unconfirmed"))
    rows = await reader.rows()
    page = f"~/players/{rows['Alice']['id']}"
    matches = (await reader.json(f"{page}.json"))["matches"]
    assert [(match["result"], len(match["sides"])) for match in matches] == [
        ("adjustment", 1),
        ("win", 3),
        ("win", 2),
    ]
    assert (matches[-1]["rating_before"], matches[-1]["rating_after"]) == (1600, 1616)
    html = (await reader.get(page)).text
    assert all(words in html for words in ("Place 1 of 3", "3–1", "+16", "+40"))
    pages = [f"~/players/{row['id']}{kind}" for row in rows.values() for kind in ("", ".json", ".png")]
    for path in ("~", "~/board.json", "~/board.png", *pages):
        got = await reader.get(path)
        assert got.status == 200
        shown = got.text + (repr(server.studio.charts[-1]) if path.endswith("png") else "")
        assert set(re.findall(r"(?<![\d.])\d{17,}", shown)) <= {str(server.guild.id)}
        assert not re.search("Hush|Unconfirmed", shown)


async def test_suspension_and_erasure_show_at_once(server, reader):
    alice, bob = (f"~/players/{row['id']}" for row in (await reader.rows()).values())
    assert "Alice" in (await reader.get(bob)).text
    await server.press(server.alice, await server.run(server.alice, "me forget"), "Erase me here")
    for path in ("~", alice, bob):
        text = (await reader.get(path)).text
        assert ("Alice" in text, "Former player" in text) == (False, True)
    await server.run(server.mod, "player suspend", player=server.bob, days=1, reason="Rude")
    assert "Bob" not in await reader.rows()
    assert await reader.get(bob) == await reader.get("/nowhere")
    assert (await reader.json(f"{alice}.json"))["matches"][0]["sides"][1]["players"][0]["id"] is None
    server.clock.now += 3 * 86_400
    assert "Bob" in await reader.rows()


async def test_a_correction_shows_at_once(server, reader):
    assert len(await reader.rows()) == 2
    await server.correct("match void", match=1)
    assert await reader.rows() == {}
    assert "No confirmed games yet" in (await reader.get()).text


async def test_users_text_stays_text(server, reader):
    name = '"><script>x</script>'
    await import_duels(server, [name, "{{ 7 * 7 }}"])
    for path in ("~", f"~/players/{(await reader.rows())[name]['id']}", "~?q=%22%3E%3Cscript%3E"):
        text = (await reader.get(path)).text
        assert "<script" not in text
        assert "&#34;&gt;&lt;script&gt;" in text
        assert "&amp;lt;" not in text


async def test_any_name_has_an_address_that_discord_links_to(server, reader):
    for name in ("a/b", "..", "main/board.json", "ねこ 50%?#"):
        await server.run(server.boss, "ladder create", name=name)
        assert "On the web" not in labels(await server.run(server.alice, "help", ladder=name))
        await server.set(name, public="on")
        path = link_of(await server.run(server.alice, "help", ladder=name)).removeprefix(PUBLIC_URL)
        assert (await reader.json(f"{path}/board.json"))["ladder"]["name"] == name
        assert (await reader.get(path)).status == 200
    assert (await reader.json(f"/{server.guild.id}/A/B/board.json"))["ladder"]["name"] == "a/b"
    assert link_of(await server.run(server.alice, "leaderboard")) == PUBLIC_URL + reader.home


async def test_the_rules_follow_the_settings(server, reader):
    await server.set(decay_grace_days=5, decay_first_step=30, event_value=20)
    text = (await reader.get()).text
    assert "After 5 days without a game, a Master loses 30 points, then more each day, up to 60" in text
    assert "Elo, from 1600. An ordinary game is worth up to 20 points" in text


async def test_every_key_of_the_json_is_documented(reader):
    def keys(value):
        if isinstance(value, dict):
            return set(value) | keys(list(value.values()))
        return set().union(*map(keys, value)) if isinstance(value, list) else set()

    board = await reader.json()
    player = await reader.json(f"~/players/{board['standings'][0]['id']}.json")
    docs = (Path(__file__).parents[2] / "docs" / "web.md").read_text("utf-8")
    assert keys([board, player]) <= set(re.findall(r"`(\w+)`", docs))


async def test_the_heading_names_the_server_and_a_ladder_that_was_given_a_name(server, reader):
    assert "<h1><bdi>Club</bdi></h1>" in (await reader.get()).text
    await server.run(server.boss, "ladder create", name="Tekken")
    await server.set("Tekken", public="on")
    assert "<h1><bdi>Club · Tekken</bdi></h1>" in (await reader.get(f"/{server.guild.id}/tekken")).text
