"""The verbs that work on a results file alone."""

import atexit
import gc
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.cli.progress import progress_bar, tracked
from bot.files.dates import DateOrder
from bot.files.reading import MAX_BYTES, read_results
from bot.files.results import Results
from bot.files.standings import Format, write_standings
from bot.ladder.board import standings_after
from bot.ladder.calendar import ALWAYS, Scope
from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.ladder.replay import Replay
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from bot.services.setting_values import setting_named, with_value
from bot.services.typed_times import typed_day

# About 20,000 matches.
_BIG_FILE = 1_500_000


def stop_collecting() -> None:
    # The process is short and makes no cycles, and collecting would take a fifth of its time.
    gc.disable()
    # Python collects on its way out even so, but passes over what is frozen.
    atexit.register(gc.freeze)


def settings_from(changes: list[str]) -> Settings:
    settings = Settings()
    for change in changes:
        name, equals, text = change.partition("=")
        if not equals:
            raise Refusal(f"--set takes KEY=VALUE, such as seasons=off, not “{change}”.")
        settings = with_value(settings, setting_named(name), text)
    return settings


def read_file(file: Path, rules: Rulebook, dates: DateOrder | None) -> Results:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise Refusal(f"{file} is larger than {MAX_BYTES // 10**6} MB. Split it into several files.")
        data = file.read_bytes()
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror}.") from None
    calendar = rules.calendar
    with progress_bar("Reading", None if len(data) > _BIG_FILE else 0):
        today = calendar.day(time.time())
        return read_results(
            data, calendar=calendar, score_order=rules.settings.score_order, today=today, dates=dates
        )


def read_history(file: Path, rules: Rulebook, dates: DateOrder | None) -> Results:
    history = read_file(file, rules, dates)
    if not history.results:
        raise Refusal(f"{file} has no matches.")
    return history


@contextmanager
def writing(out: Path, source: Path) -> Iterator[None]:
    try:
        if out.exists() and out.samefile(source):
            raise Refusal(f"{out} is the results file itself. Choose another name to write to.")
        yield
    except OSError as error:
        raise Refusal(f"Cannot write {out}: {error.strerror}.") from None


def rate(
    file: Path,
    changes: list[str],
    scope: Scope,
    as_of: str | None,
    output: Format,
    dates: DateOrder | None,
    predictions: Path | None,
) -> None:
    stop_collecting()
    rules = Rulebook(settings_from(changes))
    if scope not in rules.settings.scopes:
        raise Refusal("With seasons off there is no season scope. Choose lifetime or year.")
    people, results = read_history(file, rules, dates)
    today = rules.calendar.day(time.time())
    day = (
        rules.calendar.day(results[-1].match.at)
        if as_of is None
        else typed_day(as_of, today, ALWAYS.last - 400)
    )
    if predictions:
        from bot.files.predictions import write_predictions

        with writing(predictions, source=file), predictions.open("w", encoding="utf-8", newline="") as out:
            write_predictions(out, rules, tracked("Predicting", results))
    names: dict[Player, str] = {index: person.name for index, person in enumerate(people)}
    matches = tracked("Rating", [result.match for result in results])
    write_standings(sys.stdout, *standings_after(Replay(rules, (scope,)), matches, names, day), output)
