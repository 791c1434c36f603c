"""Results as people type them: `3-1`, or `@A @B 13, @C @D 7`."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from bot.ladder.matches import MAX_PLAYERS, MAX_SCORE, Player, ScoreOrder, Side, places_from
from bot.ladder.refusal import Refusal

DuelResult = Literal["win", "loss", "draw", "they forfeited", "I forfeited", "abandoned"]

_NUMBER = r"[-−+]?\d+(?:\.\d+)?"
_SCORE = re.compile(rf"\s*({_NUMBER})\s*(?:[-–—:/x]|to|\s)\s*({_NUMBER})\s*")
_MENTION = re.compile(r"<@!?(\d{1,19})>")
_SEPARATOR = re.compile(r"([,;\n>=]|\s(?:vs?\.?|beat|beats)\s)", re.IGNORECASE)
_PLACE = re.compile(r"\s*(?:#(\d+)|(\d+)(?:st|nd|rd|th|[.):]))[.):]?(?=\s|@)", re.IGNORECASE)
_TRAILING_SCORE = re.compile(rf"[\s:(]+({_NUMBER})(?:\s*(?:pts|points))?\)?\s*$", re.IGNORECASE)
_FORFEIT = re.compile(r"\s+\(?(?:ff|forfeit(?:ed|s)?|dq|no[- ]show)\)?\s*$", re.IGNORECASE)
_FRAGS = re.compile(r"\s\(?(\d{1,6}) ?/ ?(\d{1,6})\)?\s*$")
_JOINER = re.compile(r"(?:\s+and|\s*[&+])\s*$", re.IGNORECASE)
_EXAMPLE = "Type the sides best first, like @A @B 13, @C @D 7"
# Stands in for a mention while the text is cut up, since a mention holds `>` and digits.
_HELD = "\x00"


def _number(text: str) -> float:
    value = float(text.replace("−", "-").replace(",", "."))
    if abs(value) > MAX_SCORE:
        raise Refusal(f"A score can be at most {MAX_SCORE:,.0f}.")
    return value


def pair(text: str, order: str = "yours and then theirs") -> tuple[float, float]:
    halves = re.sub(r"(?<!\d)½", "0.5", text).replace("½", ".5")
    if not (found := _SCORE.fullmatch(re.sub(r"(?<=\d),(?=\d\d?\b)", ".", halves))):
        raise Refusal(f"I can't read the score “{text}”. Type {order}, like 3-1.")
    return _number(found[1]), _number(found[2])


def duel(
    me: Player, them: Player, result: DuelResult, score: str | None, order: ScoreOrder
) -> tuple[Side, ...]:
    """The sides of a duel as one of its players tells it, their own score first."""
    if me == them:
        raise Refusal("You can't play against yourself. Pick your opponent.")
    places = {"win": [1, 2], "they forfeited": [1, 2], "loss": [2, 1], "I forfeited": [2, 1]}.get(
        result, [1, 1]
    )
    scores: tuple[float | None, float | None] = (None, None)
    if score is not None:
        if result not in ("win", "loss", "draw"):
            raise Refusal("A forfeited or abandoned game has no score. Leave the score out.")
        scores = typed = pair(score)
        if places_from(typed, order) != places:
            raise Refusal(
                f"The score {score} doesn't fit a {result}. Type your own score first; "
                f"the {order}er score wins on this ladder."
            )
    sides = (
        Side((me,), places[0], scores[0], result == "I forfeited"),
        Side((them,), places[1], scores[1], result == "they forfeited"),
    )
    return tuple(sorted(sides, key=lambda side: side.place))


def scores_as_kills(sides: tuple[Side, ...]) -> tuple[Side, ...]:
    """A duel on a ladder that counts kills: one player's score is the other's deaths."""
    first, second = (side.score for side in sides)
    if first is None or second is None:
        return sides
    if not all(score >= 0 and score.is_integer() for score in (first, second)):
        raise Refusal("On this ladder the score is each player's kills, like 10-4.")
    frags = int(first), int(second)
    return sides[0]._replace(frags=(frags,)), sides[1]._replace(frags=((frags[1], frags[0]),))


class _TypedSide(NamedTuple):
    who: tuple[int | str, ...]
    frags: tuple[tuple[int, int], ...]
    place: int | None
    score: float | None
    forfeit: bool
    tied_with_previous: bool


def group(text: str, order: ScoreOrder, is_name: Callable[[str], bool]) -> tuple[Side, ...]:
    """The sides of any match. Each player is a Discord id, or a name as typed.

    `is_name` tells whether a closing number belongs to a name, as in `Agent 47`.
    """
    if found := re.search(r"(?<![\w@!])\d+,\d+\b(?![.):])", text):
        raise Refusal(f"Commas part the sides, so write {found[0]} without one, or with a decimal point.")
    ids = iter([int(found) for found in _MENTION.findall(text)])
    pieces = _SEPARATOR.split(_MENTION.sub(f" @{_HELD} ", text.replace(_HELD, "")))
    typed = [
        _side(piece, separator == "=", lambda: next(ids), is_name)
        for separator, piece in zip([",", *pieces[1::2]], pieces[::2], strict=True)
        if piece.strip()
    ]
    if len(typed) < 2:
        raise Refusal(f"A match needs two sides or more, with commas between them. {_EXAMPLE}.")
    if sum(len(side.who) for side in typed) > MAX_PLAYERS:
        raise Refusal(f"A match can have at most {MAX_PLAYERS} players.")
    if re.search(r"\svs?\.?\s", text, re.IGNORECASE) and typed[0].score is typed[0].place is None:
        raise Refusal(f"“vs” doesn't say who won. {_EXAMPLE}.")
    finishers = [side for side in typed if not side.forfeit]
    if not finishers:
        raise Refusal("If every side walked out, report the game as abandoned.")
    if len(finishers) == 1 and finishers[0].score is not None:
        raise Refusal("A forfeited game has no score. Leave the score out.")
    if any(side.frags for side in finishers) and any(len(side.frags) != len(side.who) for side in finishers):
        raise Refusal("Give kills and deaths for every player or for none, like @A 15/3, @B 9/12.")
    places = _places(finishers, order)
    sides = [
        Side(side.who, place, side.score, frags=side.frags)
        for side, place in zip(finishers, places, strict=True)
    ]
    sides += [Side(side.who, len(finishers) + 1, forfeit=True) for side in typed if side.forfeit]
    return tuple(sorted(sides, key=lambda side: side.place))


def _side(text: str, tied: bool, next_id: Callable[[], int], is_name: Callable[[str], bool]) -> _TypedSide:
    place = score = None
    if found := _PLACE.match(text):
        place, text = int(found[1] or found[2]), text[found.end() :]
    text, forfeit = _FORFEIT.subn("", text)
    if (found := _TRAILING_SCORE.search(text)) and not (
        _FRAGS.search(text) or is_name(text.rpartition("@")[2])
    ):
        if forfeit:
            raise Refusal("A side that forfeited has no score. Leave its score out.")
        score, text = _number(found[1]), text[: found.start()]
    who: list[int | str] = []
    frags = []
    for word in text.split("@"):
        name = word if is_name(word) else _JOINER.sub("", word)
        if not is_name(name) and (found := _FRAGS.search(name)):
            frags.append((int(found[1]), int(found[2])))
            name = name[: found.start()]
        name = name.strip()
        if name.startswith(_HELD) and name != _HELD:
            raise Refusal(f"I can't read “{name[1:].strip()}”. A side has one score, at its end. {_EXAMPLE}.")
        if name:
            who.append(next_id() if name == _HELD else name)
    if not who:
        raise Refusal(f"One of the sides has no player. {_EXAMPLE}.")
    return _TypedSide(tuple(who), tuple(frags), place, score, bool(forfeit), tied)


def _places(sides: list[_TypedSide], order: ScoreOrder) -> list[int]:
    """Numbered places, else the scores, else the order typed."""
    scores = [side.score for side in sides if side.score is not None]
    stated = [side.place for side in sides if side.place is not None]
    for given, what in ((scores, "score"), (stated, "place")):
        if 0 < len(given) < len(sides):
            raise Refusal(f"Give every side a {what}, or none of them.")
    if stated:
        places = places_from(stated, "low")
        # Places may break a tie in the scores, but not overturn them.
        by_place = [rank for _, rank in sorted(zip(places, places_from(scores, order), strict=False))]
        if scores and (
            by_place != sorted(by_place) or len({*zip(places, scores, strict=True)}) > len({*places})
        ):
            raise Refusal(f"The scores don't fit the places: the {order}er score wins on this ladder.")
        return places
    if scores:
        if any(side.tied_with_previous and side.score != scores[i] for i, side in enumerate(sides[1:])):
            raise Refusal("Sides joined by = tied, so their scores must be equal.")
        return places_from(scores, order)
    places = []
    for position, side in enumerate(sides, 1):
        places.append(places[-1] if side.tied_with_previous and places else position)
    return places
