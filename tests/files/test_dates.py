from zoneinfo import ZoneInfo

import pytest

from bot.files.problems import AmbiguousDates
from bot.ladder.calendar import moment
from tests.files.samples import read, refusal

BERLIN = ZoneInfo("Europe/Berlin")


def played_on(*cells):
    rows = (f"{n};{cell};{player};1\n" for n, cell in enumerate(cells) for player in "AB")
    return "match;date;player;place\n" + "".join(rows)


def clocks(text, **options):
    results = sorted(read(text, zone=BERLIN, **options).results)
    return [f"{moment(result.match.at, BERLIN):%Y-%m-%d %H:%M:%S}" for result in results]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25",
        "2024/3/25",
        "20240325",
        "25.03.2024",
        "3/25/2024",
        "3/25/24",
        "25-Mar-24",
        "Monday, March 25th, 2024",
        "25 MAR 2024",
    ],
)
def test_a_date_alone_is_noon_in_the_ladders_zone(cell):
    assert clocks(played_on(cell)) == ["2024-03-25 12:00:00"]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25 18:30",
        "2024-03-25T17:30:00.750Z",
        "2024-03-25 17:30:00 UTC",
        "2024-03-25T12:30:00-05:00",
        "3/25/2024 6:30 PM",
        "25 March 2024 at 6:30pm",
        "2024/03/25 7:30:00 PM GMT+2",
        "Mon Mar 25 2024 18:30:00 GMT+0100 (Central European Time)",
        "1711387800",
    ],
)
def test_a_time_is_in_the_ladders_zone_unless_it_has_an_offset(cell):
    assert clocks(played_on(cell)) == ["2024-03-25 18:30:00"]


def test_one_date_settles_the_order_for_the_whole_file():
    assert clocks(played_on("01/02/2024", "13/02/2024"))[0] == "2024-02-01 12:00:00"
    assert clocks(played_on("01/02/2024", "02/13/2024"))[0] == "2024-01-02 12:00:00"


@pytest.mark.parametrize("cells", [["01/02/2024"], ["01/02/2024 Thu"], ["24-01-05", "24-02-11"]])
def test_an_order_that_the_file_cannot_settle_is_asked_for(cells):
    with pytest.raises(AmbiguousDates, match="the month"):
        read(played_on(*cells))


def test_a_stated_order_is_followed():
    assert clocks(played_on("01/02/99"), dates="day-first") == ["1999-02-01 12:00:00"]
    assert clocks(played_on("01/02/99"), dates="month-first") == ["1999-01-02 12:00:00"]
    assert "is not a month-first date" in refusal(played_on("13/02/2024"), dates="month-first")


def test_both_orders_in_one_file_are_refused():
    assert '"13/02/2024" has the day first' in refusal(played_on("13/02/2024", "02/14/2024"))


@pytest.mark.parametrize(
    "cell",
    ["2024-02-30", "March 2024", "25 March", "18:30", "7", "45376", "0202-03-25", "25 Mar 2024 18:30 EST"],
)
def test_a_date_that_would_need_a_guess_is_refused(cell):
    assert refusal(played_on(cell)).startswith(f'Line 2: played_at "{cell}"')


def test_a_file_without_dates_is_played_today_in_file_order():
    text = "match,player,place\n9,A,1\n9,B,2\n2,A,1\n2,B,2\n"
    assert [result.label for result in read(text).results] == ["9", "2"]
    assert clocks(text) == ["2025-06-01 12:00:00"] * 2


def test_dates_under_an_unknown_title_are_not_silently_dropped():
    assert "Name it played_at" in refusal(played_on("2024-03-25").replace("date", "Spieltag"))


def test_a_time_column_is_the_clock_unless_each_player_has_their_own():
    text = "match,date,time,player,place\n1,2024-03-25,9:15,A,1\n1,2024-03-25,{},B,2\n"
    assert clocks(text.format("9:15")) == ["2024-03-25 09:15:00"]
    assert clocks(text.format("9:16")) == ["2024-03-25 12:00:00"]
