"""Time and peak memory of `topseed import` as a whole process, on generated duels among 2,000 players.

python -m tests.benchmarks.imports [numbers of matches]
"""

import os
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from time import perf_counter

SIZES = (10_000, 100_000, 1_000_000)
PLAYERS = 2000
END = datetime(2025, 12, 31, tzinfo=UTC)


def generate(path, matches, years):
    random, gap = Random(1), timedelta(days=365 * years) / matches
    with path.open("w") as out:
        out.write("Date,Winner,Loser,Score\n")
        for index in range(matches, 0, -1):
            winner, loser = random.sample(range(PLAYERS), 2)
            out.write(f"{END - index * gap:%Y-%m-%d %H:%M:%S},P{winner},P{loser},3-{random.randrange(3)}\n")


def imported(file):
    """Seconds, seconds of processor time, and peak megabytes."""
    command = [Path(sys.executable).with_name("topseed"), "import", file, "--guild", "1", "--yes"]
    began = perf_counter()
    with subprocess.Popen(command, cwd=file.parent, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    return perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def main(sizes):
    print("| Matches | Years | File MB | Seconds | CPU seconds | Peak MB | Same file again, seconds |")
    print("|---|---|---|---|---|---|---|")
    for matches, years in [(sizes[0], 150), *((size, 1) for size in sizes)]:
        with tempfile.TemporaryDirectory() as folder:
            generate(file := Path(folder, "results.csv"), matches, years)
            (seconds, cpu, peak), again = imported(file), imported(file)[0]
            size = file.stat().st_size / 1e6
        print(
            f"| {matches:,} | {years} | {size:.1f} | {seconds:.1f} | {cpu:.1f} | {peak:.0f} | {again:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or SIZES)
