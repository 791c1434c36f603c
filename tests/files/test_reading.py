import pytest

from bot.files import reading
from bot.files.results import Person, Result, Results
from bot.ladder.matches import MAX_PLAYERS, Match, Side
from tests.files.samples import HEADER, read, refusal, sides

ROWS = [
    "a,2024-01-25,José,Red,1,1250.5\n",
    "a,2024-01-25,Zoë,Red,1,1250.5\n",
    "a,2024-01-25,Al Lee,Blue,2,3\n",
    "b,2024-01-02,Al Lee,,2,0\n",
    "b,2024-01-02,Zoë,,1,-1\n",
]
CLEAN = HEADER + "".join(ROWS)
EXPECTED = Results(
    [Person("José"), Person("Zoë"), Person("Al Lee")],
    [
        Result("b", ("Al Lee", "Zoë"), Match(1704196800, (Side((2,), 2, 0), Side((1,), 1, -1)))),
        Result("a", ("Red", "Blue"), Match(1706184000, (Side((0, 1), 1, 1250.5), Side((2,), 2, 3)))),
    ],
)
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("1250.5", "1.250,5"),
    "tabs": CLEAN.replace(",", "\t"),
    "thousands": CLEAN.replace("1250.5", '"1,250.5"'),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "title": 'Score, "by player\n\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "synonyms": "Game #,Date,Player Name,Side,Position,Points\n" + "".join(ROWS),
    "extra column": CLEAN.replace("\n", ",name\n"),
    "rows apart": HEADER + "".join(ROWS[i] for i in (0, 1, 3, 2, 4)),
    "header again": CLEAN.replace(ROWS[3], HEADER + ROWS[3]),
    "ordinals": CLEAN.replace(",1,", ",1st,").replace(",2,", ",2nd,"),
    "shared cells written once": CLEAN.replace(ROWS[1], "a,,Zoë,red,,\n"),
    "another spelling of a name": CLEAN.replace(",Zoë,,", ", ZOE\u0308\u200b,,"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(way):
    assert read(SAVED[way])._replace(ignored=()) == EXPECTED


@pytest.mark.parametrize(("order", "places"), [("high", [1, 3, 1]), ("low", [2, 1, 2])])
def test_scores_give_places_when_none_are_stated(order, places):
    text = "match,player,score\n1,A,72\n1,B,68\n1,C,72\n"
    assert [side.place for side in sides(text, score_order=order)] == places


def test_a_place_wins_over_the_score():
    assert sides("match,player,place,score\n1,A,1,14\n1,B,2,15\n") == (Side((0,), 1, 14), Side((1,), 2, 15))


def test_a_forfeit_is_a_loss_with_no_score():
    text = "match,player,score,forfeit\n1,A,3,yes\n1,B,,\n"
    assert sides(text) == (Side((0,), 2, None, forfeit=True), Side((1,), 1))


def test_an_abandoned_match_needs_no_result():
    assert read("match,player,place,abandoned\n1,A,,TRUE\n1,B,,\n").results[0].match.abandoned


def test_a_dash_is_no_team_but_na_is_one():
    text = "match,player,team,place\n1,A,-,1\n1,B,-,1\n1,C,NA,3\n1,D,NA,3\n"
    assert [side.players for side in sides(text)] == [(0,), (1,), (2, 3)]


def test_a_header_alone_is_no_matches():
    assert read(HEADER) == Results([], [])


@pytest.mark.parametrize(
    ("delimiter", "cells", "scores"),
    [
        (",", ["83.456", "84.120"], [83.456, 84.12]),
        (",", ['"17,900"', "900"], [17900, 900]),
        (";", ["1.234", "0,5"], [1234, 0.5]),
        (";", ["1,234", "0,5"], [1.234, 0.5]),
        (";", ["1\u202f234", "−2"], [1234, -2]),
    ],
)
def test_the_decimal_mark_is_decided_for_the_whole_column(delimiter, cells, scores):
    text = "match|player|score\n1|A|{}\n1|B|{}\n".replace("|", delimiter).format(*cells)
    assert [side.score for side in sides(text)] == scores


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,,A,,1,NaN\n1,,B,,2,", 'Line 2: score "NaN" is not a number'),
        ("1,,A,,1,\n1,,B,,2,inf", 'Line 3: score "inf" is not a number'),
        ("1,,A,,1,1e999\n1,,B,,2,", 'Line 2: score "1e999" is out of range'),
        ("1,,A,,,17.900\n1,,B,,,900", 'Line 2: score "17.900" could be thousands or decimals'),
        ("1,,A,,1,2,5\n1,,B,,2,", "Line 2: the row has more cells than the header"),
        ("1,,A,,1,\n1,,B,,0,", 'Line 3: place "0" is not a place'),
        ("1,,A,,1,\n,,B,,2,", "Line 3: match_id is empty"),
        ("1,,A,,1,\n1,,,,2,", "Line 3: player is empty"),
        (f"1,,{'A' * 101},,1,\n1,,B,,2,", "longer than 100 characters"),
        ('1,,"A\nB",,1,\n\n1,,C,,x,', 'Line 5: place "x"'),
        ('1,,A,,1,\n1,,"B,,2,\n2,,A,,1,', "Line 3: a cell is far too long, or its quotation marks"),
        ("1,,Al,,1,\n1,,AL,,2,", 'Line 2: match "1" has "Al" twice, again on line 3'),
        ("1,,A,,1,", "has only one side"),
        ("1,,A,x,1,\n1,,B,x,1,", "has only one side"),
        ("1,,A,x,1,\n1,,B,x,2,\n1,,C,y,3,", "has teammates in places 1 and 2"),
        ("1,,A,x,,4\n1,,B,x,,3\n1,,C,y,,5", "has teammates with scores 3 and 4"),
        ("1,,A,,1,3\n1,,B,,,1", "has places for only some sides"),
        ("1,,A,,,3\n1,,B,,,", "has no result"),
        ("1,2024-01-01,A,,1,\n1,2024-01-02,B,,2,", '"2024-01-01" on line 2 but "2024-01-02" on line 3'),
        ("1,2024-01-01,A,,1,\n1,,B,,2,\n2,,A,,1,\n2,,B,,2,", 'Line 4: match "2" has no date'),
        ("\n".join(f"1,,p{n},,1," for n in range(MAX_PLAYERS + 1)), "has 201 players"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_row_is_refused_with_its_line_and_cause(rows, message):
    assert message in refusal(HEADER + rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "The file is empty"),
        (b"PK\x03\x04\x14\x00", "This is a workbook"),
        ("match,team,place\n1,1,1", "has no column for player"),
        ("match,player,score,Score\n1,A,1,2", '"score", "Score" each mean score'),
        ("match;player;score\n1;A;1,234\n1;B;5", "Write 1234 or 1.2340"),
        ("match,player,place,event_value\n1,A,1,40\n1,B,2,40", "from 8 to 32"),
        ("match,player,place,mode\n1,A,1,ctf\n1,B,2,ctf", "first_to, last_alive, free_for_all"),
        ("match,player,place,kills\n1,A,1,2.5\n1,B,2,1", 'kills "2.5" is not a plain whole number'),
        ("match,player,place,event\n1,A,1,Cup\n1,B,2,Open", 'event "Cup" on line 2 but "Open" on line 3'),
        ("match,player,place,forfeit\n1,A,1,yes\n1,B,2,", "forfeited and did not lose"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, message):
    assert message in refusal(text)


def test_the_first_bad_rows_are_listed_and_the_rest_counted():
    lines = refusal(HEADER + "1,,A,,1,x\n" + "1,,B,,y,x\n" * 7).splitlines()
    assert [line.partition(":")[0] for line in lines[:5]] == [f"Line {n}" for n in range(2, 7)]
    assert lines[5:] == ["And 3 more rows with problems."]


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_MATCHES"])
def test_a_file_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(reading, limit, 1)
    assert "Split it" in refusal(CLEAN)
