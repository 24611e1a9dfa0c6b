package io.moraine.core.revision;

import io.moraine.core.entry.Lake;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.ref.Ref;
import java.util.Optional;

/**
 * A revision, resolved.
 *
 * @param ref present if the revision is just the name of a branch or tag
 */
public record Revision(Lake lake, Optional<Ref> ref) {
  public Commit commit() {
    return lake.commit();
  }
}
