from dataclasses import replace
from datetime import UTC
from itertools import combinations, product
from math import exp, fsum, isfinite, log, sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.ladder.calendar import Calendar
from bot.ladder.matches import MAX_PLAYERS, MAX_SCORE, Match, Side, outcomes
from bot.ladder.settings import Settings
from bot.ladder.systems.bayes import Bayes
from bot.ladder.systems.bayes_constants import Constants

DAY = 86400
YEAR = int(365.25 * DAY)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


def bayes(*matches, **changes):
    system = Bayes(Settings(**changes), Calendar(UTC, "off"))
    for match in matches:
        system.rate(match)
    return system


def game(*teams, scores=None, at=0):
    """Sides in the order they finished, with one letter for each player."""
    scores = scores or [None] * len(teams)
    return Match(at, tuple(Side(tuple(team), i + 1, scores[i]) for i, team in enumerate(teams)))


def reading(system, player, at=0):
    return system.read(system.skills.get(player) or system.seeded(system.start, at), at)


def rescored(match, change):
    sides = (side._replace(score=None if side.score is None else change(side.score)) for side in match.sides)
    return match._replace(sides=tuple(sides))


@st.composite
def histories(draw):
    """Duels, uneven teams and free-for-alls with ties, whose scores may be missing, wild or contradictory."""
    random = draw(st.randoms(use_true_random=True))
    at, matches = -YEAR, []
    for _ in range(draw(st.integers(1, 40))):
        at += random.choice((0, 60, DAY, YEAR))
        players, count, sides = random.sample(range(12), 12), random.choice((2, 2, 2, 3, 4)), []
        for _ in range(count):
            place = random.randint(1, count)
            wild = random.choice((None, 0.0, -3.5, 1e-9, MAX_SCORE, -MAX_SCORE))
            team = tuple(players.pop() for _ in range(random.choice((1, 1, 1, 2, 3))))
            sides.append(Side(team, place, wild if random.random() < 0.2 else 20.0 - place**2))
        matches.append(Match(at, tuple(sides)))
    return matches


def test_a_first_duel_follows_the_documented_formulas():
    # Worked in precisions, where the code works in gains.
    variance, stretch = (250 / 173.7) ** 2, sqrt(1.55)
    noise = 1 / 0.25 / stretch**2 + variance
    move, practice = (0.5 / 0.25 / stretch) / noise / (1 / variance + 1 / noise), 0.7 / 81
    posterior = 1 / (1 / variance + 1 / (noise - variance / 2))
    deviation = 173.7 * sqrt(posterior + 0.001)
    system = bayes(game("a", "b"))
    for player, sign in ("a", 1), ("b", -1):
        mean = 1500 + 173.7 * (sign * move + practice)
        assert reading(system, player)[:3] == pytest.approx((mean - 1.2 * deviation, mean, deviation))
    logit = 1.55 * 2 * move / sqrt(1 + 1.3 * 1.55 * 2 * (posterior + 0.001))
    assert system.odds(game("a", "b")) == pytest.approx([0.0005 + 0.999 / (1 + exp(-logit))])


def test_a_margin_follows_the_documented_formulas():
    variance = (250 / 173.7) ** 2
    # The first margin, 3/√4, sets the scale for the second, 8/√16.
    lead = 0.83 * (2 / 1.5) * sqrt(2 * 1.55 * variance + 3.3)
    pull, info = 0.05 * 0.5 + 0.95 * lead / 3.3, 0.05 * 0.25 + 0.95 / 3.3
    mean = variance * sqrt(1.55) * pull / (1 + info * 2 * 1.55 * variance) + 0.7 / 81
    system = bayes(game("a", "b", scores=(3, 0)), game("c", "d", scores=(11.5, 3.5)))
    assert reading(system, "c").mean == pytest.approx(1500 + 173.7 * mean)


def test_a_race_follows_the_documented_formulas():
    variance, duels, bend = (250 / 173.7) ** 2, 2 * 4 / 5, 0.8 / 3
    system = bayes(game("a", "b", "c"))
    for player, pull in ("a", 0.5 + bend / 12), ("b", -bend / 6), ("c", -0.5 + bend / 12):
        mean = variance * duels * sqrt(1.55) * pull / (1 + 0.25 * 1.55 * variance * (duels + 1)) + 0.7 / 81
        assert reading(system, player).mean == pytest.approx(1500 + 173.7 * mean)


@seeded
@given(histories())
def test_a_win_never_costs_a_loss_never_pays_and_nobody_else_moves(history):
    system = bayes()
    for match in history:
        before = {player: reading(system, player, match.at).rating for player in range(12)}
        system.rate(match)
        for side, outcome in zip(match.sides, outcomes(match.sides), strict=True):
            for player in side.players:
                assert (system.skills[player][0] - before.pop(player)) * outcome >= 0
        assert all(reading(system, player, match.at).rating == before[player] for player in before)


@seeded
@given(histories())
def test_explaining_rates_alike_and_its_parts_add_up_exactly(history):
    rated, explained = bayes(), bayes()
    for match in history:
        before = {player: reading(rated, player, match.at).rating for player in match.players}
        rated.rate(match)
        parts = explained.explain(match)
        assert (explained.skills, explained.shared) == (rated.skills, rated.shared)
        for player, rating in before.items():
            points = [part.points for part in parts[player]]
            assert sum(points) == fsum(points) == rated.skills[player][0] - rating
            assert all(points)


@seeded
@given(histories())
def test_resuming_from_the_shared_state_and_the_players_skills_changes_no_bit(history):
    whole = bayes()
    for match in history:
        resumed = bayes()
        resumed.shared = whole.shared
        resumed.skills = {p: whole.skills[p] for p in match.players if p in whole.skills}
        assert resumed.odds(match) == whole.odds(match)
        whole.rate(match)
        resumed.rate(match)
        assert resumed.shared == whole.shared
        assert resumed.skills == {p: whole.skills[p] for p in match.players}
        assert len(whole.shared) == len(bayes().shared)
        assert {len(skill) for skill in whole.skills.values()} == {Bayes.width}


@seeded
@given(histories())
def test_the_order_in_which_sides_are_listed_does_not_matter(history):
    system = bayes()
    for match in history:
        other, turned = bayes(), match._replace(sides=match.sides[::-1])
        other.shared, other.skills = system.shared, dict(system.skills)
        chances = dict(zip(combinations(turned.sides, 2), other.odds(turned), strict=True))
        assert system.odds(match) == pytest.approx(
            [1 - chances[b, a] for a, b in combinations(match.sides, 2)]
        )
        system.rate(match)
        other.rate(turned)
        assert other.shared == pytest.approx(system.shared)
        assert all(other.skills[p] == pytest.approx(system.skills[p]) for p in match.players)


@seeded
@given(histories())
def test_odds_read_no_result_and_change_nothing(history):
    system, match = bayes(*history[:-1]), history[-1]
    state = dict(system.skills), system.shared
    blank = match._replace(sides=tuple(Side(side.players, 1) for side in match.sides))
    assert system.odds(match) == system.odds(blank)
    assert (system.skills, system.shared) == state


@seeded
@given(histories())
def test_low_scores_winning_mirrors_high_scores_winning(history):
    mirrored = bayes(*(rescored(match, lambda score: -score) for match in history), score_order="low")
    assert mirrored.skills == bayes(*history).skills


@seeded
@given(histories())
def test_the_shortcut_for_two_sides_agrees_with_the_general_rule(history):
    general = bayes()
    for match in history:
        quick = bayes()
        quick.shared, quick.skills = general.shared, dict(general.skills)
        quick.rate(match)
        general._rate_field(match.sides, match.at)
        assert quick.shared == pytest.approx(general.shared)
        assert all(quick.skills[p] == pytest.approx(general.skills[p]) for p in match.players)


@pytest.mark.parametrize("scores", [None, (11, 9), (11, 0)])
def test_losing_to_a_newcomer_costs_less_than_to_an_established_player_of_the_same_mean(scores):
    def cost(rating, variance, opponent_variance):
        system = bayes(game("x", "y", scores=(11, 6)))
        mean = (rating - 1500) / 173.7 + 1.2 * sqrt(variance)
        system.skills["a"] = (rating, mean, variance, 0.0, 0.0 if variance > 2 else 30.0, 0.0)
        system.skills["b"] = (1200.0, 0.0, opponent_variance, 0.0, 0.0, 0.0)
        system.rate(game("b", "a", scores=scores))
        return rating - system.skills["a"][0]

    for rating, variance in product(range(600, 2400, 10), (0.05, 0.3, 1.0, 2.07)):
        to_newcomer, to_established = cost(rating, variance, 2.07), cost(rating, variance, 0.1)
        assert to_newcomer < to_established or to_newcomer == to_established == 0


@pytest.mark.parametrize("rating", [600, 1200, 2000])
def test_a_better_place_in_a_race_is_never_worth_less(rating):
    means = []
    for place in range(20):
        system = bayes()
        system.skills["!"] = system.seeded(rating, 0)
        others = [chr(ord("a") + i) for i in range(19)]
        system.rate(game(*others[:place], "!", *others[place:]))
        means.append(reading(system, "!").mean)
    assert means == sorted(means, reverse=True)


def test_a_win_that_moved_nothing_says_why():
    system = bayes(*[game("a", "b", scores=(11, 0))] * 10)
    parts = dict(system.explain(game("a", "b", scores=(11, 10)))["a"])
    assert parts["the score margin"] < 0 < parts["a win never costs points"]
    assert sum(parts.values()) == 0


def test_a_first_match_has_nothing_to_catch_up_on():
    reasons = [part.reason for part in bayes().explain(game("a", "b"))["a"]]
    assert reasons == [
        "the result against the odds",
        "players improve with practice",
        "being better measured",
    ]


@pytest.mark.parametrize("scores", [(3, 9), (5, 5), (9, None)])
def test_scores_that_do_not_give_the_places_are_ignored(scores):
    first = game("x", "y", scores=(3, 1))
    assert bayes(first, game("a", "b", scores=scores)).skills == bayes(first, game("a", "b")).skills


@pytest.mark.parametrize("position", [0, 20])
def test_one_mistyped_score_does_not_blunt_later_margins(position):
    history = [game([f"w{i}"], [f"l{i}"], scores=(11, 6)) for i in range(40)]
    clean = bayes(*history, game("a", "b", scores=(11, 6)))
    history[position] = game("x", "y", scores=(MAX_SCORE, 6))
    marred = bayes(*history, game("a", "b", scores=(11, 6)))
    assert reading(marred, "a").rating == pytest.approx(reading(clean, "a").rating, abs=15)


def test_a_dead_heat_sets_no_scale_for_margins():
    heat = Match(0, tuple(Side((player,), 1, 0.1) for player in "xyz"))
    scored, bare = bayes(heat, game("a", "b", scores=(3, 1))), bayes(heat, game("a", "b"))
    assert scored.skills == bare.skills


def test_idleness_widens_the_deviation_up_to_a_newcomers_and_leaves_the_rating():
    system = bayes(*[game("a", "b"), game("b", "a")] * 10)
    now, later, much_later = (reading(system, "a", years * YEAR) for years in (0, 2, 150))
    assert now[:2] == later[:2] == much_later[:2]
    assert later.deviation**2 == pytest.approx(now.deviation**2 + 2 * 0.017 * 173.7**2)
    assert much_later.deviation == pytest.approx(250)
    assert much_later.provisional
    assert not now.provisional


def test_a_player_seeded_at_the_start_is_an_ordinary_newcomer():
    system = bayes()
    system.skills["a"] = system.seeded(1200, -YEAR)
    system.rate(game("a", "b"))
    assert system.start == 1200
    assert system.skills == bayes(game("a", "b")).skills


def test_seeding_and_shifting_move_rating_and_mean_together():
    system = bayes()
    skill = system.seeded(1700, 0)
    assert system.read(skill, 0)[:3] == pytest.approx((1700, 2000, 250))
    assert system.read(system.shifted(skill, -50), 0)[:3] == pytest.approx((1650, 1950, 250))


def test_a_ladder_rates_by_its_own_constants():
    system = bayes(game("a", "b"), constants=replace(Constants(), discount=2.0))
    rating, mean, deviation, _ = reading(system, "a")
    assert (system.start, rating) == pytest.approx((1000, mean - 2 * deviation))


@pytest.mark.parametrize("larger_wins", [True, False])
def test_a_ladder_learns_what_outnumbering_is_worth(larger_wins):
    pairs = [([(i, 1), (i, 2)], [(i, 3)]) for i in range(60)]
    system = bayes(*(game(*(pair if larger_wins else pair[::-1])) for pair in pairs))
    assert (system.odds(game("ab", "c"))[0] > 0.5) == larger_wins


def test_a_ladder_of_pure_luck_learns_to_give_even_odds():
    # The Thue–Morse sequence has no streaks and no favourite.
    system = bayes(*(game(*("ab" if i.bit_count() % 2 else "ba")) for i in range(400)))
    system.skills["c"] = system.shifted(system.skills["a"], 100)
    assert 0 < log(system.odds(game("c", "a"))[0] / 0.5) < 0.1


@pytest.mark.parametrize(
    "history",
    [
        [game(*([p] for p in range(MAX_PLAYERS)), scores=range(MAX_PLAYERS, 0, -1))] * 20,
        [Match(0, tuple(Side((p,), 1, 0.0) for p in range(MAX_PLAYERS)))] * 5,
        [game("a", range(50))] * 100 + [game(range(50), "a")] * 100,
        [game("a", "b")] * 10_000 + [game("b", "a")],
        [game("a", "b", "c", scores=(MAX_SCORE, 0, -MAX_SCORE))] * 500,
        [game("a", "b", scores=(score, 0)) for score in (1e-160, 1e-300, MAX_SCORE, 1)] * 50,
        [game("a", "b", at=150 * YEAR * i) for i in range(-5, 5)],
    ],
    ids=["200 players", "200 tie", "1v50", "10,000 wins", "huge scores", "tiny scores", "150 idle years"],
)
def test_extreme_histories_keep_every_figure_in_bounds(history):
    system, last = bayes(*history), history[-1]
    assert all(map(isfinite, system.shared))
    assert all(0 < chance < 1 for chance in system.odds(last))
    for player in last.players:
        rating, _, deviation, _ = reading(system, player, last.at)
        assert -2000 < rating < 5000
        assert 0 < deviation < 251
