"""Pools of puzzles, who has met which, and the games that are played with them."""

import json
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from db.connection import Session

State = Literal["invited", "playing", "finished", "off"]


class PuzzleRow(NamedTuple):
    code: int
    prompt: str
    answer: str | None
    given_grade: int | None
    fitted_grade: int | None = None

    @property
    def grade(self) -> int | None:
        return self.fitted_grade or self.given_grade


class GameRow(NamedTuple):
    id: int
    ladder_id: int
    first_id: int
    # None for the bot.
    second_id: int | None
    state: State
    deadline: int
    channel_id: int
    message_id: int | None = None
    cap: int = 1
    rounds: str = "[]"
    number: int | None = None
    why_off: str | None = None

    @property
    def is_open(self) -> bool:
        return self.state in ("invited", "playing")

    @property
    def humans(self) -> list[int]:
        return [self.first_id, *filter(None, [self.second_id])]


_PUZZLES = f"SELECT {', '.join(PuzzleRow._fields)} FROM puzzles WHERE ladder_id = ?"
_GAMES = f"SELECT {', '.join(GameRow._fields)} FROM puzzle_games"
_OPEN = "state IN ('invited', 'playing')"
_OF_GUILD = "ladder_id IN (SELECT id FROM ladders WHERE guild_id = ?1)"
# These players, and the same members on the server's other ladders.
_ACCOUNTS = f"""(SELECT value FROM json_each(?2) UNION SELECT id FROM players WHERE {_OF_GUILD}
    AND discord_id IN (SELECT discord_id FROM players WHERE id IN (SELECT value FROM json_each(?2))))"""


async def pool(tx: Session, ladder_id: int) -> list[PuzzleRow]:
    return [PuzzleRow(*row) for row in await tx.rows(_PUZZLES, (ladder_id,))]


async def get(tx: Session, ladder_id: int, code: int) -> PuzzleRow:
    return PuzzleRow(*(await tx.rows(f"{_PUZZLES} AND code = ?", (ladder_id, code)))[0])


async def grades(tx: Session, ladder_id: int, *, with_answers: bool) -> dict[int, int]:
    """An ungraded puzzle counts as 1."""
    sql = "SELECT code, coalesce(fitted_grade, given_grade, 1) FROM puzzles WHERE ladder_id = ?"
    return dict(await tx.rows(f"{sql} AND (answer IS NOT NULL) = ?", (ladder_id, with_answers)))


async def put(tx: Session, ladder_id: int, rows: Iterable[PuzzleRow]) -> None:
    await tx.run_many(
        "INSERT INTO puzzles VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET prompt = excluded.prompt,"
        " answer = excluded.answer, given_grade = excluded.given_grade",
        [(ladder_id, *row) for row in rows],
    )


async def remove(tx: Session, ladder_id: int, rows: Iterable[PuzzleRow]) -> None:
    await tx.run_many(
        "DELETE FROM puzzles WHERE ladder_id = ? AND code = ?", [(ladder_id, row.code) for row in rows]
    )


async def last_met(tx: Session, guild_id: int, players: list[int]) -> dict[int, int]:
    sql = f"SELECT code, max(met_at) FROM puzzle_attempts WHERE player_id IN {_ACCOUNTS} GROUP BY code"
    return dict(await tx.rows(sql, (guild_id, json.dumps(players))))


async def meet(tx: Session, guild_id: int, ladder_id: int, player: int, code: int, now: int) -> None:
    await tx.run(
        "INSERT INTO puzzle_attempts SELECT ?3, ?4, ?5, ?6, NOT EXISTS (SELECT 1 FROM puzzle_attempts"
        f" WHERE code = ?5 AND player_id IN {_ACCOUNTS}), NULL WHERE true"
        " ON CONFLICT DO UPDATE SET met_at = excluded.met_at, is_first = 0",
        (guild_id, json.dumps([player]), ladder_id, player, code, now),
    )


async def note_attempt(tx: Session, player: int, code: int, *, solved: bool) -> None:
    """Only a first meeting tells how hard a puzzle is."""
    await tx.run(
        "UPDATE puzzle_attempts SET solved = ? WHERE player_id = ? AND code = ? AND is_first",
        (solved, player, code),
    )


async def attempts(tx: Session, ladder_id: int, limit: int) -> list[tuple[int, int, bool]]:
    """The latest at puzzles that are still in the pool."""
    return await tx.rows(
        "SELECT coalesce(merged_into, id), code, solved FROM puzzle_attempts a"
        " JOIN puzzles USING (ladder_id, code) JOIN players ON id = player_id"
        " WHERE a.ladder_id = ? AND solved IS NOT NULL ORDER BY met_at DESC LIMIT ?",
        (ladder_id, limit),
    )


async def of_player(tx: Session, player: int) -> list[tuple[str | None, int, int | None]]:
    """The prompt, when they last met it, and whether they solved it at first sight."""
    return await tx.rows(
        "SELECT prompt, met_at, solved FROM puzzle_attempts LEFT JOIN puzzles USING (ladder_id, code)"
        " WHERE player_id = ? ORDER BY met_at",
        (player,),
    )


async def ask_for_grading(tx: Session, ladder_id: int, due_at: int) -> None:
    await tx.run("INSERT OR IGNORE INTO puzzle_gradings VALUES (?, ?)", (ladder_id, due_at))


async def gradings_due(tx: Session, now: int) -> list[int]:
    return [
        row[0] for row in await tx.rows("SELECT ladder_id FROM puzzle_gradings WHERE due_at <= ?", (now,))
    ]


async def set_grades(tx: Session, ladder_id: int, fitted: Mapping[int, int]) -> None:
    await tx.run("DELETE FROM puzzle_gradings WHERE ladder_id = ?", (ladder_id,))
    await tx.run_many(
        "UPDATE puzzles SET fitted_grade = ? WHERE ladder_id = ? AND code = ?",
        [(grade, ladder_id, code) for code, grade in fitted.items()],
    )


async def add_game(tx: Session, row: GameRow) -> GameRow:
    marks = ", ?" * len(row[1:])
    return row._replace(
        id=await tx.value(f"INSERT INTO puzzle_games VALUES (NULL{marks}) RETURNING id", row[1:])
    )


async def save_game(tx: Session, row: GameRow) -> None:
    columns = ", ".join(f"{name} = ?" for name in GameRow._fields[1:])
    await tx.run(f"UPDATE puzzle_games SET {columns} WHERE id = ?", (*row[1:], row.id))


async def game(tx: Session, ladder_id: int, game_id: int) -> GameRow | None:
    rows = await tx.rows(f"{_GAMES} WHERE ladder_id = ? AND id = ?", (ladder_id, game_id))
    return GameRow(*rows[0]) if rows else None


async def open_games(tx: Session) -> list[GameRow]:
    sql = f"{_GAMES} WHERE {_OPEN} AND (SELECT guild_id FROM ladders WHERE id = ladder_id)"
    return [GameRow(*row) for row in await tx.rows(sql)]


async def open_in_guild(tx: Session, guild_id: int) -> list[GameRow]:
    return [GameRow(*row) for row in await tx.rows(f"{_GAMES} WHERE {_OPEN} AND {_OF_GUILD}", (guild_id,))]


async def clear_games(tx: Session, ladder_id: int, before: int) -> None:
    await tx.run("DELETE FROM puzzle_games WHERE ladder_id = ? AND deadline < ?", (ladder_id, before))
