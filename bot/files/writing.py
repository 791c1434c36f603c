"""Writing matches as a results file that reads back the same."""

import re
from collections.abc import Iterable, Mapping
from typing import TextIO

from bot.files.numbers import write_number
from bot.files.people import id_cells
from bot.files.results import Person
from bot.files.texts import cell
from bot.ladder.calendar import Calendar, moment
from bot.ladder.matches import Match, Player

_HEADER = (
    "match_id,played_at,player,team,place,score,discord_id,kills,deaths,forfeit,"
    "abandoned,event,event_value,mode,target\n"
)
# More than the csv module quotes, as spreadsheets may also split at semicolons and tabs.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def write_results(
    out: TextIO, people: Mapping[Player, Person], matches: Iterable[tuple[int, Match]], calendar: Calendar
) -> None:
    """Writes each match under its number, as it comes."""
    names = {player: _text(person.name) for player, person in people.items()}
    ids = id_cells(people)
    out.write(_HEADER)
    for number, match in matches:
        # With its offset, so that it is the same instant in any zone, and when the clocks go back.
        played_at = moment(match.at, calendar.zone).isoformat()
        details = (
            f"{_flag(match.abandoned)},{_text(match.event or '')},{write_number(match.event_value)},"
            f"{match.mode or ''},{write_number(match.target)}"
        )
        for team, side in enumerate(match.sides, 1):
            result = f"{team},{side.place},{write_number(side.score)}"
            for index, player in enumerate(side.players):
                kills, deaths = side.frags[index] if side.frags else ("", "")
                out.write(
                    f"{number},{played_at},{names[player]},{result},{ids[player]},{kills},{deaths},"
                    f"{_flag(side.forfeit)},{details}\n"
                )


def _text(text: str) -> str:
    safe = cell(text)
    return '"' + safe.replace('"', '""') + '"' if _NEEDS_QUOTES.search(safe) else safe


def _flag(value: bool) -> str:
    return "yes" if value else ""
