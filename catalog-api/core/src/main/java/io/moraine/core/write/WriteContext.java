package io.moraine.core.write;

import io.moraine.core.access.Privilege;
import io.moraine.core.access.Scope;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import org.jspecify.annotations.Nullable;

/**
 * Where a write goes, and on whose behalf.
 *
 * @param message replaces the generated commit message
 * @param createsNamespaces whether a new table gets the namespaces that it lacks, in its own commit
 */
public record WriteContext(
    String revision,
    Caller caller,
    @Nullable String message,
    @Nullable IdempotencyKey key,
    boolean createsNamespaces) {
  /** Denies the write of a name, whether or not anything has it. */
  public void requireWrite(EntryKind kind, Name name) {
    caller.access().require(Privilege.WRITE, revision, kind.namespaceOf(name));
  }

  void requireWriteOfAll(Draft draft) {
    if (caller.access().isAdministrator()) {
      return;
    }
    Scope scope = caller.access().scope(Privilege.WRITE, revision);
    for (Draft.Step step : draft.steps()) {
      Entry before = step.before();
      Entry after = step.after();
      if (before != null && before.isLive()) {
        requireWrite(before.kind(), before.name());
      }
      // A new namespace brings the empty ones above it.
      if (!scope.lists(after)
          || !(after.kind() == EntryKind.NAMESPACE
              && after.isLive()
              && after.properties().isEmpty())) {
        requireWrite(after.kind(), after.name());
      }
    }
  }

  public static WriteContext of(String revision, Caller caller) {
    return new WriteContext(revision, caller, null, null, false);
  }
}
