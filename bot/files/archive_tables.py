"""The tables of an archive, and what each column may hold. To add one: a class, and a line in `TABLES`."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from bot.ladder.calendar import ALWAYS
from bot.ladder.divisions import MASTER
from bot.ladder.matches import MAX_PLAYERS, MAX_SCORE
from bot.ladder.settings import Mode

# A column that is annotated with a table's name holds ids of its rows, which change when it is restored.
PlayerId = Annotated[int, "players"]
OptionalPlayerId = Annotated[int | None, "players"]
OptionalImportId = Annotated[int | None, "imports"]

_LARGEST = 2**63 - 1

Whole = Annotated[int, Meta(ge=0, le=10**12)]
Number = Annotated[int, Meta(ge=1, le=10**12)]
Snowflake = Annotated[int, Meta(ge=1, le=_LARGEST)]
Flag = Annotated[int, Meta(ge=0, le=1)] | bool
Day = Annotated[int, Meta(ge=ALWAYS.first, le=ALWAYS.last)]
# From the year 999 to the year 9000.
Time = Annotated[int, Meta(ge=-30_640_000_000, le=221_850_000_000)]
Points = Annotated[float, Meta(ge=-1e8, le=1e8)]
Score = Annotated[float, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]
EventValue = Annotated[float, Meta(ge=8, le=32)]
Name = Annotated[str, Meta(min_length=1, max_length=100)]
Text = Annotated[str, Meta(max_length=6000)]
Status = Literal["pending", "disputed", "confirmed", "cancelled", "voided"]


class Player(NamedTuple):
    id: PlayerId
    discord_id: Snowflake | None
    name: Name
    merged_into: OptionalPlayerId
    returned: Flag
    is_erased: Flag
    start_rating: Points | None
    suspended_until: Time | None


class Season(NamedTuple):
    first_day: Day
    last_day: Day


class SeasonName(NamedTuple):
    first_day: Day
    name: Name


class Final(NamedTuple):
    scope: Literal["season", "year"]
    first_day: Day
    last_day: Day
    games: Whole


class FinalPlace(NamedTuple):
    scope: Literal["season", "year"]
    last_day: Day
    player_id: PlayerId
    rank: Number
    previous_rank: Number | None
    points: Points
    decay: Whole
    progress: Annotated[int, Meta(ge=0, le=MASTER)]
    wins: Whole
    draws: Whole
    losses: Whole
    streak: Annotated[int, Meta(ge=-(10**12), le=10**12)]
    peak: Points
    ranks: Annotated[str, Meta(pattern=r"^\[(null, )*([1-9][0-9]{0,8}, )*[1-9][0-9]{0,8}\]\Z")] | None


class FinalAward(NamedTuple):
    scope: Literal["season", "year"]
    last_day: Day
    kind: Literal["steady", "top", "climb", "upset", "beaten", "games", "streak"]
    player_id: PlayerId
    value: Points
    worst: Number | None
    best: Number | None
    number: Number | None


class Event(NamedTuple):
    name: Name
    value: EventValue


class Leave(NamedTuple):
    player_id: PlayerId
    first_day: Day
    last_day: Day


class Import(NamedTuple):
    id: Annotated[int, "imports"]
    source: Text
    timezone: Name | None
    first_number: Number
    matches: Whole
    created_at: Time


class ImportedPlayer(NamedTuple):
    player_id: PlayerId
    import_id: OptionalImportId


class ImportedStart(NamedTuple):
    import_id: Annotated[int, "imports"]
    player_id: PlayerId
    rating: Points
    replaced: Points | None


class Match(NamedTuple):
    number: Number
    played_at: Time
    status: Status
    abandoned: Flag
    event: Text | None
    event_value: EventValue | None
    mode: Mode | None
    target: Whole | None
    import_id: OptionalImportId
    origin: Annotated[int, Meta(ge=-(2**63), le=_LARGEST)] | None
    reporter_id: OptionalPlayerId
    reported_at: Time | None
    decider_id: OptionalPlayerId
    points: Points | None


class Seat(NamedTuple):
    number: Number
    seat: Annotated[int, Meta(ge=0, lt=MAX_PLAYERS)]
    side: Whole
    player_id: PlayerId
    place: Whole
    score: Score | None
    forfeit: Flag
    kills: Whole | None
    deaths: Whole | None


class Response(NamedTuple):
    number: Number
    player_id: PlayerId
    agrees: Flag
    reason: Text | None


class Audit(NamedTuple):
    at: Time
    actor_id: OptionalPlayerId
    action: Name
    number: Number | None
    subject_id: OptionalPlayerId
    detail: str
    reason: Text | None


class Puzzle(NamedTuple):
    code: Annotated[int, Meta(ge=0, le=_LARGEST)]
    prompt: Annotated[str, Meta(min_length=1, max_length=300)]
    answer: Name | None
    given_grade: Annotated[int, Meta(ge=1, le=10)] | None
    fitted_grade: Annotated[int, Meta(ge=1, le=10)] | None


class PuzzleAttempt(NamedTuple):
    player_id: PlayerId
    code: Annotated[int, Meta(ge=0, le=_LARGEST)]
    met_at: Time
    is_first: Flag
    solved: Flag | None


class Table(NamedTuple):
    row: Any
    order: str
    # The values that a restored row has in columns which are not archived.
    fixed: Mapping[str, object] = MappingProxyType({})


# In the order in which they are restored.
TABLES = {
    # Consent to direct messages is for each member to give again.
    "players": Table(Player, "id", {"revision": 0, "warning_due_at": None}),
    "seasons": Table(Season, "first_day"),
    "season_names": Table(SeasonName, "first_day"),
    "finals": Table(Final, "scope, last_day", {"state": "done", "tried_at": None}),
    "final_places": Table(FinalPlace, "scope, last_day, player_id"),
    "final_awards": Table(FinalAward, "scope, last_day, kind, player_id"),
    "events": Table(Event, "name"),
    "leave": Table(Leave, "player_id, first_day"),
    "holds": Table(Leave, "player_id, first_day, last_day", {"game_id": None}),
    "imports": Table(Import, "id", {"state": "live"}),
    "imported_players": Table(ImportedPlayer, "player_id"),
    "imported_starts": Table(ImportedStart, "import_id, player_id"),
    # A waiting report has no card to be disputed on any more, so it is left to the moderators.
    "matches": Table(Match, "number", {"reminded": 1, "counts_at": None}),
    "seats": Table(Seat, "number, seat"),
    "responses": Table(Response, "number, player_id"),
    "puzzles": Table(Puzzle, "code"),
    "puzzle_attempts": Table(PuzzleAttempt, "player_id, code"),
    "audit": Table(Audit, "id", {"id": None, "unsent": 0}),
}

LEFT_OUT = {
    "erased": "Its codes mean nothing without this installation's secret.",
    "cards": "The messages carry the old ladder's buttons.",
    "proposals": "So do these.",
    "posts": "The new ladder has posted nothing.",
    "notices": "Its managers may be others.",
    "roles": "A role belongs to one ladder, and to the manager who mapped it.",
    "role_grants": "The new ladder has given no roles.",
    "role_syncs": "Nor has it compared any.",
    "absentees": "Its server may have other members.",
    "queues": "Nobody is waiting for a game on the new ladder.",
    "queue_arrivals": "Nor has anyone been.",
    "queue_entries": "Each player joins its queue for themselves.",
    "ready_checks": "Their messages carry the old ladder's buttons.",
    "queue_panels": "So do these.",
    "games": "Their cards carry the old ladder's buttons. Their results are in the log.",
    "game_players": "They belong to the games.",
    "challenges": "Each is for its player to make again.",
    "puzzle_games": "A game lasts minutes, and its result is in the log.",
    "puzzle_gradings": "The next attempt asks for one.",
    "generations": "It is derived from the log.",
}
