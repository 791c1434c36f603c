"""The rules on scopes, divisions and decay, worked a day at a time as they are written. No shortcuts."""

from datetime import date

GAINS = {"Bronze": (2, 1, 1), "Silver": (1, 0, 0), "Gold": (1, 0, -1)}
NEXT = {"Bronze": "Silver", "Silver": "Gold", "Gold": "Master"}


def outcome_index(match, side):
    """0 for a win, 1 for a draw, 2 for a loss."""
    ahead = sum(side.place < other.place for other in match.sides)
    behind = sum(side.place > other.place for other in match.sides)
    return 0 if ahead > behind else 2 if ahead < behind else 1


def season_of(settings, day):
    when = date.fromordinal(day)
    return {"quarterly": (when.year, (when.month - 1) // 3), "monthly": (when.year, when.month)}.get(
        settings.seasons
    )


def close_of(settings, matches_by_day, last_day, leave):
    """Each player's division and points of decay at the close of the last day."""
    players, first_day = {}, min(matches_by_day)
    for day in range(first_day, last_day + 1):
        if season_of(settings, day) != season_of(settings, day - 1):
            for player in players.values():
                player.update(steps=[], in_season=False)
        today = matches_by_day.get(day, [])
        for match in today:
            for side in match.sides:
                result = outcome_index(match, side)
                for name in side.players:
                    start = "Bronze" if settings.divisions else "Master"
                    player = players.setdefault(name, {"division": start, "level": 0, "steps": []})
                    player.update(idle=0, in_season=True, last=day)
                    if result == 0 and player["steps"]:
                        player["steps"].pop()
                    if player["division"] != "Master":
                        player["level"] = max(0, player["level"] + GAINS[player["division"]][result])
                        if player["level"] >= 4:
                            player.update(division=NEXT[player["division"]], level=0)
        frozen = season_of(settings, day + settings.decay_freeze_days) != season_of(settings, day)
        for name, player in players.items():
            if (
                player["last"] == day
                or day in leave.get(name, ())
                or (settings.decay_skips_quiet_days and not today)
            ):
                continue
            player["idle"] += 1
            size = settings.decay_first_step - len(player["steps"]) * settings.decay_step_drop
            is_due = (
                player["division"] == "Master"
                and player["in_season"]
                and player["idle"] >= settings.decay_grace_days
            )
            if settings.decay and is_due and not frozen and size > 0 and len(player["steps"]) < 7:
                player["steps"].append(size)
    return {
        name: (each["division"], sum(each["steps"])) for name, each in players.items() if each["in_season"]
    }
