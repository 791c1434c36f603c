from hypothesis import given
from hypothesis import strategies as st

from bot.ladder.board import NOBODY, Announcement, Standing
from bot.ladder.figures import Figures
from bot.ladder.rewards import Reward, earners
from bot.ladder.settings import Settings


@given(st.lists(st.floats(1400, 1600), max_size=8), st.sets(st.integers(1400, 1600), max_size=5))
def test_a_player_is_in_the_highest_band_that_their_shown_points_reach(points, floors):
    # Every other player is a Master, so that the board is not in the order of points.
    rows = Announcement(
        Standing(sum(other > each for other in points), player, "", each, 0, 12 * (player % 2), None)
        for player, each in enumerate(points)
    )
    earned = earners([Reward("band", floor) for floor in floors], rows, NOBODY, [], Figures(Settings()))
    for player, each in enumerate(points):
        reached = sorted(floor for floor in floors if floor <= round(each))
        assert [band.floor for band, holders in earned.items() if player in holders] == reached[-1:]
