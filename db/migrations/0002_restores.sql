-- What each restore lost, in seconds. The ids in a button from such a time may since have been given out again.
CREATE TABLE lost_spans (after REAL NOT NULL, until REAL NOT NULL) STRICT;

-- The random ids of the erasures, listed beside the backups, that this database has had.
CREATE TABLE erasures_done (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
