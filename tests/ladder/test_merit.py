import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.ladder.board import standings
from bot.ladder.calendar import Span
from bot.ladder.career import Career
from bot.ladder.merit import Field, Vantage
from bot.ladder.replay import Replay
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings

# The middle of a season.
DAY = 739_660
PLAYED = DAY - 2, DAY - 1, DAY

careers = st.lists(
    st.builds(
        lambda idle, progress, steps, rating: Career(
            DAY - idle, DAY - idle, progress, steps, ("season",), (1, 0, 0, 1, 0, rating)
        ),
        st.sampled_from([0, 3, 6]),
        st.sampled_from([5, 12, 12]),
        st.integers(0, 1),
        st.sampled_from([1500.0, 1570.0, 1600.25]),
    ),
    min_size=12,
    max_size=12,
)
terms = st.tuples(
    st.sampled_from([1, 2]),
    st.sampled_from([None, (DAY - 1,), PLAYED]),
    st.sets(st.integers(0, 1)),
)


def table(careers, grace, played, away):
    rules = Settings(system="elo", decay_grace_days=grace, decay_skips_quiet_days=played is not None)
    replay = Replay(Rulebook(rules, leave=dict.fromkeys(away, (Span(DAY - 4, DAY - 1),))), ("season",))
    replay.decay.played_days = [*(played or ())]
    return standings(Vantage(replay, "season", DAY), [(n, f"P{n}", each) for n, each in enumerate(careers)])


@pytest.mark.parametrize("after", [(1, PLAYED, ()), (2, PLAYED[1:], ()), (2, None, ()), (2, PLAYED, (0,))])
@settings(max_examples=25)
@given(careers)
def test_a_table_follows_a_change_in_what_decay_depends_on(after, careers):
    before = 2, PLAYED, ()
    old, fresh = table(careers, *before), table(careers, *after)
    updated = old.updated(fresh.judge, fresh.records, ())
    assert (list(updated), updated.merits) == (list(fresh), fresh.merits)


@given(careers, careers, terms)
def test_a_field_has_the_merits_of_a_table(earlier, careers, terms):
    fresh = table(careers[1:], *terms)
    field = Field(fresh.judge)
    field.change((player, each.packed) for player, each in enumerate(earlier))
    field.change((player, record.career) for player, record in fresh.records.items())
    field.change([(len(fresh), None)])
    assert field.merits(DAY) == fresh.merits
