package io.moraine.core.policy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.format.compact.CompactOptions;
import io.moraine.format.ddl.TableLayout;
import io.moraine.format.metadata.InvalidMetadataException;
import io.moraine.format.rows.DataException;
import io.moraine.format.rows.RowFilter;
import io.moraine.format.value.BadValue;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** A compaction's options as people give them, in a policy or in a request. */
public record CompactArguments(
    @Nullable String strategy,
    List<String> sortBy,
    List<String> zorderBy,
    @Nullable String where,
    @Nullable String targetFileSize,
    boolean rewriteAll,
    boolean dryRun) {
  private static final Pattern SIZE = Pattern.compile("([0-9]{1,12}) ?([A-Za-z]*)");
  private static final Map<String, Long> UNIT_BYTES =
      Map.of(
          "", 1L,
          "b", 1L,
          "kb", 1000L,
          "mb", 1000_000L,
          "gb", 1000_000_000L,
          "kib", 1L << 10,
          "mib", 1L << 20,
          "gib", 1L << 30);

  /** Refuses what is wrong whatever the table. */
  public CompactOptions toOptions() {
    CompactOptions.Strategy chosen = chosenStrategy();
    if (!sortBy.isEmpty() && !zorderBy.isEmpty()) {
      throw CatalogException.invalid("Give columns either to sort by or to z-order by");
    } else if ((!sortBy.isEmpty() || !zorderBy.isEmpty()) && chosen != impliedStrategy()) {
      throw CatalogException.invalid(
          "The strategy %s takes no columns to %s by"
              .formatted(strategy, sortBy.isEmpty() ? "z-order" : "sort"));
    }
    try {
      return new CompactOptions(
          chosen,
          sortBy.isEmpty() ? zorderBy : sortBy,
          where,
          targetFileSize == null ? null : bytes(targetFileSize),
          rewriteAll,
          dryRun);
    } catch (IllegalArgumentException e) {
      throw CatalogException.because(ErrorCode.INVALID_REQUEST, e);
    }
  }

  /** Refuses columns and filters that do not fit a table. */
  public static void checkFit(CompactOptions options, Schema schema) {
    String where = options.where();
    try {
      if (where != null) {
        RowFilter.parse(where, schema);
      }
      new TableLayout(List.of(), options.columns(), List.of(), Map.of()).sortOrder(schema);
    } catch (InvalidMetadataException e) {
      throw CatalogException.from(e);
    } catch (DataException e) {
      throw CatalogException.invalid(e.getMessage()).withHint(e.hint());
    }
  }

  private CompactOptions.Strategy chosenStrategy() {
    if (strategy == null) {
      return impliedStrategy();
    }
    return Stream.of(CompactOptions.Strategy.values())
        .filter(known -> known.name().toLowerCase(Locale.ROOT).equals(strategy))
        .findFirst()
        .orElseThrow(
            () ->
                CatalogException.invalid(
                    "The strategy must be binpack, sort or zorder, not '%s'".formatted(strategy)));
  }

  private CompactOptions.Strategy impliedStrategy() {
    if (!zorderBy.isEmpty()) {
      return CompactOptions.Strategy.ZORDER;
    }
    return sortBy.isEmpty() ? CompactOptions.Strategy.BINPACK : CompactOptions.Strategy.SORT;
  }

  private static long bytes(String size) {
    Matcher parts = SIZE.matcher(size);
    Long unit = parts.matches() ? UNIT_BYTES.get(parts.group(2).toLowerCase(Locale.ROOT)) : null;
    if (unit == null || Long.parseLong(parts.group(1)) > Long.MAX_VALUE / unit) {
      throw CatalogException.invalid(
          "The target file size must be a size such as 128MiB or 1GiB, not "
              + BadValue.shown(size));
    }
    return Long.parseLong(parts.group(1)) * unit;
  }
}
