import pytest

from bot.ladder.refusal import Refusal
from bot.ladder.typed_results import duel, group


def read(text):
    sides = group(text, "high", lambda name: name.strip() in ("Agent 47", "Tom &"))
    return [(side.players, side.place, side.score) for side in sides]


@pytest.mark.parametrize("score", ["3-1", "3:1", " 3 – 1 ", "3 to 1", "3/1", "3 1", "3.0-1,0"])
def test_a_score_in_its_usual_spellings(score):
    assert [side.score for side in duel("me", "you", "win", score, "high")] == [3, 1]


@pytest.mark.parametrize("score", ["31", "3-1-2", "17,900-12,000", "1e5-3", "99999999999999-1", "6-4 6-3"])
def test_an_unclear_score_is_refused(score):
    with pytest.raises(Refusal):
        duel("me", "you", "win", score, "high")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<@1> <@2> 13, <@3> <@!4> 7", [((1, 2), 1, 13), ((3, 4), 2, 7)]),
        ("<@3><@4>7;<@1> & <@2>: 13", [((1, 2), 1, 13), ((3, 4), 2, 7)]),
        ("<@1> and <@2> beat <@3>", [((1, 2), 1, None), ((3,), 2, None)]),
        ("<@1> > <@2> = <@3> > <@4>", [((1,), 1, None), ((2,), 2, None), ((3,), 2, None), ((4,), 4, None)]),
        ("<@1> 5, <@2> 5, <@3> -2.5,", [((1,), 1, 5), ((2,), 1, 5), ((3,), 3, -2.5)]),
        ("2nd <@1> 40, 1st <@2> 40, 3. <@3> (12)", [((2,), 1, 40), ((1,), 2, 40), ((3,), 3, 12)]),
        ("<@1> ff, <@2>", [((2,), 1, None), ((1,), 2, None)]),
        ("<@1> 3, <@2> no-show, <@3> 9", [((3,), 1, 9), ((1,), 2, 3), ((2,), 3, None)]),
        ("@Agent 47, Agent 48", None),
        ("@Agent 47 3, @Mary Ann @Bob 5", [(("Mary Ann", "Bob"), 1, 5), (("Agent 47",), 2, 3)]),
        ("Agent 47, <@1>", [(("Agent 47",), 1, None), ((1,), 2, None)]),
        ("<@1> vs <@2>", None),
        ("<@1> 2 vs <@2> 3", [((2,), 1, 3), ((1,), 2, 2)]),
        ("<@1> 17,900, <@2> 12,000", None),
        ("<@1> 3 <@2> 1", None),
        ("1. <@1> 3, 2. <@2> 9", None),
        ("1. <@1>, <@2>", None),
        ("<@1> 3 = <@2> 4", None),
        ("<@1> ff, <@2> ff", None),
        ("<@1> 3, <@2> ff", None),
    ],
)
def test_standings_are_read_as_meant_or_refused(text, expected):
    if expected is None:
        with pytest.raises(Refusal):
            read(text)
    else:
        assert read(text) == expected
