import gc
import json
import sys
from typing import NamedTuple

import pytest

from bot.cli.main import main

RESULTS = """match_id,played_at,player,team,place,score,discord_id
a,2025-12-30,Ana,1,1,3,11
a,2025-12-30,Ben,2,2,1,
c,2026-01-06,Ana,1,2,0,11
c,2026-01-06,=Cy,2,1,2,
b,2026-01-05,Ben,1,1,2,
b,2026-01-05,=Cy,2,1,2,
"""


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def topseed(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder that holds results.csv."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    (tmp_path / "results.csv").write_text(RESULTS)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["topseed", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        gc.enable()
        return Ran(stopped.value.code, *capsys.readouterr())

    return run
