-- Format 1 of a cmt database. docs/file-format.md explains it.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- AUTOINCREMENT keeps the number of a pruned snapshot from being used again.
CREATE TABLE snapshot (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  name        TEXT NOT NULL,
  captured_at TEXT,           -- RFC 3339; NULL if unknown
  checksum    INT NOT NULL,   -- CRC-32C, as are the other checksums
  manifest    BLOB NOT NULL   -- zstd of JSON: cluster, counts, coverage, problems, redaction
);

CREATE TABLE kind (
  id          INTEGER PRIMARY KEY,
  api_version TEXT NOT NULL,
  kind        TEXT NOT NULL
);

-- Values that many objects share. An ownerset is a whole ownerReferences list.
CREATE TABLE namespace (id INTEGER PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE labelset  (id INTEGER PRIMARY KEY, kind INT NOT NULL, value TEXT NOT NULL);
CREATE TABLE ownerset  (id INTEGER PRIMARY KEY, kind INT NOT NULL, value TEXT NOT NULL);

-- Up to 128 objects of one kind, a line each, under zstd. Their managedFields
-- come last, so that reading the bodies never touches those pages.
CREATE TABLE block (
  id               INTEGER PRIMARY KEY AUTOINCREMENT,
  bodies_checksum  INT NOT NULL,
  managed_checksum INT NOT NULL,
  bodies           BLOB NOT NULL,
  managed          BLOB NOT NULL
);

-- One state of one object. It is in snapshot S if added <= S < removed.
CREATE TABLE version (
  id        INTEGER PRIMARY KEY,  -- block id << 8 | line
  kind      INT NOT NULL,
  namespace INT NOT NULL,
  name      TEXT NOT NULL,
  uid       BLOB NOT NULL,        -- 16 bytes for a UUID, otherwise text
  created   INT,                  -- Unix seconds
  labelset  INT NOT NULL,
  ownerset  INT NOT NULL,
  hash      BLOB NOT NULL,        -- the first 16 bytes of the object's SHA-256
  added     INT NOT NULL,
  removed   INT                   -- NULL while it is in the latest snapshot
);

-- Logs, discovery and OpenAPI. Equal content is stored once.
CREATE TABLE content (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  hash     BLOB NOT NULL UNIQUE,
  checksum INT NOT NULL,
  data     BLOB NOT NULL          -- zstd
);
CREATE TABLE file (
  name    TEXT NOT NULL,
  added   INT NOT NULL,
  removed INT,
  content INT NOT NULL,
  PRIMARY KEY (name, added)
) WITHOUT ROWID;
