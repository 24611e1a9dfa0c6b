package io.moraine.format.check;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.diff.Manifests;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Freshness by the snapshot that last changed rows. Compactions and empty commits do not count. */
record LastChangeCheck(Duration maxAge) implements Check {
  @Override
  public Finding run(Subject subject, Run run) {
    TableMetadata table = subject.candidate().table();
    if (new LiveCount(run.open(table)).isEmpty()) {
      return Finding.fail("The table has no rows");
    }
    var manifests = new Manifests(run.io(), table.specsById());
    Instant now = run.meter().now();
    // Parents come from clients, and could form a circle.
    Set<Long> seen = new HashSet<>();
    Snapshot snapshot = table.currentSnapshot();
    while (snapshot != null && seen.add(snapshot.snapshotId())) {
      Instant time = Instant.ofEpochMilli(snapshot.timestampMillis());
      if (Duration.between(time, now).compareTo(maxAge) > 0) {
        return Finding.fail(
            "No row has changed since %s, %s ago, but max-age is %s (from snapshots)"
                .formatted(
                    time, Wording.duration(Duration.between(time, now)), Wording.duration(maxAge)));
      } else if (changesRows(snapshot, manifests)) {
        return Finding.pass("Rows last changed at %s (from snapshots)".formatted(time));
      }
      snapshot = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
    }
    return Finding.cannotRun(
        "The snapshot that last changed rows has expired. Name a column of times in the check.");
  }

  private static boolean changesRows(Snapshot snapshot, Manifests manifests) {
    return !DataOperations.REPLACE.equals(snapshot.operation())
        && manifests.of(snapshot).stream()
            .filter(manifest -> Objects.equals(manifest.snapshotId(), snapshot.snapshotId()))
            .anyMatch(
                manifest ->
                    requireNonNullElse(manifest.addedRowsCount(), 1L) > 0
                        || requireNonNullElse(manifest.deletedRowsCount(), 1L) > 0);
  }
}
