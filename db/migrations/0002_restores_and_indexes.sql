-- What each restore lost, in seconds. The ids in a button from such a time may since have been given out again.
CREATE TABLE lost_spans (after REAL NOT NULL, until REAL NOT NULL) STRICT;

-- The random ids of the erasures, listed beside the backups, that this database has had.
CREATE TABLE erasures_done (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- Few players have any of these, and finding those that do would read all the others.
CREATE INDEX players_merged ON players (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX players_with_starts ON players (ladder_id) WHERE start_rating IS NOT NULL;
CREATE INDEX players_suspended ON players (ladder_id) WHERE suspended_until IS NOT NULL;
