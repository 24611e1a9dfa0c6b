package io.moraine.core.audit;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.revision.Revisions;
import io.moraine.format.metadata.DamagedFileException;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.storage.WarehouseException;
import io.moraine.versionstore.graph.Commit;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.TypeUtil;

/**
 * Finds where a draft puts the source's changes otherwise than a preview showed them. A reported
 * check finds rows by the names of tables and columns, so after a rename on the target it may never
 * have looked at them. New rows and new columns on the target are no drift.
 */
record Drift(Revisions revisions, MetadataFiles files, Candidate candidate) {
  Optional<String> since(Commit preview) {
    if (revisions.fence().isExpired(preview.parents().get(0))) {
      return Optional.of("the target's state of that time is past retention");
    }
    Lake seen = revisions.lake(preview.id());
    Lake base = revisions.lake(preview.parents().get(0));
    return base.commit().id().equals(candidate.head().commit().id())
        ? Optional.empty()
        : candidate.arrivals().flatMap(entry -> of(entry, seen, base).stream()).findFirst();
  }

  private Optional<String> of(Entry now, Lake seen, Lake base) {
    Entry then = seen.liveById(now.id()).orElse(null);
    if (then == null || base.liveById(now.id()).filter(then::isSameStateAs).isPresent()) {
      return Optional.of("it did not change " + now.name());
    } else if (!then.name().equals(now.name())) {
      return Optional.of("%s is now %s".formatted(then.name(), now.name()));
    } else if (now.kind() != EntryKind.TABLE || then.isSameStateAs(now)) {
      return Optional.empty();
    }
    try {
      return columnsOf(now).entrySet().containsAll(columnsOf(then).entrySet())
          ? Optional.empty()
          : Optional.of("a column of %s was renamed or dropped since".formatted(now.name()));
    } catch (WarehouseException | DamagedFileException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private Map<String, Integer> columnsOf(Entry table) {
    return TypeUtil.indexByName(
        files.table(table.metadataLocation()).metadata().schema().asStruct());
  }
}
