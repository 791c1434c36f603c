"""The verbs that work on a results file alone."""

import atexit
import gc
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bot.cli.progress import progress_bar, tracked
from bot.files.archive_zip import unzipped
from bot.files.dates import DateOrder
from bot.files.problems import SHOWN, AmbiguousDates, BadRows, UnknownColumns
from bot.files.reading import MAX_BYTES, parse_columns, read_results
from bot.files.results import Results
from bot.files.standings import Format, write_standings
from bot.ladder.board import Standings, Vantage, standings, standings_after
from bot.ladder.calendar import ALWAYS, Scope
from bot.ladder.figures import Figures
from bot.ladder.matches import Player
from bot.ladder.refusal import Refusal
from bot.ladder.replay import Replay
from bot.ladder.rulebook import Rulebook
from bot.ladder.settings import Settings
from bot.services.managing.setting_values import setting_named, with_value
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


def file_bytes(file: Path) -> bytes:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise Refusal(f"{file} is larger than {MAX_BYTES // 10**6} MB. Split it into several files.")
        return file.read_bytes()
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror}.") from None


@contextmanager
def reading(size: int) -> Iterator[None]:
    """Shows progress, and puts the reader's refusals in the command line's terms."""
    try:
        with progress_bar("Reading", None if size > _BIG_FILE else 0):
            yield
    except UnknownColumns as refusal:
        hint = 'To say what a column holds, add for instance --columns "Sieger=winner, Verlierer=loser".'
        raise Refusal(f"{refusal}\n{hint}") from None
    except AmbiguousDates as refusal:
        raise Refusal(f"{refusal}\nAdd --dates day-first or --dates month-first.") from None
    except BadRows as refusal:
        rest = [f"{number}: {cause}" for number, cause in refusal.rows[SHOWN:]]
        raise Refusal("\n".join([str(refusal), *rest])) from None


def read_file(file: Path, rules: Rulebook, dates: DateOrder | None, columns: str | None = None) -> Results:
    data, calendar = unzipped(file_bytes(file), MAX_BYTES), rules.calendar
    with reading(len(data)):
        results = read_results(
            data,
            calendar=calendar,
            score_order=rules.settings.score_order,
            today=calendar.day(time.time()),
            dates=dates,
            columns=parse_columns(columns) if columns else {},
        )
    if not results.results and not results.starts:
        raise Refusal(f"{file} has no matches.")
    return results


def with_starts(rules: Rulebook, results: Results) -> Rulebook:
    figures = Figures(rules.settings)
    return replace(
        rules, starts={index: figures.unscaled(rating) for index, rating in results.starts.items()}
    )


def _newcomers(replay: Replay, names: dict[Player, str], day: int) -> tuple[Vantage, Standings]:
    """The order of a file that has only ratings."""
    for player in replay.rules.starts:
        replay.adjust(replay.rules.calendar.instant(day), player, 0)
    vantage = Vantage(replay, replay.scopes[0], day)
    careers = (
        (each, names[each], replay.career(each)._replace(last_played=day)) for each in replay.rules.starts
    )
    return vantage, standings(vantage, careers)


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
    columns: str | None,
    predictions: Path | None,
) -> None:
    stop_collecting()
    rules = Rulebook(settings_from(changes))
    if scope not in rules.settings.scopes:
        raise Refusal("With seasons off there is no season scope. Choose lifetime or year.")
    history = read_file(file, rules, dates, columns)
    people, results, rules = history.people, history.results, with_starts(rules, history)
    today = rules.calendar.day(time.time())
    day = rules.calendar.day(results[-1].match.at) if results else today
    if as_of is not None:
        day = typed_day(as_of, today, ALWAYS.last - 400)
    if predictions:
        from bot.files.predictions import write_predictions

        with writing(predictions, source=file), predictions.open("w", encoding="utf-8", newline="") as out:
            write_predictions(out, rules, tracked("Predicting", results))
    names: dict[Player, str] = {index: person.name for index, person in enumerate(people)}
    matches = tracked("Rating", [result.match for result in results])
    replay = Replay(rules, (scope,))
    board = standings_after(replay, matches, names, day) if results else _newcomers(replay, names, day)
    write_standings(sys.stdout, *board, output)
