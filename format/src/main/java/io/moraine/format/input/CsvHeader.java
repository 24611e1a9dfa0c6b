package io.moraine.format.input;

import io.moraine.format.input.CsvDialect.Sampled;
import io.moraine.format.rows.DataException;
import io.moraine.format.value.BadValue;
import io.moraine.format.value.Blanks;
import io.moraine.format.value.Profile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Where the table in delimited text begins, and what its columns are called.
 *
 * @param line that of the header, or 0 without one
 * @param written the header's own fields
 * @param quotesAll whether every field is in quotes, so that an empty one stands for no value
 */
record CsvHeader(
    long line, List<String> written, List<String> names, boolean quotesAll, Optional<String> note) {
  private static final int MAX_TITLE_LINES = 50;
  private static final String HINT =
      "Give the header's line with --header-line N, or names for a file without one with"
          + " --columns.";

  static CsvHeader find(Origin origin, List<Sampled> sample, ReadOptions options) {
    List<Sampled> records = sample.stream().filter(record -> record.filled() > 0).toList();
    Integer given = options.headerLine();
    if (given == null && !options.columns().isEmpty()) {
      return new CsvHeader(
          0,
          List.of(),
          namesOf(options.columns(), origin.name()),
          quotesAll(records),
          Optional.empty());
    }
    Sampled header =
        given == null
            ? likeliest(origin, records, options)
            : records.stream()
                .filter(record -> record.line() == given)
                .findFirst()
                .orElseThrow(
                    () ->
                        new DataException(
                            "No row starts at %s".formatted(origin.place(given)), HINT));
    int above = records.indexOf(header);
    boolean skipsText =
        records.subList(0, above).stream()
            .anyMatch(record -> !record.fields().get(0).startsWith("sep="));
    return new CsvHeader(
        header.line(),
        header.fields(),
        namesOf(
            options.columns().isEmpty()
                ? header.fields().subList(0, header.extent())
                : options.columns(),
            origin.place(header.line())),
        quotesAll(records.subList(above + 1, records.size())),
        given == null && skipsText
            ? Optional.of(
                "%s is taken as the header, and what is above it is left out"
                    .formatted(origin.place(header.line())))
            : Optional.empty());
  }

  private static Sampled likeliest(Origin origin, List<Sampled> records, ReadOptions options) {
    int fields = CsvDialect.usualWidth(records);
    int width =
        records.stream()
            .filter(record -> record.fields().size() == fields)
            .mapToInt(Sampled::extent)
            .max()
            .orElse(0);
    for (int at = 0; at < Math.min(records.size(), MAX_TITLE_LINES); at++) {
      Sampled record = records.get(at);
      List<Sampled> below = records.subList(at + 1, records.size());
      if (!isTitle(record, width, below)) {
        checkNames(origin, record, at == 0 ? Optional.empty() : Optional.of(records.get(at - 1)));
        if (at > 0) {
          checkTitle(origin, records.get(at - 1), record, below);
        }
        if (options.firstLine() == null) {
          checkSingle(origin, record, below, options.nulls());
        }
        return record;
      }
    }
    throw new DataException(origin.name() + " has no header that can be told from its rows", HINT);
  }

  /**
   * A title or a remark fills few of the table's columns, or holds values and has names below it.
   */
  private static boolean isTitle(Sampled record, int width, List<Sampled> below) {
    boolean lacksOnlyIndex = record.extent() == width && record.filled() == width - 1;
    if (record.filled() >= width || lacksOnlyIndex) {
      return false;
    }
    return record.filled() * 2 <= width
        || (record.extent() < width
            && below.stream()
                .limit(MAX_TITLE_LINES)
                .anyMatch(later -> later.filled() == width && isNames(later))
            && !below.stream().allMatch(CsvHeader::isNames));
  }

  /**
   * Among rows of words only, what stands right above the header may itself be a row, or the header
   * of one column with values such as "Smith, Ann".
   */
  private static void checkTitle(
      Origin origin, Sampled title, Sampled header, List<Sampled> below) {
    String start = title.fields().get(0);
    boolean mayNameColumn =
        title.fields().size() == 1
            && (header.fields().get(header.extent() - 1).startsWith(" ")
                || (header.extent() == 2 && !start.contains(" ")));
    if (title.line() + 1 == header.line()
        && !start.startsWith("sep=")
        && !start.startsWith("#")
        && (title.filled() > 1 || mayNameColumn)
        && IntStream.range(0, header.extent()).noneMatch(column -> holdsValues(below, column))) {
      throw new DataException(
          "%s may be the header, below a title, or one of the rows"
              .formatted(origin.place(header.line())),
          "Give the header's line with --header-line N. For a file of one column, also give a"
              + " --delimiter that it does not hold.");
    }
  }

  private static void checkNames(Origin origin, Sampled header, Optional<Sampled> above) {
    if (!isNames(header)) {
      throw new DataException(
          above
              .map(
                  title ->
                      "%s names %d columns, and line %d has %d values"
                          .formatted(
                              origin.place(title.line()),
                              title.filled(),
                              header.line(),
                              header.extent()))
              .orElse(
                  origin.place(header.line())
                      + " holds values, where the columns' names should be"),
          HINT);
    }
  }

  /**
   * Refuses words above columns that otherwise hold only numbers and dates: units, or the names.
   */
  private static void checkSingle(
      Origin origin, Sampled header, List<Sampled> below, List<String> nulls) {
    if (below.size() < 3) {
      return;
    }
    Sampled next = below.get(0);
    List<String> aboveValues =
        IntStream.range(0, next.fields().size())
            .filter(column -> holdsValues(below.subList(1, below.size()), column))
            .mapToObj(column -> Blanks.strip(next.fields().get(column)))
            .filter(text -> !text.isEmpty() && !nulls.contains(text))
            .toList();
    boolean holdsNothingElse =
        aboveValues.size() == next.filled() && next.filled() * 2 < header.filled();
    if (!next.fields().equals(header.fields())
        && (aboveValues.stream().distinct().count() > 1 || holdsNothingElse)
        && aboveValues.stream().noneMatch(Profile::isValue)) {
      throw new DataException(
          "%s looks like a second row of names or units, below those of line %d"
              .formatted(origin.place(next.line()), header.line()),
          "Give --header-line %d if it is the header, --first-line %d to leave it out, or --first-line %d to load it."
              .formatted(next.line(), below.get(1).line(), next.line()));
    }
  }

  private static boolean holdsValues(List<Sampled> records, int column) {
    List<String> texts =
        records.stream()
            .filter(record -> column < record.extent())
            .map(record -> Blanks.strip(record.fields().get(column)))
            .filter(text -> !text.isEmpty())
            .toList();
    return !texts.isEmpty() && texts.stream().allMatch(Profile::isValue);
  }

  /** Years may head columns, as in country,2024,2025. */
  private static boolean isNames(Sampled record) {
    List<String> values =
        record.fields().stream().map(Blanks::strip).filter(Profile::isValue).toList();
    return values.isEmpty()
        || (values.size() > 1
            && values.size() < record.filled()
            && values.stream().filter(text -> text.matches("(19|20)\\d\\d")).distinct().count()
                == values.size());
  }

  private static boolean quotesAll(List<Sampled> rows) {
    return rows.stream().allMatch(Sampled::isQuoted)
        && rows.stream()
            .anyMatch(
                row ->
                    row.fields().stream().anyMatch(field -> field.matches("[^,;|\"\\t\\r\\n]+")));
  }

  private static List<String> namesOf(List<String> fields, String place) {
    List<String> names = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (String field : fields) {
      String name = ColumnNames.tidied(field);
      name = name.isEmpty() ? "column_" + (names.size() + 1) : name;
      if (!taken.add(name)) {
        throw new DataException(
            "%s: two columns are called %s".formatted(place, BadValue.shown(name)),
            "Give each its own name, in the file or with --header-line and --columns.");
      }
      names.add(name);
    }
    return names;
  }
}
