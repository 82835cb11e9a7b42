-- Tables that follow from the blocks. They are used only while meta's
-- derived_version is this cmt's, and rebuilt by the next write otherwise.

DROP TABLE IF EXISTS pod;
DROP TABLE IF EXISTS pod_state;
DROP TABLE IF EXISTS pod_demand;

CREATE TABLE pod (
  id           INTEGER PRIMARY KEY,  -- as in version
  node         TEXT NOT NULL,
  phase        TEXT NOT NULL,
  ip           TEXT NOT NULL,
  last_restart INT,                  -- Unix seconds
  state        INT NOT NULL,
  demand       INT NOT NULL
);

-- JSON: kubectl's status columns; requests and limits for every resource name.
CREATE TABLE pod_state  (id INTEGER PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE pod_demand (id INTEGER PRIMARY KEY, value TEXT NOT NULL);
