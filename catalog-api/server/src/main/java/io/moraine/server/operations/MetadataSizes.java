package io.moraine.server.operations;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How large the metadata of large tables was when it was last sent. A small commit to such a table
 * needs much memory, and by the time that the catalog knows, it is too late to refuse. Engines load
 * a table before they commit to it, from the same path, so the size is known by then.
 */
final class MetadataSizes {
  private static final Pattern TABLE_PATH =
      Pattern.compile("/iceberg/v1/[^/]+/namespaces/([^/]+/(?:tables|views)/[^/]+)");
  private static final long MIN_BYTES = 16 << 10;
  private static final int MAX_PATH_CHARS = 2 << 20;

  /** Without the revision, since a table is about as large on all of its branches. */
  private final Cache<String, Long> bytesByTable =
      Caffeine.newBuilder()
          .maximumWeight(MAX_PATH_CHARS)
          .<String, Long>weigher((table, bytes) -> table.length())
          .executor(Runnable::run)
          .build();

  /** 0 if the table is small or not known, or the path names none. */
  long expectedAt(String path) {
    return tableOf(path).map(bytesByTable::getIfPresent).orElse(0L);
  }

  void note(String path, long bytes) {
    tableOf(path)
        .ifPresent(
            table -> {
              if (bytes < MIN_BYTES) {
                bytesByTable.invalidate(table);
              } else {
                bytesByTable.put(table, bytes);
              }
            });
  }

  private static Optional<String> tableOf(String path) {
    return Optional.of(TABLE_PATH.matcher(path))
        .filter(Matcher::matches)
        .map(match -> match.group(1));
  }
}
