"""Users' own text in a cell: how it is written safely, read back and compared."""

import re
from unicodedata import normalize

from bot.files.problems import BadValue

MAX_NAME = 100

# Apostrophes may come first, so that text which already looks escaped is escaped again.
_FORMULA = re.compile(r"'*[-=+@＝＋－＠\s]")
# Pasted along with a name from web pages and chat, and never part of its spelling.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
# Colour codes from a terminal, padding from a database, and all other controls that are not spaces.
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")


def cell(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet might take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def read_text(raw: str) -> str:
    """Undoes `cell`. Text that it did not escape loses its stray spaces."""
    if raw.isdecimal():
        return raw
    if raw.startswith("'") and _FORMULA.match(raw):
        return raw[1:]
    return normalize("NFC", " ".join(_CONTROLS.sub("", raw).split()))


def read_name(raw: str) -> str:
    name = read_text(raw)
    if not name:
        raise BadValue("has only control characters. Type it again.")
    if len(name) > MAX_NAME:
        raise BadValue(f"is longer than {MAX_NAME} characters. Shorten it.")
    return name


def folded(text: str) -> str:
    """Equal for two spellings of one name."""
    plain = normalize("NFKC", _CONTROLS.sub("", text).translate(_INVISIBLE)).casefold()
    return " ".join(normalize("NFKC", plain).replace("’", "'").split())
