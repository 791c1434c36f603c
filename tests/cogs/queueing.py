"""Steps that the tests of the queue share."""

from bot.services import ladders
from bot.services.play import games
from tests.server import labels, words


def checks(server, channel=None):
    return [post for post in server.posts(channel) if "Ready" in labels(post)]


def pinged(check):
    return {int(mention[2:-1]) for mention in check.content.split()}


async def join(server, *members):
    for member in members:
        server.clock.now += 1
        reply = await server.run(member, "queue join")
    return reply


async def matched(server, *members):
    """The Ready check of exactly these members, once they have joined."""
    await join(server, *members)
    (check,) = [each for each in checks(server) if pinged(each) == {member.id for member in members}]
    return check


def now_showing(server, message):
    return next(each for each in server.channel.history() if each.id == message.id)


async def status(server, member):
    return words(await server.run(member, "queue status"))


async def minutes_pass(server, minutes):
    server.clock.now += 60 * minutes
    await server.tick()


async def playing(server):
    ladder = await ladders.find(server.app, server.guild.id, None)
    async with server.app.db.read() as tx:
        return len(await games.busy(tx, ladder))
