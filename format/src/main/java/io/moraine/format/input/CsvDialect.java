package io.moraine.format.input;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.value.BadValue;
import io.moraine.format.value.Blanks;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How delimited text is laid out.
 *
 * @param isSpaced whether a space follows each delimiter
 */
record CsvDialect(char delimiter, boolean isSpaced) {
  /** Among equals the earlier wins: a comma is the likeliest to be part of a value. */
  private static final String DELIMITERS = "\t;,|";

  private static final int SAMPLE_RECORDS = 200;
  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=([^\"\\r\\n])\"?[\\r\\n]");

  /**
   * A record from the start of a file.
   *
   * @param isQuoted whether every field is
   */
  record Sampled(long line, List<String> fields, boolean isQuoted) {
    long filled() {
      return fields.stream().filter(field -> !Blanks.strip(field).isEmpty()).count();
    }

    /** The number of fields up to the last that is filled. */
    int extent() {
      int extent = fields.size();
      while (extent > 0 && Blanks.strip(fields.get(extent - 1)).isEmpty()) {
        extent--;
      }
      return extent;
    }
  }

  /** How well a dialect fits: so many records have its usual number of fields, and fill so many. */
  private record Fit(CsvDialect dialect, int records, int columns) {}

  /**
   * The dialect under which the most records have one number of fields. Throws {@link BadValue} if
   * two have an equal claim.
   */
  static CsvDialect of(String head, ReadOptions options, InputFormat format) {
    Matcher hint = EXCEL_HINT.matcher(head);
    Character given = options.delimiter();
    String candidates =
        given != null
            ? given.toString()
            : hint.lookingAt()
                ? hint.group(1)
                : format == InputFormat.TSV && head.contains("\t") ? "\t" : DELIMITERS;
    char usual =
        candidates.length() == 1 ? candidates.charAt(0) : format == InputFormat.TSV ? '\t' : ',';
    List<Fit> fits =
        candidates.chars().mapToObj(delimiter -> fit(head, (char) delimiter, options)).toList();
    Fit best = new Fit(new CsvDialect(usual, false), 0, 0);
    for (Fit fit : fits) {
      boolean isBetter =
          fit.records > best.records
              || (fit.records == best.records && best.columns < 2 && fit.columns > best.columns);
      best = isBetter ? fit : best;
    }
    for (Fit fit : fits) {
      if (fit.records == best.records && fit.columns > best.columns) {
        throw new BadValue(
            "its rows have %d fields between %s, and %d between %s"
                .formatted(best.columns, best.dialect.shown(), fit.columns, fit.dialect.shown()),
            "Name the right one with --delimiter.");
      }
    }
    return best.dialect;
  }

  private static Fit fit(String head, char delimiter, ReadOptions options) {
    CsvDialect dialect = new CsvDialect(delimiter, isSpaced(head, delimiter, options));
    List<Sampled> records =
        dialect.sample(head, options).stream().filter(record -> record.filled() > 0).toList();
    int width = usualWidth(records);
    List<Sampled> regular =
        records.stream().filter(record -> width > 1 && record.fields.size() == width).toList();
    return new Fit(
        dialect, regular.size(), regular.stream().mapToInt(Sampled::extent).max().orElse(0));
  }

  private String shown() {
    return delimiter == '\t' ? "tabs" : "'" + delimiter + "'";
  }

  /** The commonest number of fields; among equals the largest. */
  static int usualWidth(List<Sampled> records) {
    return records.stream()
        .collect(Collectors.groupingBy(record -> record.fields.size(), Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  /** The first records, from the header if its line is given, as far as they are well formed. */
  List<Sampled> sample(String head, ReadOptions options) {
    int firstLine = requireNonNullElse(options.headerLine(), 1);
    List<Sampled> sampled = new ArrayList<>();
    CsvRecords records = new CsvRecords(new StringReader(head), this);
    CsvRecord record = new CsvRecord();
    try {
      while (sampled.size() < SAMPLE_RECORDS && records.next(record)) {
        if (record.line() < firstLine) {
          continue;
        }
        sampled.add(
            new Sampled(
                record.line(),
                IntStream.range(0, record.size()).mapToObj(record::text).toList(),
                IntStream.range(0, record.size()).allMatch(record::isQuoted)));
      }
    } catch (BadValue | IOException e) {
      // The delimiter is wrong or the head ends here; a true fault shows when the file is read.
    }
    return sampled;
  }

  private static boolean isSpaced(String head, char delimiter, ReadOptions options) {
    // A quote after a space is not seen as one here, so only the delimiters before it count. A
    // field that must have been in quotes needs no space.
    List<String> later =
        new CsvDialect(delimiter, false)
            .sample(head, options).stream()
                .filter(record -> record.extent() > 1)
                .flatMap(record -> upToQuote(record.fields.subList(1, record.extent())))
                .filter(field -> field.startsWith(" ") || !needsQuotes(field, delimiter))
                .toList();
    return delimiter != ' '
        && !later.isEmpty()
        && later.stream().allMatch(field -> field.startsWith(" "));
  }

  private static boolean needsQuotes(String field, char delimiter) {
    return field.chars().anyMatch(c -> c == delimiter || c == '"' || c == '\n');
  }

  private static Stream<String> upToQuote(List<String> fields) {
    long plain = fields.stream().takeWhile(field -> !field.startsWith(" \"")).count();
    return fields.stream().limit(plain + 1);
  }
}
