package io.moraine.versionstore.commit;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.graph.Commit;
import java.util.List;

/** How a commit ended. With anything but {@link Committed}, nothing of it was stored. */
public sealed interface CommitOutcome {
  /** The commit is on disk. */
  record Committed(Commit commit) implements CommitOutcome {}

  /** Every precondition that did not hold. */
  record Rejected(List<Precondition> failed) implements CommitOutcome {}

  /** A record outside the tree did not have its expected value. */
  record RecordChanged(Bytes key) implements CommitOutcome {}

  /** The name is a tag's, or no ref's. */
  record NoSuchBranch() implements CommitOutcome {}
}
