package io.moraine.core.table;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import org.jspecify.annotations.Nullable;

/**
 * What an import does with one item.
 *
 * @param name the name that it has afterwards
 * @param before the entry that it changes, if there is one
 * @param problem why it is {@code REFUSED}
 */
public record ImportOutcome(
    Action action, Name name, @Nullable Entry before, @Nullable CatalogException problem) {

  /** {@code REPLACED} takes the name of another table or view, which is dropped. */
  public enum Action {
    ADDED,
    UPDATED,
    RENAMED,
    REPLACED,
    DROPPED,
    UNCHANGED,
    REFUSED
  }

  static ImportOutcome refused(Name name, CatalogException problem) {
    return new ImportOutcome(Action.REFUSED, name, null, problem);
  }

  boolean changesAnything() {
    return action != Action.UNCHANGED && action != Action.REFUSED;
  }
}
