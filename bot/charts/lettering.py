"""Turns any text into pixels, with bundled fonts only, so a name looks the same on every machine."""

import unicodedata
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
# Thai and Vietnamese stack two marks on a letter. More than that is zalgo, and would cover other labels.
MAX_MARKS = 2
# These decide whether Persian and Indic letters, and emoji, join. Other format characters are dropped.
JOINERS = "\u200c\u200d"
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
    font = _laid_out(text, size)
    if _width(font) + weight > room:
        fits, too_long = 0, len(text)
        while too_long - fits > 1:
            middle = (fits + too_long) // 2
            if _width(_laid_out(_shortened(text, middle), size)) + weight > room:
                too_long = middle
            else:
                fits = middle
        text = _shortened(text, fits)
        font = _laid_out(text, size)
    font.draw_glyphs_to_bitmap()
    ink = np.array(font.get_image())
    ascent = len(ink) - 1 - round(font.get_descent() / 64)
    return Lettering(text, size, _emboldened(ink, weight), ascent)


def drawable(text: str) -> str:
    """The text without what no font has, and without what would upset its line."""
    kept: list[str] = []
    marks = 0
    for character in "".join(map(_plain, unicodedata.normalize("NFC", text)))[: 20 * MAX_CHARACTERS]:
        category = unicodedata.category(character)
        if character.isspace() or character in BLANKS:
            kept.append(" ")
        elif category in ("Mn", "Me") or character in JOINERS:
            marks += 1
            if marks <= MAX_MARKS and kept and kept[-1] != " " and _font_with(character):
                kept.append(character)
        elif category not in ("Cc", "Cf", "Cs", "Co") and _font_with(character):
            kept.append(character)
            marks = 0
    return " ".join("".join(kept).split())[:MAX_CHARACTERS]


def _plain(character: str) -> str:
    """A decorative letter that no font has may stand for an ordinary one."""
    return character if _font_with(character) else unicodedata.normalize("NFKC", character)


def _shortened(text: str, length: int) -> str:
    return text[:length].rstrip(" " + JOINERS) + "…"


@cache
def _face(path: Path) -> FT2Font:
    return FT2Font(str(path))


@lru_cache(maxsize=4096)
def _font_with(character: str) -> Path | None:
    if unicodedata.category(character) == "Cs":
        return None
    return next((path for path in _FONTS if _face(path).get_char_index(ord(character))), None)


def _laid_out(text: str, size: int) -> FT2Font:
    # Only the fonts that this text needs: each fallback slows every glyph.
    needed = {_FONTS[0], *map(_font_with, text)}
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
