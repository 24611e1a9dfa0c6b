package io.moraine.format.input;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.rows.DataException;
import io.moraine.format.text.Phrases;
import io.moraine.format.value.BadValue;
import io.moraine.format.value.Blanks;
import io.moraine.format.value.Profile;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** CSV and TSV. Blank rows, titles and repeated headers are left out, and nothing else is. */
final class DelimitedSource implements Source {
  private static final int HEAD_CHARS = 256 << 10;
  private static final char BYTE_ORDER_MARK = '\ufeff';
  private static final Pattern MARKED_NAME =
      Pattern.compile("^" + BYTE_ORDER_MARK + "(\"?)(.*)\\1$");
  private static final Pattern TOTAL =
      Pattern.compile("(?i)((grand |sub-?)?totals?|totaal|totale|sum|summe|gesamt(summe)?):?");

  private final TextFile file;
  private final ReadOptions options;
  private final CsvDialect dialect;
  private final CsvHeader header;
  private final List<char[]> nulls;
  private final boolean cleansFields;
  private final char[] firstName;
  private boolean quotesAll;
  private long repeatedHeaders;
  private long firstBlankLine = Long.MAX_VALUE;
  private boolean hasBlankLines;

  DelimitedSource(TextFile file, ReadOptions options, InputFormat format) {
    this.file = file;
    this.options = options;
    String head = file.head(HEAD_CHARS);
    if (head.length() == HEAD_CHARS) {
      int lastBreak = Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r'));
      head = lastBreak > 0 ? head.substring(0, lastBreak) : head;
    }
    try {
      dialect = CsvDialect.of(head, options, format);
    } catch (BadValue e) {
      throw e.at(origin().name());
    }
    List<CsvDialect.Sampled> sample = dialect.sample(head, options);
    if (sample.isEmpty()) {
      checkFirstRecord();
    }
    header = CsvHeader.find(origin(), sample, options);
    quotesAll = header.quotesAll();
    nulls = options.nulls().stream().map(String::toCharArray).toList();
    cleansFields =
        !nulls.isEmpty()
            || quotesAll
            || dialect.isSpaced()
            || options.flags().contains(ReadOptions.Flag.TRIM);
    firstName = header.written().size() < 2 ? new char[0] : header.written().get(0).toCharArray();
  }

  @Override
  public Origin origin() {
    return file.origin();
  }

  @Override
  public Survey survey(long rows, LongConsumer onBytes) {
    Shape columns = new Shape();
    List<Profile> profiles = header.names().stream().map(columns::addTextField).toList();
    try {
      boolean isComplete = forEach(rows, record -> profile(record, profiles), onBytes);
      return new Survey(columns, isComplete, dialect.delimiter() == ';');
    } catch (TextFile.EncodingChanged | SampleMisled e) {
      return survey(rows, onBytes);
    }
  }

  @Override
  public void read(Visitor visitor, LongConsumer onBytes) {
    try {
      forEach(Long.MAX_VALUE, visitor::text, onBytes);
    } catch (TextFile.EncodingChanged e) {
      throw new SampleMisled();
    }
  }

  @Override
  public boolean hasHeader() {
    return true;
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    file.note().ifPresent(notes::add);
    header.note().ifPresent(notes::add);
    if (hasBlankLines && header.names().size() == 1) {
      notes.add(
          "Blank lines, as at %s, are left out and not loaded as nulls"
              .formatted(origin().place(firstBlankLine)));
    }
    if (repeatedHeaders > 0) {
      notes.add(
          "Left out %s of the header in %s"
              .formatted(Phrases.count(repeatedHeaders, "repetition"), origin().name()));
    }
    return notes;
  }

  private static void profile(CsvRecord record, List<Profile> profiles) {
    for (int field = 0; field < profiles.size(); field++) {
      if (record.start(field) < record.end(field)) {
        profiles
            .get(field)
            .addText(record.chars(), record.start(field), record.end(field), record.line());
      }
    }
  }

  private void checkFirstRecord() {
    try (Reader reader = file.open(read -> {})) {
      new CsvRecords(reader, dialect).next(new CsvRecord());
    } catch (BadValue e) {
      throw e.at(origin().place(1));
    } catch (IOException e) {
      throw file.explain(e);
    }
  }

  /** Returns whether it reached the end. */
  private boolean forEach(long maxRows, Consumer<CsvRecord> action, LongConsumer onBytes) {
    Integer footerRows = options.footerRows();
    // Rows wait here until so many have followed that they cannot be the footer.
    Deque<CsvRecord> waiting = new ArrayDeque<>();
    int delay = requireNonNullElse(footerRows, 1);
    long firstLine = Math.max(header.line() + 1, requireNonNullElse(options.firstLine(), 0));
    repeatedHeaders = 0;
    try (Reader reader = file.open(onBytes)) {
      CsvRecords records = new CsvRecords(reader, dialect);
      long rows = 0;
      for (CsvRecord next = new CsvRecord(); next(records, next); ) {
        if (next.line() >= firstLine && isRow(next)) {
          waiting.add(next);
          if (waiting.size() <= delay) {
            next = new CsvRecord();
          } else if (rows++ == maxRows) {
            return false;
          } else {
            next = waiting.remove();
            pass(next, action);
          }
        }
      }
      // The parser sees one more empty line after the file's last line break.
      hasBlankLines = firstBlankLine < records.line() - 1;
      if (footerRows == null && !waiting.isEmpty()) {
        refuseTotals(waiting.element(), rows);
        pass(waiting.element(), action);
      }
      return true;
    } catch (IOException e) {
      throw file.explain(e);
    }
  }

  private boolean next(CsvRecords records, CsvRecord into) throws IOException {
    try {
      return records.next(into);
    } catch (BadValue e) {
      throw e.at(origin().place(records.line()));
    }
  }

  private boolean isRow(CsvRecord record) {
    if (record.isBlankFrom(0)) {
      boolean isRow = record.hasQuotes() && (!quotesAll || header.names().size() == 1);
      firstBlankLine = isRow ? firstBlankLine : Math.min(firstBlankLine, record.line());
      return isRow;
    } else if (firstName.length > 0
        && (record.is(0, firstName) || record.chars()[0] == BYTE_ORDER_MARK)
        && isHeader(record)) {
      repeatedHeaders++;
      return false;
    }
    return true;
  }

  /** Files that were joined keep their marks, and the parser sees no quote behind one. */
  private boolean isHeader(CsvRecord record) {
    return IntStream.range(0, record.size())
        .mapToObj(record::text)
        .map(text -> MARKED_NAME.matcher(text).replaceFirst("$2"))
        .toList()
        .equals(header.written());
  }

  private void refuseTotals(CsvRecord last, long rowsAbove) {
    String label =
        IntStream.range(0, last.size())
            .mapToObj(field -> Blanks.strip(last.text(field)))
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse("");
    if (rowsAbove > 0 && last.size() > 1 && TOTAL.matcher(label).matches()) {
      throw new DataException(
          "%s starts with %s, and looks like a row of totals"
              .formatted(origin().place(last.line()), BadValue.shown(label)),
          "Leave it out with --footer-rows 1, or load it with --footer-rows 0.");
    }
  }

  private void pass(CsvRecord record, Consumer<CsvRecord> action) {
    int width = header.names().size();
    if (record.size() < width || (record.size() > width && !record.isBlankFrom(width))) {
      throw new DataException(
          "%s has %s, and the header has %d"
              .formatted(
                  origin().place(record.line()), Phrases.count(record.size(), "field"), width),
          record.size() < width
              ? "The file may be cut short. If its last rows are a footer, leave them out with"
                  + " --footer-rows N."
              : "A field that holds the delimiter must be in quotes. --delimiter names another"
                  + " one.");
    }
    for (int field = 0; cleansFields && field < width; field++) {
      clean(record, field);
    }
    try {
      action.accept(record);
    } catch (BadValue e) {
      throw e.at(origin().place(record.line()));
    }
  }

  private void clean(CsvRecord record, int field) {
    boolean trims = options.flags().contains(ReadOptions.Flag.TRIM);
    if (trims || dialect.isSpaced()) {
      record.stripStart(field);
    }
    if (trims) {
      record.stripEnd(field);
    }
    if (quotesAll && !record.isQuoted(field)) {
      quotesAll = false;
      throw new SampleMisled();
    }
    boolean isNull = quotesAll && record.start(field) == record.end(field);
    for (char[] text : nulls) {
      isNull |= record.is(field, text);
    }
    if (isNull) {
      record.setNull(field);
    }
  }
}
