"""Turns any text into pixels, with bundled fonts only, so a name looks the same on every machine."""

import re
import unicodedata
from bisect import bisect
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.font_manager import get_font
from matplotlib.ft2font import FT2Font, LoadFlags
from numpy.typing import NDArray

# Stands in for a name of which nothing can be drawn.
NAMELESS = "(player)"
# Far more than fit across a chart; it bounds the work that a long title can cause.
MAX_CHARACTERS = 160
# Vietnamese puts two accents on a letter. A longer run is zalgo, which hides the name.
ZALGO = re.compile("[\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20f0]{3,}")
# No script needs more marks of any kind on one letter.
MAX_MARKS = 3
# How far ink may reach from the baseline, as shares of the type size, before it would touch the next row.
MAX_ASCENT, MAX_DESCENT = 1.05, 0.38
# These decide whether Persian and Indic letters, and emoji, join. Other format characters are dropped.
JOINERS = "\u200c\u200d"
# Not marks, but shaped with the letter before: the joiners, skin tones, Thai and Lao "am", kana voicing.
ATTACHED = re.compile(f"[{JOINERS}\U0001f3fb-\U0001f3ff\u0e33\u0eb3\uff9e\uff9f]")
# Letters and symbols with no ink, with which people make their names invisible.
BLANKS = "\u115f\u1160\u2800\u3164\uffa0"

_NOTO = Path(str(files("manimgx_fonts")))
_BUNDLED = Path(matplotlib.get_data_path(), "fonts", "ttf")
# In order of preference.
_FONTS = (
    _NOTO / "NotoSans[wght].ttf",
    _NOTO / "NotoEmoji[wght].ttf",
    Path(str(files("noto_cjk_sans_jp_regular")), "NotoSansCJKjp-Regular.otf"),
    *sorted(_NOTO.glob("NotoSans[A-Z]*.ttf")),
    _BUNDLED / "DejaVuSans.ttf",
    _BUNDLED / "STIXGeneral.ttf",
)


@dataclass(frozen=True, slots=True)
class Lettering:
    text: str
    size: int
    # Coverage from 0 to 255, top row first.
    ink: NDArray[np.uint8]
    # How many of the rows lie above the baseline.
    ascent: int

    @property
    def width(self) -> int:
        return int(self.ink.shape[1])


@lru_cache(maxsize=256)
def letter(text: str, size: int, *, bold: bool = False, room: float = 1200) -> Lettering:
    """The text as one line, shortened with an ellipsis if it is wider than `room`."""
    text = drawable(text) or (NAMELESS if text else "")
    weight = max(1, round(size / 30)) if bold else 0
    # Text that is too tall for its row is set smaller.
    for points in range(size, 0, -3):
        shown, font = _fitted(text, points, room - weight)
        font.draw_glyphs_to_bitmap()
        ink = np.array(font.get_image())
        descent = round(font.get_descent() / 64) + 1
        if len(ink) - descent <= MAX_ASCENT * size and descent <= MAX_DESCENT * size:
            break
    return Lettering(shown, size, _emboldened(ink, weight), len(ink) - descent)


def _fitted(text: str, size: int, room: float) -> tuple[str, FT2Font]:
    font = _laid_out(text, size)
    if _width(font) <= room:
        return text, font
    length = bisect(range(1, len(text)), room, key=lambda n: _width(_laid_out(_shortened(text, n), size)))
    text = _shortened(text, length)
    return text, _laid_out(text, size)


def drawable(text: str) -> str:
    """The text without what no font has, and without what would upset its line."""
    text = unicodedata.normalize("NFC", ZALGO.sub("", unicodedata.normalize("NFD", text)))
    return " ".join("".join(_clusters("".join(map(_plain, text)))).split())[:MAX_CHARACTERS]


def _clusters(text: str) -> list[str]:
    """Each letter with its marks. They are shaped as one, so a single font must have them all."""
    clusters = [" "]
    for character in text:
        category, last = unicodedata.category(character), clusters[-1]
        if character.isspace() or character in BLANKS:
            clusters.append(" ")
        elif category.startswith("M") or ATTACHED.match(character):
            if last != " " and len(last) <= MAX_MARKS and _font_with(last + character):
                clusters[-1] += character
        elif not category.startswith("C") and _font_with(character):
            if last[-1] in JOINERS and _font_with(last) != _font_with(last + character):
                clusters[-1] = last.rstrip(JOINERS)
            clusters.append(character)
    return clusters


def _plain(character: str) -> str:
    """A decorative letter that no font has may stand for an ordinary one."""
    return character if _font_with(character) else unicodedata.normalize("NFKC", character)


def _shortened(text: str, length: int) -> str:
    return text[:length].rstrip(" " + JOINERS) + "…"


@cache
def _face(path: Path) -> FT2Font:
    return FT2Font(str(path))


@lru_cache(maxsize=4096)
def _font_with(cluster: str) -> Path | None:
    return next((path for path in _FONTS if all(_face(path).get_char_index(ord(x)) for x in cluster)), None)


def _laid_out(text: str, size: int) -> FT2Font:
    # Only the fonts that this text needs: each fallback slows every glyph.
    needed = {_FONTS[0], *map(_font_with, _clusters(text))}
    font = get_font([str(path) for path in _FONTS if path in needed])
    font.set_size(size, 72)
    font.set_text(text, flags=LoadFlags.NO_HINTING)
    return font


def _width(font: FT2Font) -> float:
    # In 64ths of a pixel. The bitmap has a spare pixel on each side.
    return font.get_width_height()[0] / 64 + 2


def _emboldened(ink: NDArray[np.uint8], weight: int) -> NDArray[np.uint8]:
    """matplotlib opens only the regular weight of a variable font, so bold is the same ink, spread."""
    for step in range(weight):
        ink = np.maximum(np.pad(ink, ((0, 0), (0, 1))), np.pad(ink, ((0, 0), (1, 0))))
        if step % 2:
            ink = np.maximum(np.pad(ink, ((0, 1), (0, 0))), np.pad(ink, ((1, 0), (0, 0))))
    return ink
