package io.moraine.core.merge.oracle;

import java.util.Set;

/** What a change was meant to do. */
enum Kind {
  APPEND,
  DELETE_FILES,
  DELETE,
  UPDATE,
  EQUALITY_DELETE,
  UPSERT,
  OVERWRITE,
  OVERWRITE_PARTITIONS,
  DELETE_THEN_APPEND,
  COMPACT,
  REWRITE_DELETES,
  REWRITE_MANIFESTS,
  EXPIRE,
  ROLLBACK,
  CREATE,
  REPLACE,
  DROP,
  RENAME,
  PROPERTY,
  ADD_COLUMN,
  ALTER_COLUMN,
  DROP_COLUMN,
  KEY,
  SPEC,
  ORDER,
  UPGRADE,
  REVERT,
  RESTORE,
  RESOLUTION;

  static final Set<Kind> UNDOING = Set.of(ROLLBACK, REVERT, RESTORE, RESOLUTION);
  static final Set<Kind> STARTING_ANEW = Set.of(REPLACE, RESOLUTION, RESTORE, ROLLBACK, DROP);
  static final Set<Kind> SKIPPED = Set.of(REWRITE_MANIFESTS, EXPIRE);
  static final Set<Kind> REWRITING = Set.of(COMPACT, REWRITE_DELETES);

  /** Changes of the definition that no write to the table can be at odds with. */
  static final Set<Kind> MILD = Set.of(RENAME, PROPERTY, ADD_COLUMN, ALTER_COLUMN, SPEC, ORDER);

  /** Changes that concern only files that their writer saw. */
  static final Set<Kind> BY_FILE =
      Set.of(
          APPEND,
          DELETE_FILES,
          DELETE,
          UPDATE,
          OVERWRITE,
          DELETE_THEN_APPEND,
          COMPACT,
          REWRITE_DELETES);

  /** Changes that may reach rows that their writer never saw. */
  static final Set<Kind> BLIND = Set.of(EQUALITY_DELETE, UPSERT, OVERWRITE_PARTITIONS);
}
