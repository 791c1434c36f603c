"""Checks the starter anagrams against SCOWL, and scrambles them again.

    apt-get install wamerican-small wbritish-small wamerican-insane wbritish-insane
    python -m tests.benchmarks.starter_pool [--write] [--lists /usr/share/dict]

To add a word, add a row with any prompt to the file and run this with --write.
"""

import argparse
import csv
import unicodedata
from collections import defaultdict
from pathlib import Path
from random import Random

POOL = Path(__file__).parents[2] / "bot" / "files" / "starter" / "anagrams.csv"


def gives_away(prompt, word):
    """A letter in its place, or two that are neighbours in the word, either way round."""
    pairs = {word[at : at + 2] for at in range(len(word) - 1)}
    return any(map(str.__eq__, prompt, word)) or any(pair in prompt or pair[::-1] in prompt for pair in pairs)


def scramble(word):
    chance = Random(word)
    for _ in range(200_000):
        prompt = "".join(chance.sample(word, len(word)))
        if not gives_away(prompt, word):
            return prompt
    raise SystemExit(f"{word} has no good scramble. Take it out.")


def letters(word):
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", word))).upper()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lists", type=Path, default=Path("/usr/share/dict"))
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()

    def listed(size):
        names = (f"{land}-english-{size}" for land in ("american", "british"))
        return [set((options.lists / name).read_text("utf-8").split()) for name in names]

    familiar, everything = set.intersection(*listed("small")), set.union(*listed("insane"))
    anagrams = defaultdict(set)
    for word in map(letters, everything):
        anagrams["".join(sorted(word))].add(word)
    words = sorted({row["answer"] for row in csv.DictReader(POOL.read_text("utf-8").splitlines())})
    for word in words:
        if len(word) != 9 or word.lower() not in familiar or anagrams["".join(sorted(word))] != {word}:
            raise SystemExit(f"{word} is not a familiar nine-letter word with no second anagram.")
    rebuilt = "prompt,answer\n" + "".join(f"{scramble(word)},{word}\n" for word in words)
    if options.write:
        POOL.write_text(rebuilt, "utf-8")
    elif rebuilt != POOL.read_text("utf-8"):
        raise SystemExit("The scrambles differ. Run this with --write.")
    print(f"{len(words)} words, each with no second anagram among {len(everything):,} entries.")


if __name__ == "__main__":
    main()
