"""The course of one puzzle game, inside one transaction: its rounds, its clock and its result."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from bot.files.puzzles import answer_key
from bot.ladder import puzzles as rules
from bot.ladder.matches import Match, Side, places_from
from bot.services.app import App
from bot.services.ledger import log
from bot.services.ledger.changes import Change
from bot.services.managing import events
from bot.services.play import puzzle_pools
from bot.services.reporting import decisions
from db import ladders as ladder_rows
from db import matches, players, puzzles
from db.puzzles import GameRow

# Longer than the time between ticks, so that one of them sees each deadline coming.
ROUND_SECONDS = 45
# Three ticks. If a deadline has gone unnoticed for longer, the bot was not there.
_STALLED_SECONDS = 90
INTERRUPTED = "The bot was interrupted, so this game is unrated."


class Round(NamedTuple):
    code: int
    prompt: str
    answer: str
    grade: int | None
    cap: int
    # The seats that have used their answer.
    spent: list[int]
    scorer: int | None = None


def rounds_of(row: GameRow) -> list[Round]:
    return [Round(*fields) for fields in json.loads(row.rounds)]


def watch_key(row: GameRow) -> tuple[str, int]:
    """In `app.under_way` for as long as this process has seen all of the game."""
    return f"puzzle game {row.id}", row.ladder_id


def is_interrupted(app: App, row: GameRow) -> bool:
    return row.state == "playing" and (
        watch_key(row) not in app.under_way or app.now() > row.deadline + _STALLED_SECONDS
    )


@dataclass(slots=True)
class Course:
    app: App
    change: Change
    row: GameRow

    async def save(self, **fields: Any) -> None:  # noqa: ANN401
        self.row = self.row._replace(**fields)
        await puzzles.save_game(self.change.tx, self.row)

    async def call_off(self, why: str) -> None:
        if self.row.is_open:
            await self.save(state="off", why_off=why)

    async def begin(self) -> None:
        cap = await puzzle_pools.game_cap(self.app, self.change.tx, self.change.ladder, self.row.humans)
        self.app.under_way.add(watch_key(self.row))
        await self.save(state="playing", cap=cap)
        await self._go_on([])

    async def catch_up(self) -> None:
        """Do what the clock says."""
        if is_interrupted(self.app, self.row):
            await self.call_off(INTERRUPTED)
        elif self.app.now() >= self.row.deadline:
            if self.row.state != "playing":
                await self.call_off("The invitation ran out.")
                return
            rounds = rounds_of(self.row)
            for seat in {*range(len(self.row.humans))} - {*rounds[-1].spent}:
                await self._note(seat, rounds[-1], solved=False)
            await self._end_round(rounds, None)

    async def answer(self, seat: int, typed: str | None) -> None:
        """None is a pass."""
        rounds = rounds_of(self.row)
        is_right = typed is not None and answer_key(typed) == answer_key(rounds[-1].answer)
        rounds[-1].spent.append(seat)
        # Whoever is beaten to it has neither solved it nor failed, and is not noted.
        await self._note(seat, rounds[-1], solved=is_right)
        if is_right or len(rounds[-1].spent) == len(self.row.humans):
            await self._end_round(rounds, seat if is_right else None)
        else:
            await self.save(rounds=json.dumps(rounds))

    async def _note(self, seat: int, played: Round, *, solved: bool) -> None:
        await puzzle_pools.note_attempt(
            self.app, self.change.tx, self.change.ladder, self.row.humans[seat], played.code, solved=solved
        )

    async def _end_round(self, rounds: list[Round], scorer: int | None) -> None:
        is_bots_turn = scorer is None and self.row.second_id is None
        if is_bots_turn and rules.bot_solves(rounds[-1].grade or rules.EASIEST, puzzle_pools.CHANCE):
            scorer = 1
        rounds[-1] = rounds[-1]._replace(scorer=scorer)
        await self.save(rounds=json.dumps(rounds))
        await self._go_on(rounds)

    async def _go_on(self, rounds: list[Round]) -> None:
        score = rules.score([each.scorer for each in rounds])
        cap = rules.next_cap(self.row.cap, len(rounds), score[0] - score[1])
        if cap is None:
            await self._finish(score)
        elif len(rounds) >= rules.ROUNDS and not any(each.spent for each in rounds):
            await self.call_off("Nobody answered, so this game is unrated.")
        elif puzzle := await puzzle_pools.deal(
            self.app, self.change.tx, self.change.ladder, self.row.humans, cap, [each.code for each in rounds]
        ):
            new = Round(puzzle.code, puzzle.prompt, puzzle.answer or "", puzzle.grade, cap, [])
            await self.save(rounds=json.dumps([*rounds, new]), deadline=self.app.now() + ROUND_SECONDS)
        else:
            await self.call_off("The pool ran out of puzzles, so this game is unrated.")

    async def _finish(self, score: tuple[int, int]) -> None:
        tx, ladder, now, ids = self.change.tx, self.change.ladder, self.app.now(), self.row.humans
        if self.row.second_id is None:
            await self.save(state="finished")
        elif ladder.settings.closed or ladder.settings.puzzles == "off":
            await self.call_off("The ladder no longer takes puzzle games, so this one is unrated.")
        elif ladder.suspended(now).intersection(ids) or any(
            player.merged_into for player in (await players.by_ids(tx, ids)).values()
        ):
            await self.call_off("A player has been suspended or merged, so this game is unrated.")
        else:
            sides = tuple(map(Side, [(player,) for player in ids], places_from(score, "high"), score))
            number = await ladder_rows.take_numbers(tx, ladder.id, 1)
            stored = log.stored(number, events.valued(ladder, Match(now, sides)), "pending")
            await matches.add(tx, ladder.id, [stored])
            await decisions.decide(self.change, now, None, stored[0], "confirmed", "A puzzle game")
            await self.save(state="finished", number=number)
