package io.moraine.cli.iceberg;

import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.Commit;
import io.moraine.client.api.PageRequest;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the commit that a command has just made, which Iceberg's reply does not name. */
public final class SnapshotCommits {
  /** Writers that may have followed this one by the time that it looks for its commit. */
  private static final int MAX_LATER_COMMITS = 20;

  private SnapshotCommits() {}

  /** The snapshot has landed, so not finding its commit is no failure. */
  public static @Nullable String find(
      MoraineClient client, String branch, String table, String snapshot) {
    try {
      Predicate<Commit> hasIt =
          commit -> snapshot.equals(client.describe(commit.id(), table).currentSnapshotId());
      return client.tableLog(branch, table, PageRequest.first(MAX_LATER_COMMITS)).items().stream()
          .dropWhile(hasIt.negate())
          .takeWhile(hasIt)
          .reduce((later, earlier) -> earlier)
          .map(Commit::id)
          .orElse(null);
    } catch (MoraineException e) {
      return null;
    }
  }
}
