import random

import pytest

from bot.files.header import parse_columns
from bot.files.problems import MAX_LISTED, BadRows, UnknownColumns
from bot.ladder.refusal import Refusal
from tests.files.samples import games, read, refusal

WON, SCORED, LOST, DRAWN = "Ann 1, Bob 2", "Ann 1 (3), Bob 2 (1)", "Ann 2, Bob 1", "Ann 1, Bob 1"
DOUBLES = "Ann+Bob 1 (3), Cy+Di 2 (1)"


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("Date,Winner,Loser,Score\n2024-03-01,Ann,Bob,3-1", SCORED),
        ("Loser;Winner;Score\nBob;Ann;3 : 1", SCORED),
        ("Timestamp,WINNER,LOSER,SCORE (WINNER),SCORE (LOSER)\n12/28/2023 13:03:13,Ann,Bob,3,1", SCORED),
        ("Dtae,Winer,Looser,Scroe\n2024-03-01,Ann,Bob,3–1", SCORED),
        ("Who won?,Who lost?\nAnn,Bob", WON),
        (
            "winner_id,winner_name,winner_rank,loser_name,score\n7,Ann,9,Bob,6-4 3-6 7-6(5)",
            "Ann 1 (2), Bob 2 (1)",
        ),
        ("Winner,Loser,Score\nAnn,Bob,2-6 1-0 RET", WON),
        ("Winner,Loser,Score\nAnn,Bob,W/O", "Ann 1, Bob 2 forfeit"),
        ("Winner,Loser,Score\nAnn,Bob,2-2", "Ann 1 (2), Bob 1 (2)"),
        ("Winner,Loser,Score,Draw\nAnn,Bob,2-2,", "Ann 1 (2), Bob 2 (2)"),
        ("Winner,Loser,Draw\nAnn,Bob,yes", DRAWN),
        ("Player 1,Score 1,Player 2,Score 2\nAnn,3,Bob,1", SCORED),
        ("Player A,Score,Player B,Score\nAnn,3,Bob,1", SCORED),
        ("Player 1,Team 1,Player 2,Team 2,P1 Goals,P2 Goals\nAnn,Ajax,Bob,Roma,3,1", SCORED),
        ("away_team,home_team,away_score,home_score\nBob,Ann,1,3", SCORED),
        ("Player,Score,Opponent,Opponent Score\nAnn,3,Bob,1", SCORED),
        ("Player 1,Player 1 username,Player 2,Player 2 name,Winner\nAnn,Ann,7,Bob,Ann", WON),
        ("P1,P2,Winner,Loser,Winner score,Loser score\nBob,Ann,Ann,Bob,3,1", SCORED),
        ('Winner,Loser\n"Al, Bo, Cy","Di, Ed, Flo"', "Al+Bo+Cy 1, Di+Ed+Flo 2"),
        ('Winner,Loser\n"Veni, vidi, vici",Bob', "Veni, vidi, vici 1, Bob 2"),
        ("Red,Blue,Score\nAnn,Bob,3-1", SCORED),
        ("P1,P2,Score 1,Score 2,Winner\nAnn,Bob,2,2,bob", "Ann 2 (2), Bob 1 (2)"),
        ("white,black,result\nAnn,Bob,1-0", WON),
        ("black,white,result\nBob,Ann,0-1", LOST),
        ("white,black,result\nAnn,Bob,½-½", DRAWN),
        ("white,black,result\nAnn,Bob,1/2-1/2", DRAWN),
        ("white;black;result\nAnn;Bob;0,5-0,5", DRAWN),
        ("white,black,winner\nAnn,Bob,black", LOST),
        ("HomeTeam,AwayTeam,FTR\nAnn,Bob,A", LOST),
        ("Team A,Team B,Winner\nAnn,Bob,A", WON),
        ("Player 1,Player 2,Winner\nAnn,Bob,Player 2", LOST),
        ("Player 1,Player 2,Result\nAnn,Bob,Bob wins", LOST),
        ("Player 1,Player 2,Result\nAnn,W,W", "Ann 2, W 1"),
        ("First,Second,Winner\nAnn,Bob,Bob", LOST),
        ("Player,Opponent,Result\nAnn,Bob,L", LOST),
        ("Player,Opponent,Result\nAnn,Bob,W\nBob,Ann,L", WON),
        ("Game,Player,Result\n1,Ann,loss\n1,Bob,win", LOST),
        ("Winner 1,Winner 2,Loser 1,Loser 2,Score\nAnn,Bob,Cy,Di,3-1", DOUBLES),
        ("Team 1 Player 1,Team 1 Player 2,Team 2 Player 1,Team 2 Player 2,Score\nAnn,Bob,Cy,Di,3-1", DOUBLES),
        ("A1,A2,B1,B2,Score A,Score B\nAnn,Bob,Cy,Di,3,1", DOUBLES),
        ("Player,Partner,Opponent 1,Opponent 2,Score\nAnn,Bob,Cy,Di,3-1", DOUBLES),
        ('Winners,Losers,Score\n"Ann, Bob","Cy, Di",3-1', DOUBLES),
        ("Team 1,Team 2,Score,Winner\nAnn and Bob,Cy & Di,3-1,Bob / Ann", DOUBLES),
        (
            'Team 1,Team 2,Result\n"Lee, Al / Ng, Bo","Lee, Cy / Wu, Di",W',
            "Lee, Al+Ng, Bo 1, Lee, Cy+Wu, Di 2",
        ),
        ('white,black,result\n"Lee, Al","Lee, Bo",1-0', "Lee, Al 1, Lee, Bo 2"),
        ("Home,Away,Score\nTrinidad and Tobago,Peru,3-1", "Trinidad and Tobago 1 (3), Peru 2 (1)"),
        ("1st,2nd,3rd,4th\nAnn,Bob,Cy,", "Ann 1, Bob 2, Cy 3"),
        ("Winner,Runner-up,Third place\nAnn,Bob,Cy", "Ann 1, Bob 2, Cy 3"),
        ("P1,Score 1,P2,Score 2,P3,Score 3\nAnn,5,Bob,9,Cy,5", "Ann 2 (5), Bob 1 (9), Cy 2 (5)"),
        ("Player 1,Player 2,Player 3,Winner\nAnn,Bob,Cy,Cy", "Ann 2, Bob 2, Cy 1"),
    ],
)
def test_a_shape_is_found_from_its_header(text, game):
    assert games(text) == [game]


@pytest.mark.parametrize(
    "cell", ["3-Jan", "Mar-00", "2024-03-01", "3/1/2024", "01. Mrz", "45352", "03:01:00"]
)
def test_a_score_that_became_a_date_is_refused(cell):
    assert "turned into a date" in refusal(f"Winner,Loser,Score\nAnn,Bob,{cell}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Winner,Loser,Score\nAnn,Bob,1-3", "contradicts who won"),
        ("Winner,Loser,Result\nAnn,Bob,0-1", "its winner lost"),
        ("Winner,Loser\nDraw,Bob", "no winner's name"),
        ("Winner,Loser\nAnn,", "only one side"),
        ("Winner,Loser\nAnn,ANN", '"ANN" twice'),
        ("Winner,Loser,Score,Draw\nAnn,Bob,3-1,yes", "contradicts who won"),
        ("P1,P2,Score,Winner\nAnn,Bob,3-1,Bob", "contradicts who won"),
        ("P1,P2,Result,Winner\nAnn,Bob,W,Bob", "the rest of the row contradicts"),
        ("P1,P2,Winner\nAnn,Bob,Cy", "none of its sides"),
        ("P1,P2,Winner\nAnn,Bob,0", "none of its sides"),
        ("P1,P2,Score 1,Score 2\nAnn,Bob,3,", "only some sides"),
        ("P1,P2,P3,P4,Score 1,Score 2\nAnn,Bob,Cy,Di,3,1", "4 sides and a score for 2"),
        ("P1,P2,P3,P4,Winner\nAnn,Bob,Cy,Di,Team 1", "none of its sides"),
        ("Home,Away,Score\nAnn,Bob,1-1 4-3", "is not a result"),
        ("Away,Home,Score\nAnn,Bob,3-1", "either way round"),
        ("Date,Winner,Loser\n2024-03-01,Ann,Bob\n,Ann,Bob", "Line 3: the game has no date"),
        ("name,rating\nAnn,1500\nann,1600", "already has another rating"),
    ],
)
def test_what_could_be_misread_is_refused(text, message):
    assert message in refusal(text)


def test_the_lowest_score_wins_where_the_ladder_says_so():
    assert games("Winner,Loser,Score\nAnn,Bob,68-72", score_order="low") == ["Ann 1 (68), Bob 2 (72)"]


def test_unplayed_fixtures_and_byes_are_left_out_and_counted():
    rows = (
        "2024-03-01,Ann,Bob,3,1,\n2024-03-02,Ann,Bob,NA,NA,\n2026-01-01,Ann,Cy,0,0,\n2024-03-02,Di,BYE,1,0,"
    )
    found = read("Date,Home,Away,Home score,Away score,Venue\n" + rows)
    assert (len(found.results), len(found.people), found.ignored) == (1, 2, ("Venue",))
    assert found.notes == ("2 unplayed fixtures were left out.", "1 bye was left out.")


def test_identical_rows_are_two_games():
    text = "Winner,Loser\nAnn,Bob\nAnn,Bob"
    assert games(text) == [WON, WON]
    assert not read(text).is_dated


@pytest.mark.parametrize("seed", range(5))
def test_a_newest_first_file_gives_the_same_order(seed):
    rng = random.Random(seed)
    played = [(day, *rng.sample("ABCDEF", 2)) for day in range(1, 9) for _ in range(rng.randint(2, 4))]
    rows = [f"2024-03-0{day},{winner},{loser}\n" for day, winner, loser in played]
    expected = [f"{winner} 1, {loser} 2" for _, winner, loser in played]
    assert games("Date,Winner,Loser\n" + "".join(reversed(rows))) == expected
    # A spreadsheet's sort leaves each day's rows as they were, which only their ids reveal.
    numbered = sorted(
        (f"{row.strip()},{n}\n" for n, row in enumerate(rows)), key=lambda r: r[:10], reverse=True
    )
    assert games("Date,Winner,Loser,Game\n" + "".join(numbered)) == expected


def test_ratings_alone_are_starting_ratings():
    found = read("Rank;Name;Elo\n1;Ann;1612,5\n2;Bob;1400")
    assert (found.starts, found.results, found.ignored) == ({0: 1612.5, 1: 1400}, [], ("Rank",))


def test_an_unknown_header_is_described_and_can_be_mapped():
    text = "Liga\nSieger;Verlierer;Score\nAnn;Bob;n"
    with pytest.raises(UnknownColumns, match=r'(?s)"Sieger", "Verlierer", "Score".*winner, loser'):
        read(text)
    assert "no column for the loser" in refusal(text, columns="Sieger=winner")
    assert 'no column called "Siger"' in refusal(text, columns="Siger=winner")
    assert games(text, columns="sieger=winner, Verlierer=loser, Score=ignore") == [WON]


def test_a_mapping_says_whether_a_cell_is_a_team():
    text = "Home,Away,Result\nAl and Bo,Cy,W"
    assert games(text, columns="Home=team1") == ["Al+Bo 1, Cy 2"]
    assert games(text.replace("Cy", "Cy & Di"), columns="Home=name1") == ["Al and Bo 1, Cy & Di 2"]


def test_a_mapping_needs_a_role_for_each_title():
    assert parse_columns("Last, first = player,X=ignore") == {"Last, first": "player", "X": "ignore"}
    with pytest.raises(Refusal, match="Sieger=winner"):
        parse_columns("Sieger winner")


def test_bad_rows_are_all_listed_up_to_a_bound():
    with pytest.raises(BadRows) as caught:
        read("Winner,Loser\n" + "Ann,\n" * (MAX_LISTED + 5))
    assert [line for line, _ in caught.value.rows] == list(range(2, MAX_LISTED + 2))


def test_untitled_columns_are_teammates_or_are_listed():
    text = "Date,Team 1,,Team 2,,Score,\n2024-03-01,Ann,Bob,Cy,Di,3-1,rain"
    assert (games(text), read(text).ignored) == ([DOUBLES], ("column 7 (no title)",))
    assert "Column 3 has no title" in read(text).notes[0]
    remarks = "Winner,,Loser,\nAnn,beat,Bob,3"
    assert (games(remarks), len(read(remarks).ignored)) == ([WON], 2)


def test_one_row_without_its_mirror_does_not_double_the_rest():
    rows = [f"2024-03-{d:02},Ann,Bob,W\n2024-03-{d:02},Bob,Ann,L\n" for d in range(1, 21)]
    found = read("Date,Player,Opponent,Result\n" + "".join(rows) + "2024-03-22,Ann,Cy,W\n")
    assert len(found.results) == 21
    assert "1 game listed from one side only was counted too." in found.notes


def test_totals_and_a_table_below_are_neither_games_nor_players():
    assert games("Winner,Loser\nAnn,Bob\nTotal,1") == [WON]
    assert games("Winner,Loser\nTotal,Bob") == ["Total 1, Bob 2"]
    assert len(read("name,rating\nAnn,1700\nBob,1500\nTotal,3200").people) == 2
    assert "Line 4: another table" in refusal("Winner,Loser\nAnn,Bob\n\nName,Rating\nAnn,1500")


def test_a_void_game_does_not_count():
    assert games("Winner,Loser,Status\nBob,Ann,Void\nAnn,Bob,played") == [WON]
    assert games("match,player,place,status\n1,Cy,1,cancelled\n1,Bob,2,\n2,Ann,1,\n2,Bob,2,") == [WON]


def test_a_named_winner_at_0_0_is_no_draw():
    assert games("Winner,Loser,Score\nAnn,Bob,0-0\nAnn,Bob,3-1") == ["Ann 1 (0), Bob 2 (0)", SCORED]


def test_a_sponsor_is_not_a_teammate():
    assert "+" not in "".join(games("Winner,Loser\nC9 | Mango,Zain\nC9 | Mango,TSM | Leffen\nC9 | Ken,Mango"))


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("Challenger,Defender,Winner\nAnn,Bob,Bob", LOST),
        ("Your name,Opponent's name,Your score,Opponent's score\nAnn,Bob,3,1", SCORED),
        ("Player 1,Player 2,Score\nAnn,Bob,3:1 (0:1)", SCORED),
        ('Player 1,Player 2,Score\nAnn,Bob,"3-1 (11-9, 8-11, 11-4, 12-10)"', SCORED),
    ],
)
def test_challenges_forms_and_detailed_scores_are_read(text, game):
    assert games(text) == [game]
