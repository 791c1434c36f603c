"""Numbers as people write them, with the decimal mark decided once for a column."""

import re
from collections.abc import Iterable

from bot.files.problems import BadValue


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    # Groups of two come before the last three digits in India.
    whole = rf"\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return re.compile(rf"([-+]?(?:{whole}))(?:[{decimal}](\d*))?([eE][-+]?\d+)?")


_STYLES = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_GROUPING = dict.fromkeys(map(ord, ",. '’"))
_AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def _readings(raw: str) -> dict[str, float]:
    """The value under each decimal mark that allows this spelling."""
    text = " ".join(raw.split()).replace("−", "-").replace("–", "-").removeprefix("'")
    readings = {}
    for mark, pattern in _STYLES.items():
        if found := pattern.fullmatch(text):
            whole, fraction, exponent = found.groups("")
            if whole.lstrip("+-") or fraction:
                readings[mark] = float(f"{whole.translate(_GROUPING)}.{fraction}{exponent}")
    return readings


def decimal_mark(cells: Iterable[str], delimiter: str) -> str | None:
    """The mark that a column's own values prove, else the one that goes with commas between cells."""
    marked = [raw.strip() for raw in cells if "." in raw or "," in raw]
    proved = {mark for readings in map(_readings, marked) if len(readings) == 1 for mark in readings}
    if proved:
        return proved.pop() if len(proved) == 1 else None
    # 17.900 and 30.500 are more likely thousands than three decimals that all end in zero.
    dotted = [raw for raw in marked if "." in raw]
    return "." if delimiter == "," and not (dotted and all(raw.endswith("0") for raw in dotted)) else None


def read_number(raw: str, mark: str | None, lowest: float, highest: float) -> float:
    readings = _readings(raw)
    if not readings:
        raise BadValue("is not a number. Write one number, such as 3 or 2.5, or leave the cell empty.")
    if mark is None and len(set(readings.values())) > 1:
        small, large = sorted(readings.values(), key=abs)
        raise BadValue(
            f"could be thousands or decimals. Write {large:.0f} or {small:.4f}, whichever is meant."
        )
    value = readings[mark] if mark in readings else readings.popitem()[1]
    if not lowest <= value <= highest:
        raise BadValue(f"is out of range. Use a number from {lowest:,.0f} to {highest:,.0f}.")
    return value


def read_whole(raw: str, highest: float) -> int:
    values = {value for value in _readings(raw).values() if value.is_integer()}
    if len(values) != 1 or not 0 <= min(values) <= highest:
        raise BadValue(f"is not a plain whole number. Use digits alone, from 0 to {highest:,.0f}.")
    return int(values.pop())


def write_number(value: float | None) -> str:
    """Exact, and never a spelling that could be taken for thousands."""
    if value is None:
        return ""
    text = repr(value).removesuffix(".0")
    return f"{text}0" if _AMBIGUOUS.fullmatch(text) else text
