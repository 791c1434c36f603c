"""Failures that last, kept among the notices as `told:AREA:CAUSE` or `untold:AREA:CAUSE`."""

from collections.abc import Mapping

from db.connection import Session


async def standing(tx: Session, ladder_id: int, area: str) -> dict[str, bool]:
    """Each cause, and whether the managers have been told of it."""
    rows = await tx.rows(
        "SELECT topic FROM notices WHERE ladder_id = ? AND topic GLOB ?", (ladder_id, f"*told:{area}:*")
    )
    return {topic.split(":", 2)[2]: topic.startswith("told") for (topic,) in rows}


async def replace(tx: Session, ladder_id: int, area: str, causes: Mapping[str, bool]) -> None:
    await tx.run("DELETE FROM notices WHERE ladder_id = ? AND topic GLOB ?", (ladder_id, f"*told:{area}:*"))
    await tx.run_many(
        "INSERT INTO notices (ladder_id, topic) VALUES (?, ?)",
        [(ladder_id, f"{'told' if told else 'untold'}:{area}:{cause}") for cause, told in causes.items()],
    )


async def first_untold(tx: Session, guild_id: int) -> int | None:
    ladder_id: int | None = await tx.value(
        "SELECT id FROM ladders JOIN notices ON ladder_id = id WHERE guild_id = ? AND topic GLOB 'untold:*'",
        (guild_id,),
    )
    return ladder_id


async def mark_told(tx: Session, ladder_id: int) -> bool:
    """Returns whether there was anything to tell."""
    sql = "UPDATE notices SET topic = substr(topic, 3) WHERE ladder_id = ? AND topic GLOB 'untold:*'"
    return bool(await tx.run(sql, (ladder_id,)))
