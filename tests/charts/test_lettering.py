import numpy as np
import pytest

from bot.charts.lettering import NAMELESS, drawable, letter
from tests.charts.samples import SCRIPTS, TRICKS, ZALGO

# matplotlib warns of each glyph that its fonts lack.
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("name", [*SCRIPTS, "$$ cash $$", r"$\frac$", "_under", "`tick`", "王小明", "தமிழ்"])
def test_a_name_is_drawn_whole(name):
    lettering = letter(name, 39)
    assert lettering.text == name
    assert lettering.ink.max() > 200


@pytest.mark.parametrize("pair", ["さく", "김민", "با", "אב", "กข", "🔥🏆"])
def test_letters_of_a_script_are_not_all_the_same_box(pair):
    assert not np.array_equal(letter(pair[0], 39).ink, letter(pair[1], 39).ink)


def test_hebrew_runs_from_the_right():
    # Lamed is the only letter that rises above the others.
    lettering = letter("לםםםם", 60)
    assert np.flatnonzero(lettering.ink[3]).min() > 0.75 * lettering.width


def test_arabic_letters_join():
    assert letter("سسسس", 60).ink[:, 4:-4].any(axis=0).all()


@pytest.mark.parametrize("name", ["\U00013000", "\u3164", "\u200b\u200d", " ", "\u0301", "\ud800", "\ue000"])
def test_a_name_with_nothing_to_draw_gets_a_stand_in(name):
    assert letter(name, 39).text == NAMELESS


@pytest.mark.parametrize(
    ("name", "kept"),
    [(ZALGO, "Zalgo"), ("\u202eevil\nname", "evil name"), ("a\U00013000b", "ab"), ("Zoe\u0308", "Zoë")],
)
def test_what_would_upset_a_line_is_dropped(name, kept):
    assert drawable(name) == kept


@pytest.mark.parametrize("name", ["خ\u05b8", "x\u0e49", "名\U0001f3fd", "س\u200d🔥", "aำ", "1\ufe0f\u20e3"])
def test_a_mark_from_another_font_leaves_its_letter_drawable(name):
    assert letter(name, 39).text[0] == name[0]


def test_shortening_goes_by_width_and_not_by_count():
    wide, narrow = letter("W" * 32, 39, room=400), letter("i" * 32, 39, room=400)
    assert narrow.text == "i" * 32
    assert wide.text.endswith("W…")
    assert 400 - 39 < wide.width <= 400


@pytest.mark.parametrize("name", [*SCRIPTS, *TRICKS, "ก" + "\u0e49" * 30, "ក្ក្ក្ក"])
def test_no_name_is_taller_than_a_row(name):
    assert len(letter(name, 39).ink) <= 57
