package io.moraine.core.keyed;

import io.moraine.core.entry.Name;

/** One key's share of a commit. A rename is a delete, and a put of the same id. */
public sealed interface Operation {
  Name key();

  /** Creates, or with an id updates. */
  record Put(Name key, Value value) implements Operation {}

  /** Drops a namespace, table or view. */
  record Delete(Name key) implements Operation {}

  /** Only asks that the key has not changed. */
  record Unchanged(Name key) implements Operation {}
}
