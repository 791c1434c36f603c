"""Users' own text in a cell: how it is written safely, read back and compared."""

import re
from unicodedata import normalize

from bot.files.problems import BadValue

MAX_NAME = 100

# Apostrophes may come first, so that text which already looks escaped is escaped again.
_FORMULA = re.compile(r"'*[-=+@＝＋－＠\s]")
# Pasted along with a name from web pages and chat, and never part of its spelling.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


def cell(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet might take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def read_text(raw: str) -> str:
    """Undoes `cell`. Text that it did not escape loses its stray spaces."""
    if raw.startswith("'") and _FORMULA.match(raw):
        return raw[1:]
    return normalize("NFC", " ".join(raw.split()))


def read_name(raw: str) -> str:
    name = read_text(raw)
    if len(name) > MAX_NAME:
        raise BadValue(f"is longer than {MAX_NAME} characters. Shorten it.")
    return name


def folded(text: str) -> str:
    """Equal for two spellings of one name."""
    plain = normalize("NFKC", text.translate(_INVISIBLE)).casefold()
    return " ".join(normalize("NFKC", plain).replace("’", "'").split())
