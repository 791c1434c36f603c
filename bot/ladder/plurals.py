"""A number with its noun, for the rules' own sentences and for every layer above them."""


def count(number: int, thing: str, plural: str | None = None) -> str:
    return f"{number:,} {thing if number == 1 else plural or thing + 's'}"
