from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.ladder.comparison import Contest, Forecaster
from bot.ladder.matches import Match, Side
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings


def duel(winner, loser, day=0):
    return Match(day * 86_400, (Side((winner,), 1), Side((loser,), 2)))


def scores(matches, starts=None):
    contest = Contest(Rulebook(Settings(), starts=starts or {}), len(matches))
    contest.play(matches)
    return {score.system: score for score in contest.result().scores}


def test_a_starting_rating_counts_in_the_first_forecast():
    forecaster = Forecaster(Rulebook(Settings(system="elo"), starts={"A": 2000}))
    assert forecaster.foresee(duel("A", "B")) == [pytest.approx(10 / 11)]


def test_strangers_score_as_a_coin_does():
    for score in scores([duel(n, -n) for n in range(1, 9)]).values():
        assert (score.accuracy, score.log_loss) == (0.5, pytest.approx(log(2)))


def test_calibration_sets_the_chance_given_beside_the_share_won():
    # Favourites by 400 points win 15 of 20, and those by 100 win 12 of 20. Nobody plays twice.
    leads = [(400, n < 15) for n in range(20)] + [(100, n < 12) for n in range(20)]
    later = [duel(n, -n) if won else duel(-n, n) for n, (_, won) in enumerate(leads, 1)]
    starts = {n: 1600 + lead for n, (lead, _) in enumerate(leads, 1)}
    assert scores([duel("A", "B")] * 40 + later, starts)["elo"].calibration == (
        pytest.approx((1 / (1 + 10**-0.25), 0.6, 20)),
        pytest.approx((10 / 11, 0.75, 20)),
    )


@given(st.lists(st.permutations("ABCD"), min_size=1, max_size=120))
def test_the_bands_share_out_every_scored_match_and_none_is_thin(orders):
    scored = len(orders) - len(orders) // 2
    for score in scores([duel(*sorted(order[:2]), day) for day, order in enumerate(orders)]).values():
        assert sum(band.matches for band in score.calibration) == scored
        assert all(band.matches >= min(15, scored) for band in score.calibration)
        assert score.behind.size >= -1e-12
