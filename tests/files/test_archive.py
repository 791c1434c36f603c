import json
import re

import pytest

from bot.files.archive import FORMAT, VERSION, read_archive
from bot.files.archive_tables import Player
from bot.ladder.refusal import Refusal

ANN = Player(1, 2**63 - 1, "Ann", None, 0, 0, 1500.0, None)


def read(player):
    tables = {"players": {"columns": Player._fields, "rows": [player]}}
    head = {"format": FORMAT, "version": VERSION, "name": "main", "guild_id": 1, "last_number": 0}
    text = json.dumps(head | {"settings": {}, "tables": tables})
    return read_archive(text.encode("utf-8-sig")).tables["players"]


def test_values_are_read_as_other_json_tools_write_them():
    assert read(ANN._replace(id=1.0, discord_id=str(ANN.discord_id), returned=False, start_rating=1500)) == [
        ANN
    ]


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        (ANN._replace(start_rating=float("nan")), 'players has "nan" as start_rating (expected float >= '),
        (ANN._replace(discord_id=2**63), f'"{2**63}" as discord_id (expected int <= '),
        (ANN._replace(name="Ann\ud800"), 'players has "Ann" (not valid Unicode)'),
        (ANN[:3], "(expected array of length 8, got 3)"),
    ],
)
def test_a_wrong_value_is_named(player, cause):
    with pytest.raises(Refusal, match=re.escape(cause)):
        read(player)
