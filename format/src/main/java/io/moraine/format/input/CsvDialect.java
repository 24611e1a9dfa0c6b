package io.moraine.format.input;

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
import org.jspecify.annotations.Nullable;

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

  /** The dialect under which the most records have one number of fields. */
  static CsvDialect of(String head, @Nullable Character given, InputFormat format) {
    Matcher hint = EXCEL_HINT.matcher(head);
    String candidates =
        given != null
            ? given.toString()
            : hint.lookingAt()
                ? hint.group(1)
                : format == InputFormat.TSV && head.contains("\t") ? "\t" : DELIMITERS;
    CsvDialect best =
        new CsvDialect(
            candidates.length() == 1
                ? candidates.charAt(0)
                : format == InputFormat.TSV ? '\t' : ',',
            false);
    long bestScore = 0;
    for (int at = 0; at < candidates.length(); at++) {
      char delimiter = candidates.charAt(at);
      CsvDialect dialect = new CsvDialect(delimiter, isSpaced(head, delimiter));
      List<Sampled> records =
          dialect.sample(head).stream().filter(record -> record.filled() > 0).toList();
      int width = usualWidth(records);
      long regular = records.stream().filter(record -> record.fields.size() == width).count();
      long score = width < 2 ? 0 : regular * (SAMPLE_RECORDS + 1) + Math.min(width, SAMPLE_RECORDS);
      if (score > bestScore) {
        best = dialect;
        bestScore = score;
      }
    }
    return best;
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

  /** The first records, as far as they are well formed. */
  List<Sampled> sample(String head) {
    List<Sampled> sampled = new ArrayList<>();
    CsvRecords records = new CsvRecords(new StringReader(head), this);
    CsvRecord record = new CsvRecord();
    try {
      while (sampled.size() < SAMPLE_RECORDS && records.next(record)) {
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

  private static boolean isSpaced(String head, char delimiter) {
    List<Sampled> plain =
        new CsvDialect(delimiter, false)
            .sample(head).stream().filter(record -> record.extent() > 1).toList();
    // A quote after a space is not seen as one here, so only the delimiters before it count.
    return delimiter != ' '
        && !plain.isEmpty()
        && plain.stream()
            .allMatch(
                record ->
                    record.fields.subList(1, record.extent()).stream()
                        .takeWhile(field -> !field.startsWith(" \""))
                        .allMatch(field -> field.startsWith(" ")));
  }
}
