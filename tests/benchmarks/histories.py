"""Match histories to measure on: real ones from a folder, small clubs cut from them, and generated ones."""

import csv
from collections import Counter
from datetime import datetime
from itertools import groupby
from math import log, sqrt
from pathlib import Path
from random import Random

from bot.ladder.matches import Match, Side

DAY = 86400
REAL = ("football", "doubles", "f1", "riichi")


def read(path: Path) -> list[Match]:
    matches = []
    with path.open(encoding="utf-8", newline="") as file:
        for _, rows in groupby(csv.DictReader(file), lambda row: row["match_id"]):
            teams = {}
            for row in rows:
                teams.setdefault(row["team"], []).append(row)
            sides = tuple(
                Side(
                    tuple(member["player"] for member in team),
                    int(team[0]["place"]),
                    float(team[0]["score"]) if team[0]["score"] else None,
                )
                for team in teams.values()
            )
            matches.append(Match(int(datetime.fromisoformat(f"{row['played_at']}T12Z").timestamp()), sides))
    return matches


def without_scores(matches: list[Match]) -> list[Match]:
    return [m._replace(sides=tuple(side._replace(score=None) for side in m.sides)) for m in matches]


def window(matches: list[Match], seed: int) -> list[Match]:
    """Up to 200 consecutive matches among fewer than 20 players who often met."""
    random = Random(seed)
    while True:
        later = matches[random.randrange(len(matches) - 200) :][:8000]
        members = set(later[0].players)
        for _ in range(random.randint(8, 19) - len(members)):
            met = Counter()
            for match in later:
                if 0 < len(outsiders := set(match.players) - members) < len(match.players):
                    met.update(dict.fromkeys(sorted(outsiders), len(outsiders) ** -3))
            members.update(player for player, _ in met.most_common(1))
        if len(found := [match for match in later if members.issuperset(match.players)]) >= 60:
            return found[:200]


def _play(random: Random, at: float, teams: list[list[int]], skill: dict[int, float], scored: bool) -> Match:
    luck = random.random()
    lead = (sum(skill[p] for p in teams[0]) - sum(skill[p] for p in teams[1])) / sqrt(len(teams[0]))
    lead += log(luck / (1 - luck))
    # A game to 11, whose margin is a noisy sign of the lead.
    loser = min(9, max(0, round(9 - 1.5 * abs(lead) + random.gauss(0, 1.5))))
    scores = (11.0, float(loser)) if scored else (None, None)
    first, second = teams if lead > 0 else teams[::-1]
    return Match(int(at), (Side(tuple(first), 1, scores[0]), Side(tuple(second), 2, scores[1])))


def club(seed: int, newcomers: float, spread_of_newcomers: float = 1.0, widen: float = 1.0) -> list[Match]:
    """Under 20 players and 200 games. Half join late, better than the founders by `newcomers` logits."""
    random = Random(seed)
    size, games, spread = random.randint(8, 19), random.randint(80, 199), random.uniform(0.5, 1.8)
    spread *= widen
    team, scored, days = random.choice((1, 1, 2)), random.random() < 0.5, random.uniform(30, 500)
    joins = [0 if p < size / 2 else random.uniform(0, 0.85 * games) for p in range(size)]
    keenness = [random.lognormvariate(0, 0.8) for _ in joins]
    skill = {
        p: random.gauss(newcomers, spread * spread_of_newcomers) if joined else random.gauss(0, spread)
        for p, joined in enumerate(joins)
    }
    matches = []
    for game in range(games):
        present = [p for p in skill if joins[p] <= game]
        chosen = sorted(present, key=lambda p: random.expovariate(keenness[p]))[: 2 * team]
        random.shuffle(chosen)
        matches.append(
            _play(random, game * days * DAY / games, [chosen[:team], chosen[team:]], skill, scored)
        )
        for p in chosen:
            skill[p] += random.gauss(0.004, 0.04)
    return matches


def pool(
    seed: int,
    *,
    team: int,
    spread: float,
    drift: float,
    gap: float,
    players: int = 300,
    rosters: bool = False,
    games: int = 8000,
) -> list[Match]:
    """A large ladder over four years, without scores. Newcomers start `gap` weaker, and close it by playing.

    Opponents are of roughly one level. With `rosters`, teams stay together but for transfers.
    """
    random = Random(seed)
    seats = list(range(players))
    skill = {p: random.gauss(0, spread) for p in seats}
    to_gain = dict.fromkeys(seats, 0.0)
    squads = range(0, len(seats), team if rosters else 1)
    keenness = [random.lognormvariate(0, 0.8) for _ in squads]
    matches = []
    for game in range(games):
        if random.random() < 2 * players / games:
            seats[random.randrange(len(seats))] = newcomer = len(skill)
            skill[newcomer], to_gain[newcomer] = random.gauss(-gap, spread), gap
        if rosters and random.random() < 0.05:
            i, j = random.sample(range(len(seats)), 2)
            seats[i], seats[j] = seats[j], seats[i]
        drawn = list(dict.fromkeys(random.choices(squads, keenness, k=12 * team)))
        if rosters:
            teams = [seats[i : i + team] for i in drawn[:3]]
        else:
            teams = [[seats[i] for i in drawn[n * team : (n + 1) * team]] for n in range(3)]
        teams = sorted(
            filter(None, teams), key=lambda t: abs(sum(skill[p] for p in t) - sum(skill[p] for p in teams[0]))
        )
        matches.append(_play(random, game * 1461 * DAY / games, teams[:2], skill, scored=False))
        for p in teams[0] + teams[1]:
            skill[p] += random.gauss(0.03 * to_gain[p], drift)
            to_gain[p] *= 0.97
    return matches


def races(seed: int, games: int = 1000) -> list[Match]:
    """Free-for-alls of 3 to 8 among 60 players, by place alone, with as many lucky days as unlucky ones."""
    random = Random(seed)
    skill = [random.gauss(0, 1.3) for _ in range(60)]
    matches = []
    for game in range(games):
        field = random.sample(range(len(skill)), random.randint(3, 8))
        field.sort(key=lambda p: -random.gauss(skill[p], 1.2))
        matches.append(Match(game * DAY // 3, tuple(Side((p,), place) for place, p in enumerate(field, 1))))
        for p in field:
            skill[p] += random.gauss(0, 0.04)
    return matches


CLUBS = {
    "strong newcomers": (1.0,),
    "weak newcomers": (-1.0,),
    "mixed newcomers": (0.0, 1.4),
    "lopsided, strong newcomers": (1.5, 1.0, 2.2),
}
POOLS = {
    "chess-like": {"team": 1, "spread": 1.6, "drift": 0.03, "gap": 0.7},
    "volatile duels": {"team": 1, "spread": 0.9, "drift": 0.12, "gap": 0.3},
    "lucky duels": {"team": 1, "spread": 0.4, "drift": 0.01, "gap": 0.0},
    "2v2 pick-up": {"team": 2, "spread": 1.3, "drift": 0.03, "gap": 0.7},
    "2v2 office": {"team": 2, "spread": 1.3, "drift": 0.015, "gap": 1.0, "players": 30},
    "5v5 pick-up": {"team": 5, "spread": 1.2, "drift": 0.02, "gap": 0.7},
    "5v5 rosters": {"team": 5, "spread": 1.2, "drift": 0.06, "gap": 0.7, "rosters": True},
}
