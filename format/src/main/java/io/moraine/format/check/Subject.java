package io.moraine.format.check;

import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The versions that one check looks at.
 *
 * @param before what had the table's name until now; absent if nothing did
 * @param passed any versions of the same tables for which the same assertion is known to have held
 */
public record Subject(Tables candidate, @Nullable TableMetadata before, @Nullable Tables passed) {
  /** A table, and for {@link Assertion.References} the one that it refers to. */
  public record Tables(TableMetadata table, @Nullable TableMetadata parent) {}
}
