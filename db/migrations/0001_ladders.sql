-- Times are seconds since 1970 UTC. Days are ordinals in the ladder's time zone.

-- The key of the one-way codes that erased players leave behind.
CREATE TABLE installation (secret BLOB NOT NULL) STRICT;
INSERT INTO installation VALUES (randomblob(32));

-- Every server that the bot has been in, and since when it has not.
CREATE TABLE servers (guild_id INTEGER PRIMARY KEY, left_at INTEGER) STRICT;

CREATE TABLE ladders (
    -- Buttons carry this id, so it is never used again.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- NULL while the ladder is being erased.
    guild_id INTEGER,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    settings TEXT NOT NULL,
    -- A random number, drawn again whenever something that is cached with the ladder changes.
    version INTEGER NOT NULL DEFAULT (random()),
    generation INTEGER UNIQUE,
    last_number INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    post_due_at INTEGER NOT NULL,
    -- An imported ladder has no channel until it is first used in one.
    was_used INTEGER NOT NULL DEFAULT 0,
    -- When next to look for a season or year that has ended, and up to which day that has been done.
    finals_due_at INTEGER NOT NULL DEFAULT 0,
    settled_day INTEGER,
    UNIQUE (guild_id, name_key)
) STRICT;
CREATE INDEX ladders_due ON ladders (post_due_at);
CREATE INDEX ladders_finals_due ON ladders (finals_due_at);

-- Seasons whose dates no longer follow the `seasons` setting.
CREATE TABLE seasons (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL,
    PRIMARY KEY (ladder_id, first_day)
) STRICT, WITHOUT ROWID;

CREATE TABLE season_names (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    first_day INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (ladder_id, first_day)
) STRICT, WITHOUT ROWID;

-- How a season or year ended. Plain figures, which no later change to the log or the rules touches.
CREATE TABLE finals (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    scope TEXT NOT NULL CHECK (scope IN ('season', 'year')),
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL,
    games INTEGER NOT NULL,
    -- Of its announcement. `tried_at` is set first, so one whose fate is unknown is never simply sent again.
    state TEXT NOT NULL CHECK (state IN ('due', 'done')),
    tried_at INTEGER,
    PRIMARY KEY (ladder_id, scope, last_day)
) STRICT, WITHOUT ROWID;

CREATE TABLE final_places (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    scope TEXT NOT NULL,
    last_day INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    previous_rank INTEGER,
    points REAL NOT NULL,
    decay INTEGER NOT NULL,
    progress INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    streak INTEGER NOT NULL,
    peak REAL NOT NULL,
    ranks TEXT,
    PRIMARY KEY (ladder_id, scope, last_day, player_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE final_awards (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    scope TEXT NOT NULL,
    last_day INTEGER NOT NULL,
    kind TEXT NOT NULL,
    player_id INTEGER NOT NULL,
    value REAL NOT NULL,
    worst INTEGER,
    best INTEGER,
    number INTEGER,
    PRIMARY KEY (ladder_id, scope, last_day, kind, player_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    name TEXT NOT NULL,
    value REAL NOT NULL,
    PRIMARY KEY (ladder_id, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    -- NULL for a guest.
    discord_id INTEGER,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    -- A merged account keeps its row, which leads to the player that it is part of.
    merged_into INTEGER,
    is_erased INTEGER NOT NULL DEFAULT 0,
    -- Whether this member had an earlier record erased.
    returned INTEGER NOT NULL DEFAULT 0,
    -- Raised above all others whenever their history or name changes, so that a cached board can catch up.
    revision INTEGER NOT NULL DEFAULT 0,
    start_rating REAL,
    suspended_until INTEGER,
    -- NULL unless they asked to be warned of decay.
    warning_due_at INTEGER,
    UNIQUE (ladder_id, discord_id)
) STRICT;
CREATE INDEX players_by_revision ON players (ladder_id, revision);
CREATE INDEX players_warned ON players (warning_due_at) WHERE warning_due_at IS NOT NULL;
CREATE INDEX players_by_name ON players (ladder_id, name_key);

CREATE TABLE leave (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    player_id INTEGER NOT NULL,
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL,
    PRIMARY KEY (ladder_id, player_id, first_day)
) STRICT, WITHOUT ROWID;

-- Not linked to the player's old row, so it tells only that someone was here before.
CREATE TABLE erased (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    token BLOB NOT NULL,
    suspended_until INTEGER,
    PRIMARY KEY (ladder_id, token)
) STRICT, WITHOUT ROWID;

-- An import's matches are written ahead in chunks, and all begin to count when its state turns to 'live'.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    state TEXT NOT NULL CHECK (state IN ('staged', 'live', 'dead')),
    source TEXT NOT NULL,
    -- The zone in which the file's dates were read; NULL if it had none.
    timezone TEXT,
    first_number INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX imports_by_ladder ON imports (ladder_id);

-- Players whom an import added. Once it is undone, each stays only while something else needs them.
CREATE TABLE imported_players (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    player_id INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    import_id INTEGER REFERENCES imports ON DELETE SET NULL
) STRICT;
CREATE INDEX imported_players_by_ladder ON imported_players (ladder_id);

CREATE TABLE imported_starts (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    import_id INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    rating REAL NOT NULL,
    replaced REAL,
    PRIMARY KEY (ladder_id, player_id, import_id)
) STRICT, WITHOUT ROWID;

-- A file between its preview and Apply. It is a server's, as its ladder may have yet to be created.
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL,
    author_id INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    request TEXT NOT NULL,
    data BLOB NOT NULL
) STRICT;

-- The log. Entries apply in the order of (played_at, number).
CREATE TABLE matches (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    number INTEGER NOT NULL,
    played_at INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('pending', 'disputed', 'confirmed', 'cancelled', 'voided')),
    abandoned INTEGER NOT NULL,
    event TEXT,
    event_value REAL,
    mode TEXT,
    target INTEGER,
    import_id INTEGER,
    -- A digest of the match as its file had it, so that the file adds nothing again even after a correction.
    origin INTEGER,
    -- This and the decider are players, though a moderator's row may have no games.
    reporter_id INTEGER,
    reported_at INTEGER,
    decider_id INTEGER,
    -- Set on an adjustment, which has one seat, and is numbered, ordered and voided like a match.
    points REAL,
    -- When an undisputed report counts by itself.
    counts_at INTEGER,
    reminded INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (ladder_id, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX matches_in_order ON matches (ladder_id, played_at, number);
CREATE INDEX matches_waiting ON matches (ladder_id, number) WHERE status IN ('pending', 'disputed');

CREATE TABLE seats (
    ladder_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    side INTEGER NOT NULL,
    player_id INTEGER NOT NULL REFERENCES players,
    place INTEGER NOT NULL,
    score REAL,
    forfeit INTEGER NOT NULL,
    kills INTEGER,
    deaths INTEGER,
    PRIMARY KEY (ladder_id, number, seat),
    FOREIGN KEY (ladder_id, number) REFERENCES matches ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_by_player ON seats (player_id, number);

-- What each player said to a report.
CREATE TABLE responses (
    ladder_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    agrees INTEGER NOT NULL,
    reason TEXT,
    PRIMARY KEY (ladder_id, number, player_id),
    FOREIGN KEY (ladder_id, number) REFERENCES matches ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- The messages that show a match.
CREATE TABLE cards (
    ladder_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    message_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    PRIMARY KEY (ladder_id, number, message_id),
    FOREIGN KEY (ladder_id, number) REFERENCES matches ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- Matches in progress, and what became of them.
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    state TEXT NOT NULL CHECK (state IN ('playing', 'reported', 'cancelled', 'expired')),
    best_of INTEGER,
    started_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    hold_days INTEGER NOT NULL,
    -- While it is played: the time of its reminder, and then of its expiry.
    due_at INTEGER,
    -- Whether one player seated the others without asking them.
    is_unasked INTEGER NOT NULL,
    -- Its report.
    number INTEGER,
    channel_id INTEGER,
    message_id INTEGER,
    -- Whether its card and its holds have yet to follow a change.
    stale INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX games_by_report ON games (ladder_id, number) WHERE number IS NOT NULL;
CREATE INDEX games_by_ladder ON games (ladder_id, state);
CREATE INDEX games_due ON games (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX games_stale ON games (ladder_id) WHERE stale;

-- However a match comes to be voided, restored or corrected, its game's hold on decay follows.
CREATE TRIGGER games_follow_matches AFTER UPDATE OF status, abandoned, played_at ON matches
WHEN 'voided' IN (old.status, new.status) OR (old.abandoned, old.played_at) != (new.abandoned, new.played_at)
BEGIN
    UPDATE games SET stale = 1 WHERE ladder_id = new.ladder_id AND number = new.number;
END;

CREATE TABLE game_players (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    game_id INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    side INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    joined_at INTEGER NOT NULL,
    calls_off INTEGER NOT NULL,
    PRIMARY KEY (game_id, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX game_players_by_ladder ON game_players (ladder_id);

-- Days that decay skips because of a game. Unlike leave, they come out of no allowance.
CREATE TABLE holds (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    game_id INTEGER,
    player_id INTEGER NOT NULL,
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL
) STRICT;
CREATE INDEX holds_by_game ON holds (ladder_id, game_id);

CREATE TABLE challenges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    state TEXT NOT NULL CHECK (state IN ('open', 'accepted', 'declined', 'withdrawn', 'expired')),
    challenger_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    challenged_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    best_of INTEGER,
    made_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    channel_id INTEGER,
    message_id INTEGER
) STRICT;
CREATE INDEX challenges_by_ladder ON challenges (ladder_id);
CREATE INDEX challenges_by_challenger ON challenges (challenger_id);
CREATE INDEX challenges_by_challenged ON challenges (challenged_id);
CREATE INDEX challenges_due ON challenges (expires_at) WHERE state = 'open';

-- A change that was previewed and waits for its button.
CREATE TABLE proposals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    author_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    payload TEXT NOT NULL,
    reason TEXT,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    at INTEGER NOT NULL,
    actor_id INTEGER,
    action TEXT NOT NULL,
    number INTEGER,
    subject_id INTEGER,
    detail TEXT NOT NULL,
    reason TEXT,
    -- Whether the audit channel has yet to get it.
    unsent INTEGER NOT NULL
) STRICT;
CREATE INDEX audit_by_ladder ON audit (ladder_id);
CREATE INDEX audit_by_match ON audit (ladder_id, number);
CREATE INDEX audit_unsent ON audit (ladder_id) WHERE unsent;

CREATE TABLE posts (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    day INTEGER NOT NULL,
    -- 'sending' is written first, so a post whose fate is unknown is never simply sent again.
    state TEXT NOT NULL CHECK (state IN ('sending', 'sent')),
    digest TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    PRIMARY KEY (ladder_id, day)
) STRICT, WITHOUT ROWID;

-- Things that a ladder's managers are told only once.
CREATE TABLE notices (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    topic TEXT NOT NULL,
    PRIMARY KEY (ladder_id, topic)
) STRICT, WITHOUT ROWID;

-- The Discord roles that a ladder gives. A retired one was unmapped, and is still coming off its holders.
CREATE TABLE roles (
    role_id INTEGER PRIMARY KEY,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    kind TEXT NOT NULL,
    floor REAL NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('mapped', 'retired', 'gone')),
    setter_id INTEGER NOT NULL
) STRICT;
CREATE INDEX roles_by_ladder ON roles (ladder_id);

-- By Discord id, since a role has to come off even when undoing an import has deleted its player.
CREATE TABLE role_grants (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    member_id INTEGER NOT NULL,
    role_id INTEGER NOT NULL,
    -- NULL while nobody knows whether the member has it.
    given_at INTEGER,
    PRIMARY KEY (member_id, role_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX role_grants_by_ladder ON role_grants (ladder_id);

-- Players who were not in the server when a role was due to them.
CREATE TABLE absentees (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    player_id INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE
) STRICT;
CREATE INDEX absentees_by_ladder ON absentees (ladder_id);

-- The state of each ladder with roles when they were last compared with its board.
CREATE TABLE role_syncs (
    ladder_id INTEGER PRIMARY KEY REFERENCES ladders ON DELETE CASCADE,
    version INTEGER,
    revision INTEGER,
    -- Counts requests for another look, so that one made during a turn is not lost.
    asked INTEGER NOT NULL DEFAULT 0,
    served_at INTEGER NOT NULL DEFAULT 0,
    due_at INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A queue takes a turn when that is due, and when its ladder is no longer at this version.
CREATE TABLE queues (
    ladder_id INTEGER PRIMARY KEY REFERENCES ladders ON DELETE CASCADE,
    version INTEGER NOT NULL,
    due_at INTEGER
) STRICT;

-- A check that has ended stays a while, since the answer to a press may yet overwrite its message.
CREATE TABLE ready_checks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    format TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    channel_id INTEGER,
    message_id INTEGER,
    ending TEXT CHECK (ending IN ('started', 'declined', 'late', 'broken', 'reformatted', 'unsent')),
    -- The players whom its ending took out of the queue, as JSON.
    dropped TEXT NOT NULL DEFAULT '[]',
    game_id INTEGER,
    -- Whether its message has yet to be sent, or to tell of its ending.
    is_untold INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE INDEX ready_checks_by_ladder ON ready_checks (ladder_id);

-- One row a player, so that nobody can be in two checks. It keeps its place while a check runs.
CREATE TABLE queue_entries (
    id INTEGER PRIMARY KEY,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    player_id INTEGER NOT NULL UNIQUE REFERENCES players ON DELETE CASCADE,
    channel_id INTEGER,
    joined_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    check_id INTEGER,
    side INTEGER,
    is_ready INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX queue_entries_by_ladder ON queue_entries (ladder_id);

-- When each player last joined, which tells whether more are likely to come.
CREATE TABLE queue_arrivals (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    player_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (ladder_id, player_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE queue_panels (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    channel_id INTEGER NOT NULL,
    message_id INTEGER NOT NULL,
    -- A digest of what it shows.
    shown TEXT,
    PRIMARY KEY (ladder_id, message_id)
) STRICT, WITHOUT ROWID;

-- A ladder's pool. One without an answer is a map, song or scenario to draw.
CREATE TABLE puzzles (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    -- A digest of the prompt and the answer.
    code INTEGER NOT NULL,
    prompt TEXT NOT NULL,
    answer TEXT,
    -- The organiser's grade stands until there are enough attempts to fit one.
    given_grade INTEGER,
    fitted_grade INTEGER,
    PRIMARY KEY (ladder_id, code)
) STRICT, WITHOUT ROWID;

-- Who has met which puzzle, and when last.
CREATE TABLE puzzle_attempts (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    code INTEGER NOT NULL,
    met_at INTEGER NOT NULL,
    is_first INTEGER NOT NULL,
    -- At first sight. NULL if that tells nothing, as when the opponent was quicker.
    solved INTEGER,
    PRIMARY KEY (player_id, code)
) STRICT, WITHOUT ROWID;
CREATE INDEX puzzle_attempts_by_ladder ON puzzle_attempts (ladder_id);

-- Pools with attempts that their grades do not reflect yet.
CREATE TABLE puzzle_gradings (
    ladder_id INTEGER PRIMARY KEY REFERENCES ladders ON DELETE CASCADE,
    due_at INTEGER NOT NULL
) STRICT;
CREATE INDEX puzzle_gradings_due ON puzzle_gradings (due_at);

CREATE TABLE puzzle_games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    first_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    -- NULL for the bot.
    second_id INTEGER REFERENCES players ON DELETE CASCADE,
    state TEXT NOT NULL CHECK (state IN ('invited', 'playing', 'finished', 'off')),
    deadline INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    message_id INTEGER,
    cap INTEGER NOT NULL,
    -- JSON, with a copy of each puzzle.
    rounds TEXT NOT NULL,
    -- The match that it became.
    number INTEGER,
    why_off TEXT
) STRICT;
CREATE INDEX puzzle_games_by_ladder ON puzzle_games (ladder_id, deadline);
CREATE INDEX puzzle_games_open ON puzzle_games (ladder_id) WHERE state IN ('invited', 'playing');

-- All below is derived from the log. A long replay fills a new generation beside the live one.
CREATE TABLE generations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('building', 'live', 'dead')),
    -- While building: the earliest time at which the log has changed since the start.
    stale_from INTEGER,
    started_at INTEGER NOT NULL
) STRICT;
CREATE INDEX generations_by_state ON generations (state, ladder_id);

-- The state of the whole ladder after each entry.
CREATE TABLE marks (
    generation INTEGER NOT NULL,
    at INTEGER NOT NULL,
    number INTEGER NOT NULL,
    -- Set on each day's first match, where decay skips quiet days.
    played_day INTEGER,
    -- Random for each replay. While a mark keeps its stamp, nothing up to it has changed.
    stamp INTEGER NOT NULL,
    shared BLOB NOT NULL,
    PRIMARY KEY (generation, at, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX marks_by_day ON marks (generation, at, number, played_day) WHERE played_day IS NOT NULL;

-- Each player's career after each of their entries.
CREATE TABLE history (
    generation INTEGER NOT NULL,
    at INTEGER NOT NULL,
    number INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    career BLOB NOT NULL
) STRICT;
CREATE INDEX history_in_order ON history (generation, at, number);
CREATE UNIQUE INDEX history_by_player ON history (generation, player_id, at, number);
