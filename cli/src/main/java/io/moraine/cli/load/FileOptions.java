package io.moraine.cli.load;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a user can say about the files to load. */
final class FileOptions {
  @Option(names = "--input-format", paramLabel = "KIND", description = "csv, tsv, json or parquet.")
  @Nullable String format;

  @Option(
      names = "--encoding",
      paramLabel = "CHARSET",
      description = "Of text without a byte-order mark, such as shift_jis.")
  @Nullable String encoding;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "Between the fields of CSV. A tab is tab.")
  @Nullable String delimiter;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "The line that names the columns.")
  @Nullable Integer headerLine;

  @Option(
      names = "--columns",
      paramLabel = "NAMES",
      split = ",",
      description = "Names for CSV without a header, or in place of those of --header-line.")
  List<String> columns = new ArrayList<>();

  @Option(
      names = "--first-line",
      paramLabel = "N",
      description = "The line at which the rows begin.")
  @Nullable Integer firstLine;

  @Option(
      names = "--footer-rows",
      paramLabel = "N",
      description = "Leave out so many rows at the end.")
  @Nullable Integer footerRows;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A field of CSV that means no value, such as NA. Repeatable.")
  List<String> nulls = new ArrayList<>();

  @Option(names = "--decimal", paramLabel = "MARK", description = "point or comma.")
  @Nullable String decimalMark;

  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      description = "dmy, mdy or ymd, for dates such as 03/04/2026.")
  @Nullable String dateOrder;

  @Option(
      names = "--timezone",
      paramLabel = "ZONE",
      description = "Of times without an offset, such as Europe/Paris.")
  @Nullable String zone;

  @Option(names = "--trim", description = "Take the spaces around unquoted text away.")
  boolean trim;

  @Option(
      names = "--keep-case",
      description = "Name new columns as the header does, not in lower case.")
  boolean keepCase;
}
