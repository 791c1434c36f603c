"""A Challonge tournament with its participants and matches, from version 1 or 2 of its API."""

import re
from collections.abc import Callable
from typing import Any

from bot.files.games import Entrant, Games
from bot.files.problems import BadValue
from bot.files.results import Results
from bot.files.scorelines import overall
from bot.files.sides import BadMatch
from bot.files.texts import read_name
from bot.ladder.matches import places_from
from bot.ladder.refusal import Refusal

Record = dict[str, Any]

_SET = re.compile(r"(-?\d{1,12}) ?- ?(-?\d{1,12})")
_DISQUALIFIED = -1


def read_challonge(documents: list[Record], games: Games, read_time: Callable[[str], int]) -> Results:
    participants: list[Record] = []
    matches: list[Record] = []
    for document in documents:
        more_participants, more_matches = (_version_2 if "data" in document else _version_1)(document)
        participants += more_participants
        matches += more_matches
    if not participants or not matches:
        raise Refusal(
            "This Challonge file lacks its participants or its matches. "
            "Fetch the tournament with include_participants=1 and include_matches=1."
        )
    # In a group stage, a participant plays under another id.
    names = {
        str(key): each.get("name") or each.get("display_name") or each.get("username")
        for each in participants
        for key in [*(each.get("group_player_ids") or ()), each["id"]]
    }
    for number, match in enumerate(matches, 1):
        try:
            if entrants := _entrants(match, names, games):
                when = match.get("completed_at") or match.get("updated_at") or match.get("started_at")
                games.add(str(match["id"]), read_time(str(when)), entrants)
        except BadMatch as cause:
            games.problems.add(number, f"the match {cause}")
        except BadValue as cause:
            games.problems.add(number, f"a name or date {cause}")
    return games.finish("a Challonge tournament", is_numbered=True)


def _version_1(document: Record) -> tuple[list[Record], list[Record]]:
    tournament = document.get("tournament", document)
    return (
        [each.get("participant", each) for each in tournament.get("participants") or ()],
        [each.get("match", each) for each in tournament.get("matches") or ()],
    )


def _version_2(document: Record) -> tuple[list[Record], list[Record]]:
    """JSON:API resources, under the names that version 1 uses."""
    data = document["data"]
    participants, matches = [], []
    for resource in [*(data if isinstance(data, list) else [data]), *document.get("included", ())]:
        record = resource.get("attributes", {}) | {"id": resource["id"]}
        if resource["type"] == "participant":
            participants.append(record)
        elif resource["type"] == "match":
            related = resource.get("relationships") or record.get("relationships") or {}
            points = record.get("points_by_participant") or [{}, {}]
            for key, scored in zip(("player1", "player2"), points, strict=False):
                linked = (related.get(key) or {}).get("data") or {}
                record[f"{key}_id"] = linked.get("id") or scored.get("participant_id")
            sets = ",".join(f"{a}-{b}" for a, b in record.get("score_in_sets") or ())
            times = record.get("timestamps") or {}
            record["updated_at"] = (
                times.get("updated_at") or times.get("updatedAt") or times.get("created_at")
            )
            matches.append(record | {"scores_csv": sets or record.get("scores")})
    return participants, matches


def _entrants(match: Record, names: Record, games: Games) -> list[Entrant]:
    ids = [str(match.get(key)) for key in ("player1_id", "player2_id")]
    if match["state"] != "complete" or "None" in ids:
        games.count("unfinished game{s}")
        return []
    if not all(map(names.get, ids)):
        raise BadMatch("has a player who is not among the participants. Fetch the tournament again.")
    sets = [(float(a), float(b)) for a, b in _SET.findall(match.get("scores_csv") or "")]
    is_out = [any(each[side] == _DISQUALIFIED for each in sets) for side in (0, 1)]
    winner = str(match.get("winner_id") or "tie")
    is_forfeit = any(is_out) or bool(match.get("forfeited"))
    if all(is_out) or (winner == "tie" and (is_forfeit or not (sets or match.get("tie")))):
        games.count("game{s} with no result")
        return []
    if winner != "tie" and winner not in ids:
        raise BadMatch("was won by neither of its players. Fetch the tournament again.")
    places = [1 if winner in (each, "tie") else 2 for each in ids]
    scores: tuple[float | None, ...] = (None, None)
    if is_forfeit:
        games.count("disqualification{s}", "read as forfeited")
    # The bracket went on with its winner, whatever was typed as the score; often that is 0-0.
    elif sets and places_from(overall(sets), games.order) == places:
        scores = overall(sets)
    return [
        Entrant((read_name(str(names[each])),), place, score, is_forfeit and place > 1)
        for each, place, score in zip(ids, places, scores, strict=True)
    ]
