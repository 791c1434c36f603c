from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.ladder.board import Vantage, standings_after
from bot.ladder.calendar import Span, dates
from bot.ladder.matches import Match, Side
from bot.ladder.replay import Replay
from bot.ladder.rulebook import Rulebook
from bot.ladder.season_report import Chronicle
from bot.ladder.settings import Settings

FIRST, LAST = date(2026, 2, 1).toordinal(), date(2026, 2, 28).toordinal()
ELO = Rulebook(Settings(system="elo", seasons="monthly", divisions=False, decay=False))


def duels(*games, forfeit=False):
    """Each is a day of February, a winner and a loser."""
    return [
        Match(ELO.calendar.instant(FIRST + day - 1) + n, (Side((won,), 1), Side((lost,), 2, forfeit=forfeit)))
        for n, (day, won, lost) in enumerate(sorted(games, key=lambda game: game[0]))
    ]


def told(matches, rules=ELO):
    chronicle = Chronicle(Vantage(Replay(rules), "season", LAST))
    for number, match in enumerate(matches, 1):
        chronicle.enter(number, match)
    return chronicle, chronicle.finish()


def winners(kind, matches):
    return {award.player: award[2:] for award in told(matches)[1] if award.kind == kind}


def test_each_award_of_a_small_season():
    # A leads by 1630.5 to 1569.5, then 1611.7 to 1588.3, and is behind once B has won again on the 21st.
    matches = duels((1, *"AB"), (2, *"AB"), (20, *"BA"), (21, *"BA"), (22, *"BA"))
    assert winners("top", matches) == {"A": (20, None, None, None)}
    assert winners("climb", matches) == {"B": (1, 2, 1, None)}
    assert winners("streak", matches) == {"B": (3, None, None, None)}
    assert winners("games", matches).keys() == {"A", "B"}
    assert winners("upset", matches) == {
        "B": (pytest.approx(1 / (1 + 10 ** (61.06 / 400)), abs=1e-4), None, None, 3)
    }
    assert winners("beaten", matches).keys() == {"A"}
    assert winners("steady", matches) == {"A": (pytest.approx(8 / 28), None, 1, None)}


def test_neither_a_visit_nor_a_steady_last_place_is_the_most_consistent():
    visit = [(day, "Visitor", "Last") for day in (1, 2) for _ in range(20)]
    regulars = [(day, *("AB" if day % 2 else "BA")) for day in range(1, 29) for _ in range(2)]
    losing = [(day, who, "Last") for day in (1, 8, 15, 22) for who in "ABC"]
    chronicle, awards = told(duels(*visit, *regulars, *losing))
    assert (set(chronicle.ranks("Visitor")), set(chronicle.ranks("Last"))) == ({1}, {5})
    steady = {award.player for award in awards if award.kind == "steady"}
    assert steady
    assert steady <= set("ABC")


def test_a_forfeit_is_no_upset():
    assert not winners("upset", duels((1, *"AB")) + duels((2, *"BA"), forfeit=True))


@settings(max_examples=30)
@given(
    st.lists(st.tuples(st.integers(1, 28), st.permutations("ABCDE")), min_size=1, max_size=40),
    st.sampled_from(["elo", "bayes", "glicko2"]),
    st.booleans(),
    st.booleans(),
)
def test_daily_ranks_are_those_of_each_days_board(games, system, divisions, quiet):
    rules = Rulebook(
        Settings(system=system, seasons="monthly", divisions=divisions, decay_skips_quiet_days=quiet)
    )
    matches = duels(*((day, *who[:2]) for day, who in games))
    chronicle, _ = told(matches, rules)
    boards = [
        standings_after(Replay(rules, ("season",)), matches, {who: who for who in "ABCDE"}, day)[1]
        for day in range(rules.calendar.day(matches[0].at), LAST + 1)
    ]
    for row in boards[-1][:]:
        expected = tuple(found.rank if (found := board.of(row.player)) else None for board in boards)
        assert chronicle.ranks(row.player) == expected


@pytest.mark.parametrize(
    ("first", "last", "words"),
    [
        ("2026-01-01", "2026-03-31", "Jan–Mar 2026"),
        ("2026-02-01", "2026-02-28", "Feb 2026"),
        ("2026-02-11", "2026-03-31", "11 Feb–31 Mar 2026"),
        ("2026-10-01", "2027-01-10", "1 Oct 2026–10 Jan 2027"),
    ],
)
def test_a_season_is_named_by_its_dates(first, last, words):
    assert dates(Span(date.fromisoformat(first).toordinal(), date.fromisoformat(last).toordinal())) == words
