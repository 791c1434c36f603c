"""The page in real Chromium, on a small phone, by keyboard and with scripts off."""

import shutil

import pytest

from bot.charts.studio import Studio
from tests.web.test_pages import import_duels

pytest.importorskip("playwright")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")


async def test_a_reader_finds_a_player_by_keyboard(server):
    from tests.benchmarks.screenshots import chromium

    await server.set(public="on")
    await import_duels(server, ["Alice", "W" * 60])
    server.client.studio = Studio()
    site = await server.client.serve_pages("127.0.0.1", 0, None)
    complaints, answers = [], []
    async with chromium() as browser:
        page = await browser.new_page(viewport={"width": 320, "height": 640}, java_script_enabled=False)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("response", answers.append)
        await page.goto(f"{site.address}/{server.guild.id}/main")
        assert await page.evaluate("document.documentElement.scrollWidth") == 320
        # Past the skip link and three scopes to the search, then past its button and "Show everyone".
        for tabs, typed in ((5, "ali"), (8, "")):
            for _ in range(tabs):
                await page.keyboard.press("Tab")
            await page.keyboard.type(typed)
            async with page.expect_navigation():
                await page.keyboard.press("Enter")
        assert await page.inner_text("h1") == "Alice"
        assert await page.evaluate("document.documentElement.scrollWidth") == 320
        assert await page.evaluate("document.querySelector('img').naturalWidth") == 1200
        for scheme, colour in (("light", "rgb(244, 246, 251)"), ("dark", "rgb(12, 15, 23)")):
            await page.emulate_media(color_scheme=scheme)
            assert await page.evaluate("getComputedStyle(document.body).backgroundColor") == colour
    assert complaints == []
    assert all(each.url.startswith(site.address) and each.status in (200, 304) for each in answers)
