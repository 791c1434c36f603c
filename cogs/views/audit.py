"""The audit record in words."""

from bot.ladder.figures import Figures
from bot.ladder.matches import Match
from bot.services.audit import Trail, details
from bot.services.transfer.import_summary import amount
from cogs.kit import text
from cogs.views.matches import adjustment, circumstances, described, headline, substitution
from cogs.views.settings import setting_value
from db.audit import AuditRow

_DONE = {
    "confirm": "confirmed",
    "cancel": "cancelled",
    "dispute": "disputed",
    "add": "added",
    "void": "voided",
    "restore": "restored",
}
_LONGEST_ENTRY = 480


def entry(trail: Trail, row: AuditRow) -> str:
    actor = text.name(trail.people[row.actor_id].name) if row.actor_id else "Topseed"
    reason = f" · “{text.plain(text.short(row.reason, 200))}”" if row.reason else ""
    agreed = details(row).get("players") if row.number else None
    consent = (
        f" · agreed by {text.short(text.listed(text.name(trail.people[each].name) for each in agreed), 100)}"
        if agreed
        else ""
    )
    footnote = f"\n-# <t:{row.at}:f>{reason}{consent}"
    return text.short(f"**{actor}** {_what(trail, row)}", max(200, _LONGEST_ENTRY - len(footnote))) + footnote


def _named(trail: Trail, row: AuditRow) -> str:
    if (found := trail.entries.get(row.id)) is None:
        return ""
    if found.points is None:
        return f": {headline(found.match, trail.people)}"
    return f": {adjustment(found.match, found.points, trail.people, Figures(trail.ladder.settings))}"


def _correction(trail: Trail, before: Match, after: Match) -> str:
    """Two teams listed twice over would not fit, so they are listed only if they were reshuffled."""
    people, calendar, both = trail.people, trail.ladder.calendar, (before, after)
    stayed = set(before.players) & set(after.players)
    old, new = ({frozenset(stayed.intersection(side.players)) for side in each.sides} for each in both)
    swap = substitution(before, after, people)
    is_plain = all(len(each.sides) == 2 < len(each.players) and not each.sides[0].frags for each in both)
    if not (is_plain and old == new and (swap or set(before.players) == set(after.players))):
        return "from {} to {}".format(*(described(each, people, calendar) for each in both))
    pairs = [[headline(each, people) for each in both], [circumstances(each, calendar) for each in both]]
    changes = [f"from “{was}” to “{now}”" for was, now in pairs if was != now]
    return ", ".join([*changes, *([f"with {swap}"] if swap else [])])


def _what(trail: Trail, row: AuditRow) -> str:
    detail, people, figures = details(row), trail.people, Figures(trail.ladder.settings)
    subject = text.name(people[row.subject_id].name) if row.subject_id else ""
    other = text.name(people[detail["players"][0]].name) if detail.get("players") else ""
    match row.action:
        case "edit":
            return f"corrected #{row.number} {_correction(trail, detail['before'], detail['after'])}"
        case "set":
            old, new = (setting_value(detail["name"], detail[key]) for key in ("old", "new"))
            return f"changed `{detail['name']}` from {old} to {new}"
        case "season":
            return f"changed the seasons: {text.plain(detail.get('name', ''))}"
        case "role":
            reward, role = (text.name(str(detail.get(key))) for key in ("name", "role"))
            return f"made “{role}” the role for {reward}" if detail.get("role") else f"unmapped {reward}"
        case "event":
            name = text.plain(detail["name"])
            return (
                f"made the event {name} worth {detail['value']:g}"
                if detail["value"]
                else f"removed the event {name}"
            )
        case "import":
            what = amount(detail["matches"], detail.get("starts", 0))
            source = " from an archive" if detail.get("archive") else ""
            return f"imported {what}{source}{', their own among them' if detail.get('own') else ''}"
        case "puzzles":
            return f"added {text.count(detail['added'], 'puzzle')} and removed {detail['removed']:,}"
        case "unimport":
            return f"undid an import of {amount(detail['matches'], detail.get('starts', 0))}"
        case "adjust":
            return f"adjusted {subject} by {figures.difference(detail['points'])}, as #{row.number}"
        case "start":
            return f"started {subject} at {figures.rating(detail['rating'])}"
        case "merge":
            voided = f", voiding {text.count(len(detail['voided']), 'game')} between them" * bool(
                detail["voided"]
            )
            return f"merged {subject} into {other}{voided}"
        case "suspend":
            return (
                f"suspended {subject} for {text.count(detail['days'], 'day')}"
                if detail["days"]
                else f"lifted {subject}'s suspension"
            )
        case "call-off":
            names = ", ".join(text.name(people[each].name) for each in detail.get("players", ()))
            return f"called off game {text.plain(str(detail.get('game')))}, of {names}"
        case "substitute":
            return f"put {other} in place of {subject} in game {text.plain(str(detail.get('game')))}"
        case "away":
            return (
                f"went on leave for {text.count(detail['days'], 'day')}"
                if detail["days"]
                else "came back from leave"
            )
        case action if action in _DONE:
            return f"{_DONE[action]} #{row.number}{_named(trail, row)}"
    return {
        "create": "created the ladder",
        "guest": f"added the guest {subject}",
        "unmerge": f"parted {subject} from {other} again",
        "forget": "had their name and id erased",
        "return": "is back, having had an earlier record erased",
    }[row.action]
