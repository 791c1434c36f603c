import json

import pytest

from tests.files.samples import games, read, refusal

WHEN = "2024-03-01T18:00:00.618-05:00"


def tournament(**match):
    players = [
        {"id": 1, "name": "Ann", "group_player_ids": [11]},
        {"id": 2, "name": "", "display_name": "Bob"},
    ]
    played = {
        "id": 9,
        "state": "complete",
        "player1_id": 1,
        "player2_id": 2,
        "winner_id": 1,
        "completed_at": WHEN,
    }
    parts = {"participants": [{"participant": p} for p in players], "matches": [{"match": played | match}]}
    return json.dumps({"tournament": parts})


@pytest.mark.parametrize(
    ("match", "expected"),
    [
        ({"scores_csv": "3-1"}, ["Ann 1 (3), Bob 2 (1)"]),
        ({"scores_csv": "11-9,2-11,11-9"}, ["Ann 1 (2), Bob 2 (1)"]),
        ({"scores_csv": "0--1"}, ["Ann 1, Bob 2 forfeit"]),
        ({"scores_csv": "-1-0", "winner_id": 2}, ["Ann 2 forfeit, Bob 1"]),
        ({"scores_csv": "0-0"}, ["Ann 1, Bob 2"]),
        ({"scores_csv": "1-1", "winner_id": None}, ["Ann 1 (1), Bob 1 (1)"]),
        ({"player1_id": 11, "winner_id": 11}, ["Ann 1, Bob 2"]),
        ({"scores_csv": "1-0", "state": "open", "winner_id": None}, []),
    ],
)
def test_a_challonge_match(match, expected):
    assert games(tournament(**match)) == expected


def test_challonge_version_2():
    players = [{"id": str(n), "type": "participant", "attributes": {"name": "AB"[n - 1]}} for n in (1, 2)]
    match = {
        "state": "complete",
        "score_in_sets": [[0, 2]],
        "points_by_participant": [{"participant_id": 1, "scores": [0]}, {"participant_id": 2, "scores": [2]}],
        "winner_id": 2,
        "timestamps": {"updated_at": WHEN},
    }
    included = [*players, {"id": "9", "type": "match", "attributes": match}]
    text = json.dumps({"data": {"id": "5", "type": "tournament"}, "included": included})
    assert games(text) == ["A 2 (0), B 1 (2)"]


def play(*seats, game=1, **fields):
    scores = [{"playerRefId": n} | seat for n, seat in enumerate(seats)]
    return {"playDate": "2024-03-01 20:15:00", "gameRefId": game, "playerScores": scores} | fields


def export(*plays):
    titles = [
        {"id": 1, "name": "Catan", "highestWins": True},
        {"id": 2, "name": "Golf", "highestWins": False},
        {"id": 3, "name": "Pandemic", "cooperative": True},
    ]
    players = [{"id": n, "name": name, "isAnonymous": n == 3} for n, name in enumerate("ABC?")]
    return json.dumps({"games": titles, "players": players, "plays": plays})


WON = {"winner": True}


@pytest.mark.parametrize(
    ("played", "expected"),
    [
        (play({"score": "9"}, {"score": "7+5-2"} | WON), ["A 2 (9), B 1 (10)"]),
        (play({"score": "9"} | WON, {"score": "9"}), ["A 1 (9), B 2 (9)"]),
        (play({"score": ""}, {"score": None}, WON), ["A 2, B 2, C 1"]),
        (play({"rank": 3}, {"rank": 1}, {"rank": 2}), ["A 3, B 1, C 2"]),
        (play({"score": "9"}, {"score": "10"}, game=2), ["A 1, B 2"]),
        (play({"team": "0"}, {"team": "1"} | WON, {"team": "0"}, usesTeams=True), ["A+C 2, B 1"]),
        (play({"rank": 2}, {"rank": 3}, {"rank": 4}, {"rank": 1}), ["A 1, B 2, C 3"]),
        (play(WON, {}, ignored=True), []),
        (play(WON, WON, game=3), []),
        (play(WON), []),
        (play({}, {}), []),
    ],
)
def test_a_bg_stats_play(played, expected):
    assert games(export(played)) == expected
    assert expected or "left out" in read(export(played)).notes[0]


def test_several_games_are_rated_by_places_unless_one_is_chosen():
    text = export(play({"score": "3"}, {"score": "1"}), play({"score": "3"}, {"score": "1"}, game=2))
    assert games(text) == ["A 1, B 2", "A 2, B 1"]
    assert games(text, columns="catan=game") == ["A 1 (3), B 2 (1)"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"tournament": {"id": 1}}', "include_matches=1"),
        ('{"plays": [', "cut short"),
        ('{"plays": 3}', "not a whole Challonge tournament or BG Stats export"),
        (tournament(player2_id=5), "Match 1: the match has a player who is not among"),
    ],
)
def test_other_json_is_refused(text, message):
    assert message in refusal(text)
