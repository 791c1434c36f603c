from tests.server import labels, words


async def challenge(server, first, second, **options):
    return (await server.run(first, "challenge", player=second, **options)).response


async def test_a_challenge_shows_odds_and_stakes_and_pings_only_the_challenged(server):
    await server.set(system="elo")
    await server.play(server.alice, server.bob)
    card = await challenge(server, server.alice, server.bob)
    # 32 points apart: an expectation of 0.546, and 32 × 0.454 = 14.5 for a win.
    assert "Alice 55% · Bob 45%" in words(card)
    assert "Alice: a win +15, a loss −17" in words(card)
    assert card.content == server.bob.mention


async def test_each_button_is_for_one_player_and_survives_a_restart(server):
    first, second = [await challenge(server, server.alice, each) for each in (server.bob, server.carol)]
    await server.restart()
    for member, label in ((server.alice, "Accept"), (server.mod, "Decline"), (server.bob, "Withdraw")):
        assert "Only " in words(await server.press(member, first, label))
    await server.press(server.bob, first, "Decline")
    await server.press(server.alice, second, "Withdraw")
    assert "Bob declined" in words(first)
    assert "Alice withdrew" in words(second)
    assert labels(first) == labels(second) == []


async def test_two_acceptances_at_once_put_a_player_in_one_game(server):
    cards = [await challenge(server, server.alice, each) for each in (server.bob, server.carol)]
    await server.together((server.bob, cards[0], "Accept"), (server.carol, cards[1], "Accept"))
    assert sorted(("In progress" in words(card), "Accept" in labels(card)) for card in cards) == [
        (False, True),
        (True, False),
    ]


async def test_accepting_and_withdrawing_at_once_does_one_of_them(server):
    card = await challenge(server, server.alice, server.bob)
    answers = await server.together((server.alice, card, "Withdraw"), (server.bob, card, "Accept"))
    assert sum("is already" in words(answer) for answer in answers) == 1
    assert ("In progress" in words(card)) == ("In progress" in words(await server.run(server.bob, "playing")))


async def test_a_challenge_expires(server):
    card = await challenge(server, server.alice, server.bob)
    server.clock.now += 86_400
    assert "already expired" in words(await server.press(server.bob, card, "Accept"))
    await server.tick()
    assert ("Expired" in words(card), labels(card)) == (True, [])


async def test_challenges_are_capped_and_checked(server):
    async def refusal(member, player, **options):
        return await server.refused(member, "challenge", player=player, **options)

    assert "yourself" in await refusal(server.alice, server.alice)
    assert "odd number" in await refusal(server.alice, server.bob, best_of=4)
    for player in (server.bob, server.carol, server.dave):
        await challenge(server, server.alice, player)
    assert "3 challenges open" in await refusal(server.alice, server.mod)
    assert "open already" in await refusal(server.bob, server.alice)
    for _ in range(2):
        await server.press(server.bob, await challenge(server, server.bob, server.dave), "Withdraw")
    assert "last hour" in await refusal(server.bob, server.dave)
    await server.days_pass(1 / 24)
    assert "Accept" in labels(await challenge(server, server.bob, server.dave))
    await server.set(score_order="low")
    assert "lower score wins" in await refusal(server.carol, server.dave, best_of=3)
