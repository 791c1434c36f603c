-- What each restore lost, in seconds. The ids in a button from such a time may since have been given out again.
CREATE TABLE lost_spans (after REAL NOT NULL, until REAL NOT NULL) STRICT;

-- The random ids of the erasures, listed beside the backups, that this database has had.
CREATE TABLE erasures_done (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- Few players have any of these, and finding those that do would read all the others.
CREATE INDEX players_merged ON players (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX players_with_starts ON players (ladder_id) WHERE start_rating IS NOT NULL;
CREATE INDEX players_suspended ON players (ladder_id) WHERE suspended_until IS NOT NULL;

-- The winners and the size of each past season, without reading all who played in it.
CREATE INDEX final_places_by_rank ON final_places (ladder_id, scope, last_day, rank);

-- Every confirmation is audited, so one player's entries, and those with a text, are few among many.
CREATE INDEX audit_by_actor ON audit (actor_id);
CREATE INDEX audit_by_subject ON audit (subject_id) WHERE subject_id IS NOT NULL;
CREATE INDEX audit_with_reasons ON audit (ladder_id) WHERE reason IS NOT NULL;
CREATE INDEX responses_with_reasons ON responses (ladder_id) WHERE reason IS NOT NULL;
