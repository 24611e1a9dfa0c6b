package io.moraine.core.keyed;

import io.moraine.core.entry.EntryKind;
import io.moraine.format.metadata.Pointer;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a key holds. */
public sealed interface Value {
  EntryKind kind();

  /** Null in a value that is to be created. */
  @Nullable UUID id();

  /** A namespace. */
  record Namespace(@Nullable UUID id, Map<String, String> properties) implements Value {
    @Override
    public EntryKind kind() {
      return EntryKind.NAMESPACE;
    }
  }

  /** A table or a view. */
  record Relation(EntryKind kind, @Nullable UUID id, Pointer pointer) implements Value {}
}
