import io
from datetime import UTC
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.files.results import Person
from bot.files.texts import cell, read_text
from bot.files.writing import write_results
from bot.ladder.calendar import Calendar
from bot.ladder.matches import MAX_SCORE, Match, Side
from tests.files.samples import read

ZONES = st.sampled_from([UTC, *map(ZoneInfo, ["America/New_York", "Australia/Lord_Howe", "Africa/Monrovia"])])
TEXTS = st.sampled_from(
    ["Al", "al", "=1+1", "'=1", "'t Hooft", "\tA", 'a,"b";c', "-", "Ã©", "🎲✨"]
) | st.text(st.characters(codec="utf-8"), min_size=1, max_size=12).map(
    lambda text: read_text(cell(text)) or "Bo"
)
# From the days of local mean time, and through the hour that New York had twice.
TIMES = st.integers(-(4 * 10**9), 4 * 10**9) | st.integers(1730610000, 1730617200)
SCORES = st.none() | st.sampled_from([1.234, -17.125, 1e-7]) | st.floats(-MAX_SCORE, MAX_SCORE)
COUNTS = st.integers(0, 5000)


def written(people, matches, zone=UTC):
    out = io.StringIO()
    write_results(out, people, enumerate(matches, 1), Calendar(zone, "off"))
    return out.getvalue()


@st.composite
def matches(draw):
    players = draw(st.permutations(range(6)))
    ends = sorted(draw(st.sets(st.integers(1, 6), min_size=2)))
    sides = []
    for start, end in zip([0, *ends], ends, strict=False):
        team = tuple(players[start:end])
        frags = draw(st.just(()) | st.tuples(*[st.tuples(COUNTS, COUNTS)] * len(team)))
        sides.append(Side(team, draw(st.integers(1, 3)), draw(SCORES), frags=frags))
    if draw(st.booleans()):
        sides[0] = sides[0]._replace(place=4, score=None, forfeit=True)
    return Match(
        draw(TIMES),
        tuple(sides),
        draw(st.booleans()),
        draw(st.none() | TEXTS),
        draw(st.none() | st.just(12.125) | st.floats(8, 32)),
        draw(st.sampled_from([None, "first_to", "last_alive", "free_for_all"])),
        draw(st.none() | COUNTS),
    )


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(
    st.lists(st.tuples(TEXTS, st.booleans()), min_size=6, max_size=6),
    st.lists(matches(), max_size=4),
    ZONES,
    ZONES,
)
def test_an_export_reads_back_the_same_in_any_zone(names, history, here, there):
    people = {n: Person(name, 2**62 + n if member else None) for n, (name, member) in enumerate(names)}
    history.sort(key=lambda match: match.at)
    back = read(written(people, history, here), zone=there)

    appeared = list(dict.fromkeys(player for match in history for player in match.players))
    assert back.people == [people[player] for player in appeared]
    for number, (match, result) in enumerate(zip(history, back.results, strict=True), 1):
        sides = tuple(side._replace(players=tuple(map(appeared.index, side.players))) for side in match.sides)
        assert (result.label, result.match) == (str(number), match._replace(sides=sides))


def test_an_export_marks_only_the_guests_who_share_a_name():
    people = {"a": Person("Al", 7), "b": Person("AL"), "c": Person("=Cy, Jr")}
    match = Match(1704196800, (Side(("a", "b"), 1, 3.0), Side(("c",), 2, -0.5)))
    assert written(people, [match], ZoneInfo("Europe/Berlin")).splitlines() == [
        "match_id,played_at,player,team,place,score,discord_id,kills,deaths,forfeit,"
        "abandoned,event,event_value,mode,target",
        "1,2024-01-02T13:00:00+01:00,Al,1,1,3,7,,,,,,,,",
        "1,2024-01-02T13:00:00+01:00,AL,1,1,3,guest-2,,,,,,,,",
        '1,2024-01-02T13:00:00+01:00,"\'=Cy, Jr",2,2,-0.5,,,,,,,,,',
    ]


@pytest.mark.parametrize("text", ["=A1", "+1", "-x", "@al", "\t=1", "\r=1", " =1", "'=A1", "''-"])
def test_text_like_a_formula_is_escaped_and_comes_back(text):
    assert cell(text) == f"'{text}"
    assert read_text(cell(text)) == text


@pytest.mark.parametrize("text", ["Al", "'t Hooft", "'", "a=b"])
def test_other_text_is_left_alone(text):
    assert cell(text) == read_text(text) == text
