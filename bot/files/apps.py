"""JSON that another program wrote."""

import json
from collections.abc import Callable, Mapping

from bot.files.bgstats import read_bgstats
from bot.files.challonge import read_challonge
from bot.files.games import Games
from bot.files.problems import Problems
from bot.files.results import Results
from bot.ladder.matches import ScoreOrder
from bot.ladder.refusal import Refusal

# Parsed, JSON takes many times its size in memory.
MAX_JSON = 50_000_000


def read_json(
    text: str, order: ScoreOrder, read_time: Callable[[str], int], columns: Mapping[str, str]
) -> Results:
    if len(text) > MAX_JSON:
        raise Refusal(f"The JSON file is larger than {MAX_JSON // 10**6} MB. Split it into several files.")
    try:
        parsed = json.loads(text)
        documents = parsed if isinstance(parsed, list) else [parsed]
        if "plays" in parsed:
            return read_bgstats(parsed, Games(Problems("Play"), order), read_time, columns)
        if documents[0].keys() & {"tournament", "participants", "data", "match", "participant"}:
            return read_challonge(documents, Games(Problems("Match"), order), read_time)
    except json.JSONDecodeError as error:
        raise Refusal(f"Line {error.lineno}: the JSON is damaged or cut short. Export it again.") from None
    # What a document of another structure raises, wherever it first differs.
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError):
        pass
    raise Refusal(
        "This JSON is not a whole Challonge tournament or BG Stats export. Export it again, or use CSV."
    )
