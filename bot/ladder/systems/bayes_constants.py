"""The numbers in the `bayes` model. A ladder stores the ones it was created with.

Skills are in logits and variances in logits squared, except where a comment says points.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Constants:
    # Deviations taken off the mean for the shown rating, so that a lucky newcomer does not top the board.
    discount: float = 1.2
    # In points. Wide, as a ladder of equals soon learns to trust gaps less, while a narrow start is slow
    # to find a club's best and worst. With the discount it gives the start rating, 1200.
    newcomer_deviation: float = 250.0

    # Variance added by time and by play, as skills change.
    drift_per_year: float = 0.017
    drift_per_match: float = 0.001
    # As if each opponent had half one's own variance. At 1 or more, a variance stays positive.
    narrowing_brake: float = 1.5
    # What a player is expected to gain by practice in all, and the matches that bring half of it.
    practice_gain: float = 0.7
    practice_matches: float = 80.0

    # A side of n has n^this times its members' mean skill: near a half, it varies as much as one player.
    team_exponent: float = 0.45
    # The worth of outnumbering a side, per unit of log size. Only a first guess: it differs by game.
    numbers_start: float = 1.0
    numbers_deviation: float = 1.5

    # The pairs of a free-for-all share their luck, so one counts as at most 1 + this many duels.
    field_duels: float = 3.0
    # How much less a place matters at the back of a large field, where mishaps decide the order, and how
    # much more at the front. Above 1, dropping a place could pay.
    tail_discount: float = 0.8

    # The share of the evidence that a margin supplies, where there is one; the bare result gives the rest.
    margin_share: float = 0.95
    # The variance of one performance; the logistic distribution's is 3.29.
    margin_noise: float = 3.3
    # Below 1, as margins have longer tails than a normal distribution.
    margin_scale: float = 0.83
    # In typical margins. A rout or a slip of the keyboard counts as no more than this.
    margin_cap: float = 3.0
    # Per scored match, so that the typical margin follows a change of format.
    margin_memory: float = 0.998
    # While the typical margin rests on fewer matches than this, one that is so many times smaller
    # replaces it: otherwise a mistyped first score would make every later win look like a draw.
    margin_trial_matches: float = 10.0
    margin_trial_ratio: float = 20.0

    # Form is recent surprise. It fades with each match, and halves in this many idle years.
    form_memory: float = 0.95
    form_years: float = 0.35
    # Matches after which a player is half settled in.
    settling_matches: float = 1.0

    # How far uncertainty pulls the odds towards even. Errors in ratings are linked, which a variance for
    # each player cannot hold, so this is well above the textbook π/8.
    caution: float = 1.3
    # No result is given a smaller chance than this.
    least_chance: float = 0.0005
    # The odds weigh skill, form and being settled in. Skill starts with this weight, the others with none.
    # Above 1, as a lopsided club loses more by timid odds than a lucky one does by bold ones.
    skill_weight: float = 1.55
    # Above zero, so that the odds never favour a side for being weaker.
    least_skill_weight: float = 0.05
    # How far ladders differ in each weight, which sets how fast it is learnt.
    skill_weight_deviation: float = 0.7
    form_weight_deviation: float = 0.06
    settled_weight_deviation: float = 1.2
    # The share of its first variance that a weight regains each duel, so that it never stops learning.
    weight_drift: float = 0.00005
    # Where skill has a high weight, updates read gaps as wider by its root. That in turn raises the weight,
    # so it needs a ceiling.
    most_stretch: float = 1.7
