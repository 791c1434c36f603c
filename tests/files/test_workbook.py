import io
from datetime import UTC, date, datetime, time

from openpyxl import Workbook

from bot.files import workbook
from tests.files.samples import games, read, refusal

HEADER = ["Date", "Time", "Winner", "Loser", "Score"]
GAME = [date(2024, 3, 1), time(18, 30), "Ann", 1984, "3-1"]


def saved(active=0, **sheets):
    book, out = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.active = active
    book.save(out)
    return out.getvalue()


def test_the_sheet_of_games_is_found_with_its_dates():
    data = saved(
        Notes=[["Hello"]], Table=[["Name", "Rating"], ["Ann", 1500]], Games=[["Club"], [], HEADER, GAME]
    )
    assert games(data) == ["Ann 1 (3), 1984 2 (1)"]
    assert read(data).results[0].match.at == datetime(2024, 3, 1, 18, 30, tzinfo=UTC).timestamp()


def test_of_several_sheets_of_games_the_open_one_is_read_and_the_rest_named():
    found = read(saved(1, Old=[HEADER, GAME], New=[HEADER, GAME, GAME]))
    assert len(found.results) == 2
    assert 'Results in "Old" were not read' in found.notes[1]


def test_a_score_that_became_a_date_cell_is_refused_by_its_row():
    text = refusal(saved(Games=[[], HEADER, [], [*GAME[:4], date(2024, 3, 1)]]))
    assert text.startswith("Line 4:")
    assert "turned into a date" in text


def test_a_workbook_is_refused_by_its_unpacked_size(monkeypatch):
    data = saved(Games=[HEADER, *[GAME] * 200])
    monkeypatch.setattr(workbook, "MAX_UNPACKED", len(data) * 2)
    assert "unpacks to more than" in refusal(data)


def test_partners_under_merged_titles_are_read():
    rows = [["Winners", None, "Losers"], *[["Ann", None, "Cy"]] * 60, ["Ann", "Bob", "Cy", "Dee"]]
    assert games(saved(Games=rows))[-2:] == ["Ann 1, Cy 2", "Ann+Bob 1, Cy+Dee 2"]
