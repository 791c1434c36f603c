"""A chart in words, for those who cannot see it."""

from bot.charts.specs import CalibrationLine, Chart, RankChart, RankLine, RatingChart, RatingLine
from bot.charts.wording import figure, full_date, percent

# Discord's limit on an attachment's description.
LIMIT = 1024
# Discord's limit on a name. Guests' names can be longer, and ten must fit.
NAME_LIMIT = 32


def describe(chart: Chart) -> str:
    heading = [_cut(text, 100) for text in (chart.title, chart.subtitle) if text]
    if isinstance(chart, RatingChart):
        body = _ratings(chart)
    elif isinstance(chart, RankChart):
        body = _ranks(chart)
    else:
        body = ["Chart of the chance given to favourites and how often they won", *map(_odds, chart.lines)]
    return _cut(". ".join(heading + body).replace("?. ", "? ") + ".", LIMIT)


def _ratings(chart: RatingChart) -> list[str]:
    lines = [line for line in chart.lines if line.days]
    if not lines:
        return ["No matches yet"]
    period = _period(min(line.days[0] for line in lines), max(chart.until, *(x.days[-1] for x in lines)))
    return [f"Line chart of rating {period}", *(_rating(line, chart.decimals) for line in lines)]


def _rating(line: RatingLine, decimals: int) -> str:
    first, last, peak = (figure(x, decimals) for x in (line.ratings[0], line.ratings[-1], max(line.ratings)))
    text = f"{_cut(line.name, NAME_LIMIT)} started at {first}, peaked at {peak} and is now rated {last}"
    if line.band:
        low, high = (figure(x, decimals) for x in line.band[-1])
        text += f", with a true strength likely between {low} and {high}"
    if line.decay and (decay := line.decay[-1][1]):
        text += f"; decay of {figure(decay, decimals)} leaves {figure(line.ratings[-1] - decay, decimals)}"
    return text


def _ranks(chart: RankChart) -> list[str]:
    if not chart.days or not chart.lines:
        return ["Nobody is on the board yet"]
    return [f"Chart of daily ranks {_period(chart.days[0], chart.days[-1])}", *map(_rank, chart.lines)]


def _rank(line: RankLine) -> str:
    name, first, last = _cut(line.name, NAME_LIMIT), line.ranks[0], line.ranks[-1]
    if last is None:
        return f"{name} is off the board"
    if first is None:
        return f"{name} is #{last}, new"
    if first == last:
        return f"{name} is #{last}"
    return f"{name} is #{last}, {'up' if last < first else 'down'} from #{first}"


def _odds(line: CalibrationLine) -> str:
    points = (f"given {percent(predicted)} won {percent(observed)}" for predicted, observed in line.points)
    return f"{_cut(line.name, NAME_LIMIT)}: {', '.join(points)}"


def _period(first: float, last: float) -> str:
    if int(first) == int(last):
        return f"on {full_date(first)}"
    return f"from {full_date(first)} to {full_date(last)}"


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
