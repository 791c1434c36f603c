from math import exp
from random import Random
from statistics import correlation

from bot.files.puzzles import starter_pool
from bot.ladder.puzzles import cap_of, draw, next_cap
from bot.ladder.puzzles_grading import Attempt, grades


def test_the_cap_follows_the_share_below_once_a_player_has_eleven_games():
    assert [cap_of(11, mine, range(100), is_variant=False).grade for mine in (0, 9, 10, 88, 99)] == [
        1,
        1,
        2,
        9,
        10,
    ]
    assert cap_of(10, 88, range(100), is_variant=False).grade == 1
    assert cap_of(10, 0, range(100), is_variant=True).grade == 10


def test_a_level_game_gets_cap_ten_and_then_ever_easier_tie_breakers():
    assert [next_cap(3, played, 0) for played in range(15)] == [3, 3, 3, 3, *range(10, 0, -1), None]
    assert [next_cap(3, *state) for state in ((4, 1), (3, 2), (3, -3), (5, 1), (7, -1))] == [
        3,
        3,
        None,
        None,
        None,
    ]


def test_draws_keep_to_the_cap_and_repeat_nothing_soon():
    pool, met, chance, drawn = {code: 1 + code % 10 for code in range(100)}, {}, Random(1), []
    for now in range(200):
        drawn.append(draw(pool, 3, met, chance))
        met[drawn[-1]] = now
    assert set(drawn[:30]) == set(drawn) == {code for code in pool if pool[code] <= 3}
    assert all(len(set(drawn[at : at + 20])) == 20 for at in range(180))
    assert draw({7: 4, 8: 9}, 1, {}, chance) == 7


def test_grades_recover_the_true_order_though_the_strong_get_the_hard_puzzles():
    chance, truth = Random(1), [code / 20 - 2.5 for code in range(100)]
    abilities = [chance.gauss(0, 1.5) for _ in range(300)]
    attempts = [
        Attempt(player, code, chance.random() < 1 / (1 + exp(hard - ability)))
        for player, ability in enumerate(abilities)
        for code, hard in enumerate(truth)
        if chance.random() < 0.6 * exp(-((ability - hard) ** 2) / 2)
    ]
    fitted = grades([*attempts, *(Attempt(player, 100, False) for player in range(7))])
    assert 100 not in fitted
    assert correlation([truth[code] for code in fitted], list(fitted.values())) > 0.93


def test_the_starter_pool_is_scrambled_nine_letter_words():
    pool = starter_pool()
    assert len({"".join(sorted(puzzle.answer)) for puzzle in pool}) == len(pool) > 300
    for prompt, answer, _ in pool:
        assert sorted(prompt) == sorted(answer)
        assert len(answer) == 9
        assert not any(answer[at : at + 2] in prompt for at in range(8))
