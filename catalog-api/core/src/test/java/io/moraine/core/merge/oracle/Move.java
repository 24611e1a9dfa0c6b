package io.moraine.core.merge.oracle;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A step of a history, with its weight among the favourites that histories draw. */
enum Move {
  APPEND(2),
  DELETE_FILES(3),
  DELETE(9),
  UPDATE(7),
  EQUALITY_DELETE(4),
  UPSERT(4),
  OVERWRITE(2),
  OVERWRITE_PARTITIONS(2),
  DELETE_THEN_APPEND(2),
  COMPACT(6),
  CATALOG_COMPACT(9),
  REWRITE_DELETES(4),
  REWRITE_MANIFESTS(2),
  EXPIRE(1),
  CATALOG_EXPIRE(2),
  ROLLBACK(3),
  REPLACE(1),
  CREATE(1),
  DROP(1),
  RENAME(1),
  PROPERTY(2),
  ADD_COLUMN(3),
  ALTER_COLUMN(4),
  KEY(1),
  SPEC(3),
  ORDER(2),
  UPGRADE(2),
  MERGE(1),
  BACK_AND_FORTH(2),
  CRISS_CROSS(2),
  RESOLVE(1),
  CHERRY_PICK(3),
  REBASE(2),
  REVERT(4),
  RESTORE(1),
  FORK(1);

  static final List<Move> WRITES = weighted(EnumSet.range(APPEND, UPGRADE));
  static final List<Move> EXCHANGES = weighted(EnumSet.range(MERGE, FORK));

  private final int weight;

  Move(int weight) {
    this.weight = weight;
  }

  private static List<Move> weighted(Set<Move> moves) {
    return moves.stream().flatMap(move -> Collections.nCopies(move.weight, move).stream()).toList();
  }
}
