"""Believable and awkward charts, for the tests and the benchmark."""

import random
from dataclasses import replace
from datetime import date

from bot.charts.specs import RankChart, RankLine, RatingChart, RatingLine

START = date(2026, 10, 1).toordinal()
PLAYERS = (
    "Mirabel",
    "kestrel_9",
    "Oyelaran",
    "さくら",
    "DeepBlunder",
    "Zoë",
    "Tariq",
    "noodle",
    "Ivo",
    "Wren",
)
SCRIPTS = (
    "さくら名人", "김민준", "محمد الفارس", "אביגיל כהן", "น้ำผึ้ง", "🔥Ace🏆", "अर्जुन", "Дмитрий", "Nguyễn",
    "𝓛𝓾𝓷𝓪 ★",
)  # fmt: skip
ZALGO = "".join(letter + "".join(map(chr, range(0x300, 0x330))) for letter in "Zalgo")
TRICKS = (
    "$$ cash $$", "_under", "`tick`", "W" * 32, ZALGO, "\U00013000\U00013001", "\u3164", "\u202eevil\nname",
    "👨‍👩‍👧 ❤️ 🇯🇵 👍🏽", "꧁༺﷽༻꧂ ဪ",
)  # fmt: skip


def career(name="Mirabel", matches=60, days=80.0, start=START, seed=3, skill=0.62) -> RatingLine:
    """A cautious rating near the lower edge of a band that narrows."""
    rng = random.Random(seed)
    times = sorted(start + 0.5 + rng.random() * days for _ in range(matches))
    mean, deviation = 1500.0, 170.0
    ratings, band = [mean - 2 * deviation], [(mean - 1.96 * deviation, mean + 1.96 * deviation)]
    for _ in times:
        won = rng.random() < skill - (mean - 1500) / 2000
        mean += deviation**2 / 400 * rng.uniform(0.6, 1.4) * (1 if won else -1)
        deviation = max(52, (deviation**-2 + 380**-2) ** -0.5)
        ratings.append(mean - 2 * deviation)
        band.append((mean - 1.96 * deviation, mean + 1.96 * deviation))
    return RatingLine(name, (times[0] if times else start + 0.5, *times), tuple(ratings), tuple(band))


def rating(*lines: RatingLine, idle=0.0, decimals=0) -> RatingChart:
    title = " vs ".join(line.name for line in lines)
    until = max(line.days[-1] for line in lines) + idle
    return RatingChart(title, "Chess · Season 4", lines, until, decimals)


def master() -> RatingChart:
    line = career()
    last = int(line.days[-1])
    decay = ((START + 48, 70), (START + 49, 130), (line.days[42], 70), (line.days[45], 0))
    return rating(replace(line, decay=(*sorted(decay), (last + 3, 70), (last + 4, 130))), idle=8)


def race(names=PLAYERS, days=30, field=14, seed=1, pace=9.0) -> RankChart:
    """The last day's leaders out of a field whose points wander."""
    rng = random.Random(seed)
    points, boards = [rng.gauss(0, 60) for _ in range(field)], []
    for _ in range(days):
        points = [x + rng.gauss(0, 2 * pace) * (rng.random() < 0.3) for x in points]
        boards.append({player: n for n, player in enumerate(sorted(range(field), key=points.__getitem__), 1)})
    lines = [
        RankLine(name, tuple(board[player] for board in boards))
        for name, player in zip(names, boards[-1], strict=False)
    ]
    return ranks(*lines)


def ranks(*lines: RankLine) -> RankChart:
    days = tuple(range(START, START + len(lines[0].ranks)))
    return RankChart("Chess: the top ten", "Season 4", days, lines)


def _small_scale() -> RatingLine:
    line = career(skill=0.45)
    band = tuple(((low - 1400) / 174, (high - 1400) / 174) for low, high in line.band)
    return replace(line, ratings=tuple(sum(edges) / 2 for edges in band), band=band)


CHARTS = {
    "master": master(),
    "newcomer": rating(career(matches=4, days=3), idle=1),
    "versus": rating(career(), career("kestrel_9", 40, 60, START + 15, seed=8), idle=2),
    "no band": rating(replace(career(), band=()), idle=1),
    "one point": rating(career(matches=0)),
    "one minute": rating(career(matches=8, days=1 / 1440)),
    "flat rivals": rating(*(RatingLine(x, (START, START + 9), (1500, 1500)) for x in TRICKS[3:5])),
    "150 years": rating(career("England", 1000, 55_000, date(1872, 11, 30).toordinal())),
    "20,000 points": rating(career("محمد الفارس", 20_000, 900)),
    "small scale": rating(_small_scale(), decimals=2),
    "month": race(),
    "season": race(days=92, field=40),
    "scripts": race(SCRIPTS, days=7, pace=20),
    "tricks": race(TRICKS, days=2, pace=30),
    "one day": race(PLAYERS[:3], days=1),
    "year": race(days=365, field=400, pace=4),
    "all tied": ranks(*(RankLine(name, (1, 1, 1)) for name in PLAYERS)),
    "ties and gaps": ranks(
        RankLine("Climber", (400, 180, 60, 14, 6, 1)),
        RankLine("Twin A", (1, 1, 1, 1, 1, 2)),
        RankLine("Twin B", (2, 1, 1, 2, 2, 2)),
        RankLine("Gap", (3, 3, None, None, 3, 4)),
        RankLine("New", (None, None, None, None, None, 5)),
        RankLine("Gone", (4, 4, 3, 3, None, None)),
    ),
}
