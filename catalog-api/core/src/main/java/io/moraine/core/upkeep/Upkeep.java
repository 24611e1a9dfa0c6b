package io.moraine.core.upkeep;

import io.moraine.core.error.Limits;
import io.moraine.core.revision.Revisions;
import io.moraine.core.table.Tables;
import java.time.Clock;
import org.apache.iceberg.io.FileIO;

/** Looks after one table on one branch. */
public final class Upkeep {
  @SuppressWarnings("UnusedVariable")
  public Upkeep(Revisions revisions, Tables tables, FileIO io, Limits limits, Clock clock) {}
}
