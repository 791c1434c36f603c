from hypothesis import given
from hypothesis import strategies as st

from bot.ladder.board import Standing
from bot.ladder.figures import Figures
from bot.ladder.rewards import Reward, earners
from bot.ladder.settings import Settings


@given(st.lists(st.floats(1400, 1600), max_size=8), st.sets(st.integers(1400, 1600), max_size=5))
def test_a_player_is_in_the_highest_band_that_their_shown_points_reach(points, floors):
    rows = [Standing(2, player, "", each, 0, 0, None) for player, each in enumerate(points)]
    earned = earners([Reward("band", floor) for floor in floors], rows, [], [], Figures(Settings()))
    for player, each in enumerate(points):
        reached = sorted(floor for floor in floors if floor <= round(each))
        assert [band.floor for band, holders in earned.items() if player in holders] == reached[-1:]
