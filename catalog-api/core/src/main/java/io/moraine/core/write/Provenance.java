package io.moraine.core.write;

import io.moraine.core.entry.Entry;
import io.moraine.versionstore.graph.Change;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a change record says of where a version came from; see {@link Change}. */
public record Provenance(
    Change.Kind kind, List<UUID> predecessors, @Nullable UUID origin, Change.Omitted omitted) {

  /** A change that follows on these versions, as far as they exist. */
  public static Provenance of(Change.Kind kind, @Nullable Entry first, @Nullable Entry second) {
    return new Provenance(
        kind,
        Stream.of(first, second).filter(Objects::nonNull).map(Entry::change).distinct().toList(),
        null,
        Change.Omitted.NONE);
  }

  public static Provenance editOf(@Nullable Entry before) {
    return of(Change.Kind.EDIT, before, null);
  }

  public Provenance withOrigin(UUID change) {
    return new Provenance(kind, predecessors, change, omitted);
  }

  public Provenance omitting(Change.Omitted changes) {
    return new Provenance(kind, predecessors, origin, changes);
  }
}
