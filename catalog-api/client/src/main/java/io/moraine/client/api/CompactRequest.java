package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a table's files on one branch, and changes no row.
 *
 * @param strategy {@code binpack}, {@code sort} or {@code zorder}; when absent, whichever the
 *     columns are given for, or else {@code binpack}
 * @param sortBy terms such as {@code ts desc}; the table's sort order when absent
 * @param where a row filter that selects partitions
 * @param targetFileSize such as {@code 128MiB}; the table's own setting when absent
 * @param all also rewrite files that have a good size
 */
public record CompactRequest(
    String table,
    String branch,
    @Nullable String strategy,
    @Nullable List<String> sortBy,
    @Nullable List<String> zorderBy,
    @Nullable String where,
    @Nullable String targetFileSize,
    @Nullable Boolean all,
    @Nullable Boolean dryRun) {

  public static CompactRequest of(String table, String branch) {
    return new CompactRequest(table, branch, null, null, null, null, null, null, null);
  }

  /** Without terms, by the table's sort order. */
  public CompactRequest sortedBy(String... terms) {
    return new CompactRequest(
        table, branch, "sort", List.of(terms), null, where, targetFileSize, all, dryRun);
  }

  public CompactRequest zorderedBy(String... columns) {
    return new CompactRequest(
        table, branch, "zorder", null, List.of(columns), where, targetFileSize, all, dryRun);
  }

  public CompactRequest withWhere(String filter) {
    return new CompactRequest(
        table, branch, strategy, sortBy, zorderBy, filter, targetFileSize, all, dryRun);
  }

  public CompactRequest withTargetFileSize(String size) {
    return new CompactRequest(table, branch, strategy, sortBy, zorderBy, where, size, all, dryRun);
  }

  public CompactRequest rewritingAll() {
    return new CompactRequest(
        table, branch, strategy, sortBy, zorderBy, where, targetFileSize, true, dryRun);
  }

  public CompactRequest asDryRun() {
    return new CompactRequest(
        table, branch, strategy, sortBy, zorderBy, where, targetFileSize, all, true);
  }
}
