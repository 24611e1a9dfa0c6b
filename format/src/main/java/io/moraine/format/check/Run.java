package io.moraine.format.check;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** What the parts of one running check share. For one thread. */
record Run(FileIO io, Meter meter) {
  Version open(TableMetadata table) {
    return new Version(table, io, meter);
  }

  /**
   * How a version differs from one that passed. Without such a version, or if it cannot vouch for
   * these columns, all files are in doubt.
   */
  Changes changes(@Nullable TableMetadata passed, Version now, Columns columns) {
    if (passed == null || !columns.readAlike(passed, now.table())) {
      return Changes.unknown(now);
    }
    long held = meter.heldBytes();
    try {
      return Changes.between(open(passed), now);
    } catch (RuntimeException e) {
      // Its files may have been collected. A fault of the candidate's own comes up again.
      meter.checkTime();
      return Changes.unknown(now);
    } finally {
      now.forgetDeletes();
      meter.release(meter.heldBytes() - held);
    }
  }
}
