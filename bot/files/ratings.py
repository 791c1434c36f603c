"""A list of names and the ratings that they start from."""

from bot.files.native import number_reader
from bot.files.people import read_people
from bot.files.problems import quoted
from bot.files.results import Results
from bot.files.table import Table

MAX_RATING = 100_000


def read_ratings(table: Table, delimiter: str) -> Results:
    people, players = read_people(table, [None] * len(table.lines))
    ratings = table.read("rating", number_reader(table, "rating", delimiter, -MAX_RATING, MAX_RATING))
    table.problems.refuse_if_any()
    starts: dict[int, float] = {}
    for line, player, rating in zip(table.lines, players, ratings, strict=True):
        if rating is None:
            table.problems.add(line, "rating is empty. Fill it in, or delete the row.")
        elif starts.setdefault(player, rating) != rating:
            table.problems.add(line, f"{quoted(people[player].name)} already has another rating. Keep one.")
    table.problems.refuse_if_any()
    return Results(people, [], starts, is_dated=False, shape="starting ratings")
