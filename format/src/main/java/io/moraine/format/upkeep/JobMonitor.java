package io.moraine.format.upkeep;

/** Where long work reports its progress, and learns that it is to stop. */
public interface JobMonitor {
  JobMonitor NONE = (phase, done, total) -> {};

  long UNKNOWN = -1;

  /**
   * Cheap, and for any thread. Threads are never interrupted, so work calls this often.
   *
   * @param total may be {@link #UNKNOWN}
   * @throws java.util.concurrent.CancellationException once the job is cancelled
   */
  void advance(String phase, long done, long total);
}
