"""Screenshots of the bot's messages at a phone's width. Needs the `bench` extra and chromium on PATH.

`python -m tests.benchmarks.screenshots` redraws the README's pictures from the demo's season. In a test:

    reply = await server.run(server.alice, "rank")
    await screenshot(server.env, server.channel, server.alice, {"rank.png": reply})

The `server` fixture draws no charts, unless given `server.client.studio = Studio()`.
"""

import asyncio
import io
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

from PIL import Image
from playwright.async_api import async_playwright

from bot.demo.page import format_embeds_fully
from bot.demo.server import simulated

IMAGES = Path(__file__).parents[2] / "docs" / "images"
PHONE = 390


@asynccontextmanager
async def chromium():
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=shutil.which("chromium"))


async def screenshot(env, channel, viewer, messages, width=PHONE):
    """Saves each of {path: message or reply} as the viewer sees it now, cropped to the message."""
    format_embeds_fully()
    async with chromium() as browser:
        for path, message in messages.items():
            async with env.preview(
                channel, viewers=[viewer], display="fixed", width=width, height=2000
            ) as preview:
                await preview.show(message)
                page = await browser.new_page(viewport={"width": 1000, "height": 2200}, device_scale_factor=2)
                await page.goto(preview.url)
                await page.wait_for_function("() => window.simcordPreview?.ready")
                shown = "#modal-root [role=dialog]" if getattr(message, "modal", None) else "#focused-content"
                png = await page.locator(shown).screenshot()
                await page.close()
            # A palette makes the file much smaller.
            picture = Image.open(io.BytesIO(png)).convert("RGB")
            picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(path, optimize=True)


async def main():
    async with simulated() as server:
        await server.fill()
        channel, (player, rival, moderator) = server.channel, server.viewers
        board = await player.slash(channel, "leaderboard")
        rank = await player.slash(channel, "rank")
        card = await player.slash(channel, "report", opponent=rival, result="win", score="3-1")
        await moderator.click(card.response, label="Confirm")
        shots = {IMAGES / "card.png": card, IMAGES / "rank.png": rank, IMAGES / "leaderboard.png": board}
        await screenshot(server.env, channel, player, shots)
    for path in shots:
        print(f"{path.name}: {path.stat().st_size // 1000} KB")


if __name__ == "__main__":
    asyncio.run(main())
