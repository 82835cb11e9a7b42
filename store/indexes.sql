CREATE INDEX version_namespace ON version (kind, namespace);
CREATE INDEX version_labelset  ON version (labelset);
CREATE INDEX version_ownerset  ON version (ownerset);
CREATE INDEX labelset_kind     ON labelset (kind);
CREATE INDEX ownerset_kind     ON ownerset (kind);

-- These find what changed between two snapshots, and cost nothing for the first.
CREATE INDEX version_added   ON version (added)   WHERE added > 1;
CREATE INDEX version_removed ON version (removed) WHERE removed IS NOT NULL;
