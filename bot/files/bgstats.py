"""The plays in an export from the app BG Stats."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from bot.files.games import Entrant, Games
from bot.files.problems import BadValue, UnknownColumns, listed, quoted
from bot.files.results import Results
from bot.files.sides import BadMatch, agreed
from bot.files.texts import folded, read_name
from bot.ladder.matches import MAX_PLAYERS, ScoreOrder, places_from

Record = dict[str, Any]

# The app keeps a score as it was typed, which may be a sum.
_TERM = r"\d{1,10}(?:\.\d+)?"
_SUM = re.compile(rf"[-+]?{_TERM}(?:[-+]{_TERM}){{0,99}}")


def read_bgstats(
    export: Record, games: Games, read_time: Callable[[str], int], columns: Mapping[str, str]
) -> Results:
    titles = {game["id"]: game for game in export["games"]}
    names = _names(export["players"])
    wanted = _wanted([str(game["name"]) for game in titles.values()], columns)
    kept = []
    for number, play in enumerate(export["plays"], 1):
        game = titles[play["gameRefId"]]
        if not wanted or folded(game["name"]) in wanted:
            try:
                if entrants := _entrants(play, game, names, games):
                    kept.append((number, play, read_time(str(play["playDate"])), entrants))
            except BadValue as cause:
                games.problems.add(number, f"a name or date {cause}")
    played = [str(titles[key]["name"]) for key in dict.fromkeys(play["gameRefId"] for _, play, _, _ in kept)]
    if len(played) > 1:
        games.notes.append(
            f"{len(played):,} games are rated together by places alone: {listed(played)}. "
            "To read only one, give its name as a column that holds game."
        )
    for number, play, at, entrants in kept:
        # One game's points mean nothing beside another's.
        placed = [each._replace(score=None) for each in entrants] if len(played) > 1 else entrants
        try:
            games.add(str(play.get("uuid", number)), at, placed)
        except BadMatch as cause:
            games.problems.add(number, f"the play {cause}")
    return games.finish("a BG Stats export")


def _wanted(titles: list[str], columns: Mapping[str, str]) -> set[str]:
    known = set(map(folded, titles))
    for title, role in columns.items():
        if folded(title) not in known or folded(role) != "game":
            raise UnknownColumns(
                f"{quoted(f'{title}={role}')} does not choose a game of this export, as Catan=game would. "
                f"It has {listed(titles, 20)}."
            )
    return set(map(folded, columns))


def _names(players: list[Record]) -> dict[object, str | None]:
    """None for the anonymous player, who stands for any number of people. Namesakes get a number."""
    names: dict[object, str | None] = {}
    uses: Counter[str] = Counter()
    for player in players:
        name = str(player["name"])
        uses[folded(name)] += 1
        numbered = f"{name} ({uses[folded(name)]})" if uses[folded(name)] > 1 else name
        names[player["id"]] = None if player.get("isAnonymous") else numbered
    return names


def _entrants(play: Record, game: Record, names: dict[object, str | None], games: Games) -> list[Entrant]:
    seats: list[Record] = (play.get("playerScores") or [])[: MAX_PLAYERS + 1]
    teams: dict[object, list[Record]] = {}
    for at, seat in enumerate(seats):
        is_in_team = play.get("usesTeams") and seat.get("team") not in (None, "")
        teams.setdefault(str(seat["team"]) if is_in_team else at, []).append(seat)
    sides = list(teams.values())
    won = [any(seat.get("winner") for seat in side) for side in sides]
    if play.get("ignored") or play.get("incomplete"):
        games.count("ignored or incomplete play{s}")
        return []
    if len(sides) < 2 or (game.get("cooperative") and len(set(won)) == 1):
        games.count("solo or cooperative play{s}")
        return []
    scores = [] if game.get("noPoints") else [score for side in sides if (score := _score(side)) is not None]
    scores = scores if len(scores) == len(sides) else []
    places = _places(sides, won, scores, "high" if game.get("highestWins", True) else "low")
    if not places:
        games.count("play{s} with no result")
        return []
    # A ladder reads a margin in its own direction, so scores that run the other way are dropped.
    scored = places_from(scores, games.order)
    keeps_scores = bool(scores) and [p for _, p in sorted(zip(places, scored, strict=True))] == sorted(scored)
    entrants = []
    for at, side in enumerate(sides):
        who = [names[seat["playerRefId"]] for seat in side]
        if all(who):
            entrants.append(
                Entrant(
                    tuple(read_name(str(name)) for name in who),
                    places[at],
                    scores[at] if keeps_scores else None,
                )
            )
    if len(entrants) < 2:
        games.count("play{s} against anonymous players")
        return []
    if len(entrants) < len(sides):
        games.count("play{s}", "read without anonymous players")
    closed_up = places_from([each.place for each in entrants], "low")
    return [each._replace(place=place) for each, place in zip(entrants, closed_up, strict=True)]


def _score(side: list[Record]) -> float | None:
    texts = [str(seat.get("score")).replace(" ", "").replace(",", ".") for seat in side]
    sums = agreed(sum(map(float, re.findall(rf"[-+]?{_TERM}", t))) for t in texts if _SUM.fullmatch(t))
    return sums[0] if len(sums) == 1 else None


def _places(sides: list[list[Record]], won: list[bool], scores: list[float], order: ScoreOrder) -> list[int]:
    """Those marked as winners come first. The app's ranks order the rest, or else the scores do."""
    ranks = [max(int(seat.get("rank") or 0) for seat in side) for side in sides]
    if not all(ranks):
        ranks = places_from(scores, order) if scores else []
        # A winner who is not the best scorer shows that the scores did not decide this play.
        if ranks and any(is_winner and rank > 1 for is_winner, rank in zip(won, ranks, strict=True)):
            ranks = []
    if not ranks and not any(won):
        return []
    return places_from(
        [0 if w else rank for w, rank in zip(won, ranks or [1] * len(won), strict=True)], "low"
    )
