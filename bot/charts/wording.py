"""Numbers and dates as both the pictures and their alt text write them."""

from datetime import date

from bot.ladder.calendar import written_day


def figure(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")


def percent(share: float) -> str:
    return f"{share:.0%}"


def day_and_month(day: float) -> str:
    when = date.fromordinal(int(day))
    return f"{when.day} {when:%b}"


def full_date(day: float) -> str:
    return written_day(int(day))
