"""Writing standings for a terminal, a spreadsheet or a program."""

import csv
import json
from collections.abc import Iterable
from typing import Any, Literal, TextIO

from bot.files.texts import cell
from bot.ladder.board import Standing, Vantage
from bot.ladder.figures import Figures

Format = Literal["table", "csv", "json"]

_ALWAYS = ("rank", "player", "points", "rating", "decay", "division", "games", "wins", "draws", "losses")


def record(vantage: Vantage, row: Standing) -> dict[str, Any]:
    form = row.form
    values = row.rank, row.name, row.points, form.rating, row.decay, row.division, form.games, *form[:3]
    reading = {name: value for name, value in vantage.read(form)._asdict().items() if value is not None}
    figures: dict[str, Any] = dict(zip(_ALWAYS, values, strict=True)) | reading
    scale = Figures(vantage.replay.rules.settings)
    if scale.unit != 1:
        figures |= {name: scale.value(figures[name]) for name in ("points", "rating", "mean")}
        figures |= {name: figures[name] / scale.unit for name in ("decay", "deviation")}
    return figures


def write_standings(out: TextIO, vantage: Vantage, rows: Iterable[Standing], output: Format) -> None:
    records = [record(vantage, row) for row in rows]
    if output == "json":
        out.write(json.dumps(records, ensure_ascii=False, indent=1) + "\n")
    elif output == "csv":
        writer = csv.DictWriter(out, list(records[0] if records else _ALWAYS), lineterminator="\n")
        writer.writeheader()
        writer.writerows(each | {"player": cell(each["player"])} for each in records)
    elif not records:
        out.write(f"Nobody has played in this {vantage.scope} yet.\n")
    else:
        out.write(
            f"{'Rank':>5} {'Points':>7} {'Decay':>5}  {'Division':8} {'Won':>5} {'Drawn':>5} {'Lost':>5}  Player\n"
        )
        decimals = Figures(vantage.replay.rules.settings).decimals
        for each in records:
            decay = f"{each['decay']:.{decimals}f}" if each["decay"] else ""
            # The name goes last, so that wide letters spoil no column, and without a terminal's control codes.
            name = "".join(filter(str.isprintable, each["player"]))
            out.write(
                f"{each['rank']:5} {each['points']:7.{decimals}f} {decay:>5}  {each['division']:8} "
                f"{each['wins']:5} {each['draws']:5} {each['losses']:5}  {name}\n"
            )
