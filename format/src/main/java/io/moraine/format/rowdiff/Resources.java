package io.moraine.format.rowdiff;

import io.moraine.format.cells.Meter;
import io.moraine.format.spill.ScratchFolder;

/**
 * What a diff may use.
 *
 * @param memoryBytes the heap that its rows or their hashes may fill before they go to disk
 */
public record Resources(ScratchFolder scratch, long memoryBytes, int threads, Meter meter) {
  private static final int MAX_THREADS = 4;

  /** For a process that does nothing else. */
  public static Resources ofProcess(ScratchFolder scratch) {
    Runtime runtime = Runtime.getRuntime();
    return new Resources(
        scratch,
        runtime.maxMemory() * 3 / 10,
        Math.min(MAX_THREADS, runtime.availableProcessors()),
        Meter.UNLIMITED);
  }
}
