"""Making a backup safe to use in the database's place."""

from bot.services import erasure_codes, ladders, privacy
from bot.services.app import App
from db import erasure, erasure_list, lost_spans, players, uploads
from db import ladders as ladder_rows
from db.backups import Backups
from db.connection import Session
from db.lost_spans import LostSpan

# A Discord id holds the milliseconds since the start of 2015, above its lowest 22 bits.
_DISCORD_EPOCH = 1_420_070_400_000


async def prepare(app: App, backups: Backups) -> int:
    """Returns how many players had to be erased again. It needs nothing from the replaced database."""
    async with app.db.write() as tx:
        # Unlike a file's name or date, this is certainly from before the backup, and by Discord's own clock.
        known_until = ((await lost_spans.newest_message(tx) >> 22) + _DISCORD_EPOCH) / 1000
        await lost_spans.add(tx, LostSpan(known_until, app.now() + 1))
        await lost_spans.outdate_messages(tx)
        return await _erase_again(app, tx, erasure_list.read(backups))


async def lost(app: App) -> list[LostSpan]:
    async with app.db.read() as tx:
        return await lost_spans.listed(tx)


async def lost_before(app: App, at: float) -> list[LostSpan]:
    """Or a host whose clock ran ahead at a restore would refuse new buttons until that time came."""
    async with app.db.write() as tx:
        await lost_spans.end_by(tx, at)
        return await lost_spans.listed(tx)


async def _erase_again(app: App, tx: Session, listed: dict[str, list[str]]) -> int:
    # Where the backup has had an erasure, any record of that member is from after they came back.
    codes = {code for each in listed if await erasure.note_done(tx, each) for code in listed[each]}
    if not codes:
        return 0
    # Any waiting file may name them.
    await uploads.clear(tx)
    secret, erased = await erasure.secret(tx), 0
    for ladder_id in await ladder_rows.all_ids(tx):
        ladder = await ladders.load(app, tx, ladder_id)
        everyone = {row.id: row for row in await players.of_ladder(tx, ladder_id)}
        found = {
            row.merged_into or row.id
            for row in everyone.values()
            if codes & erasure_codes.meaning(secret, ladder, row)
        }
        for player_id in sorted(found):
            await privacy.erase_player(app, tx, ladder, everyone[player_id])
        erased += len(found)
    return erased
