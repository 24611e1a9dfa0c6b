package io.moraine.core.policy;

import io.moraine.core.entry.Name;
import io.moraine.core.revision.Glob;
import io.moraine.format.check.Assertion;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import org.jspecify.annotations.Nullable;

/** One thing that must be true of a state before a branch takes it. */
public sealed interface Check {
  String name();

  /** Its key in a policy file. */
  String kind();

  /** Differs between checks that differ. A result counts only for this. */
  Hash definition();

  /**
   * Run by the server.
   *
   * @param parent the table that it refers to
   */
  record BuiltIn(
      String name,
      String kind,
      Glob table,
      Assertion assertion,
      @Nullable Name parent,
      Hash definition)
      implements Check {}

  /** Run by a client, which reports the result. Without SQL, by a tool of the user's choice. */
  record Reported(String name, @Nullable String sql) implements Check {
    @Override
    public Hash definition() {
      return Hash.of(new Encoder().text(name).optional(sql, Encoder::text).toBytes());
    }

    @Override
    public String kind() {
      return sql == null ? "external" : "sql";
    }
  }
}
