package io.moraine.core.gc;

import java.util.List;

/**
 * What a collection did, or in a dry run would do.
 *
 * @param kept all files in use
 * @param young unused, but inside the grace period
 * @param storeObjects tree nodes, commits and change records that were freed
 * @param pins the largest first
 */
public record GcReport(
    Amount freed,
    Amount kept,
    Amount young,
    long expiredCommits,
    long storeObjects,
    List<Pin> pins,
    long manifestsRead) {
  /** What a ref keeps beyond the default branch's current state. A file counts for one ref only. */
  public record Pin(String ref, Reason reason, Amount amount) {}

  /** Why a ref keeps files. The names are part of the API. */
  public enum Reason {
    HEAD,
    HISTORY,
    UNMERGED,
    DELETED,
    PREVIEW
  }
}
