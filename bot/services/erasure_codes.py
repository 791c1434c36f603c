"""The one-way codes by which a restore knows, in an older copy of the database, those who were erased."""

import hmac

from bot.services.ladders import Ladder
from db.players import PlayerRow


def _code(secret: bytes, *parts: object) -> str:
    return hmac.digest(secret, repr(parts).encode(), "sha256").hex()


def of_request(secret: bytes, member_id: int, guild_id: int | None) -> str:
    """With no server, it is for all of them."""
    return _code(secret, member_id, guild_id)


def of_account(secret: bytes, ladder: Ladder, account: PlayerRow) -> str:
    """For an account that was merged into theirs, which a backup may still have apart."""
    return _code(secret, account.discord_id or (account.id, account.name), ladder.guild_id, ladder.id)


def meaning(secret: bytes, ladder: Ladder, account: PlayerRow) -> set[str]:
    """Every code that would mean this account."""
    codes = {of_account(secret, ladder, account)}
    if account.discord_id:
        codes |= {of_request(secret, account.discord_id, guild_id) for guild_id in (ladder.guild_id, None)}
    return codes
