import pytest

from bot.ladder.refusal import Refusal
from bot.ladder.settings import Settings
from bot.services.managing.setting_values import with_value


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        *[("public", text, True) for text in ("on", "Yes", "y", "TRUE", "1")],
        *[("decay", text, False) for text in ("Off", "no", "false", "0")],
        *[("leave_days", text, 5) for text in ("+5", "05", "5.0", " 5 ")],
        ("carry_over", ".5", 0.5),
        ("win_bonus", "1e2", 100.0),
        ("channel", "1234567890123456789", 1234567890123456789),
        ("repeat_limit", "off", None),
        ("zone_mode", "Last alive", "last_alive"),
    ],
)
def test_a_value_is_read_as_people_type_it(name, text, value):
    assert repr(getattr(with_value(Settings(), name, text), name)) == repr(value)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *[("win_bonus", text) for text in ("nan", "inf", "-1", "101", "")],
        *[("repeat_limit", text) for text in ("0", "5.5", "1e2", "true")],
        ("decay", "-1"),
        ("system", "trueskill"),
    ],
)
def test_a_wrong_value_is_refused_with_what_the_setting_takes(name, text):
    with pytest.raises(Refusal, match=f"is not a value of {name}. It takes "):
        with_value(Settings(), name, text)
