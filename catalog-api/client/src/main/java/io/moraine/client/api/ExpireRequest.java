package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Removes old snapshots from a table's metadata on one branch. It deletes no file.
 *
 * @param olderThan a duration, such as {@code 7d}
 * @param keep how many of the latest snapshots stay, whatever their age
 */
public record ExpireRequest(
    String table,
    String branch,
    @Nullable String olderThan,
    @Nullable Integer keep,
    @Nullable Boolean dryRun) {

  public static ExpireRequest of(String table, String branch) {
    return new ExpireRequest(table, branch, null, null, null);
  }

  public ExpireRequest withOlderThan(String duration) {
    return new ExpireRequest(table, branch, duration, keep, dryRun);
  }

  public ExpireRequest withKeep(int snapshots) {
    return new ExpireRequest(table, branch, olderThan, snapshots, dryRun);
  }

  public ExpireRequest asDryRun() {
    return new ExpireRequest(table, branch, olderThan, keep, true);
  }
}
