package io.moraine.core.policy;

import io.moraine.core.revision.Glob;
import io.moraine.format.compact.CompactOptions;
import io.moraine.format.expire.ExpireOptions;
import java.time.Duration;

/** Work that the policy has the server do again and again. */
public sealed interface Routine {
  /** Names it from one version of the policy to the next, whatever its interval and options. */
  String id();

  Duration every();

  /** Collects garbage, with the policy's retention and grace period. */
  record Gc(Duration every) implements Routine {
    @Override
    public String id() {
      return "gc";
    }
  }

  /** Verifies the store and the retained files. */
  record Verify(Duration every) implements Routine {
    @Override
    public String id() {
      return "verify";
    }
  }

  /** A routine that takes each matching table of each matching branch in turn. */
  sealed interface OfTables extends Routine {
    Glob branches();

    Glob tables();
  }

  /** Compacts tables. */
  record Compact(String id, Duration every, Glob branches, Glob tables, CompactOptions options)
      implements OfTables {}

  /** Expires tables' snapshots. */
  record Expire(String id, Duration every, Glob branches, Glob tables, ExpireOptions options)
      implements OfTables {}
}
