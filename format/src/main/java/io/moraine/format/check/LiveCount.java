package io.moraine.format.check;

import io.moraine.format.check.Version.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.FileScanTask;

/** Counts live rows. It does not use a snapshot's summary, which is free text and omits deletes. */
final class LiveCount {
  private final Version version;
  private final Deletions deletions;
  private int filesWithDeletes;

  LiveCount(Version version) {
    this.version = version;
    deletions = new Deletions(version);
  }

  long total() {
    return version.everything().stream().mapToLong(this::of).reduce(0, Math::addExact);
  }

  boolean isEmpty() {
    return version.everything().stream().allMatch(part -> of(part) == 0);
  }

  int filesWithDeletes() {
    return filesWithDeletes;
  }

  private long of(Part part) {
    Long added = part.manifest().addedRowsCount();
    Long existing = part.manifest().existingRowsCount();
    if (added != null
        && existing != null
        && Math.min(added, existing) >= 0
        && !version.mayHaveDeletes(part.manifest())) {
      return added + existing;
    }
    List<FileScanTask> withDeletes = new ArrayList<>();
    var rows = new AtomicLong();
    version.forEachFile(
        List.of(part),
        file -> {
          if (version.taskOf(file).deletes().isEmpty()) {
            rows.addAndGet(file.recordCount());
          } else {
            withDeletes.add(version.keptTaskOf(file));
          }
        });
    filesWithDeletes += withDeletes.size();
    return rows.get() + withDeletes.stream().mapToLong(deletions::liveRowsIn).sum();
  }
}
