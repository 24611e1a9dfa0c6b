package io.moraine.format.input;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import io.moraine.format.value.BadValue;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Iterator;

/** The records of delimited text, from FastCSV, without an object for each field. */
final class CsvRecords {
  /**
   * FastCSV lets the end of the text close a quote, which would hide a file that is cut short or a
   * stray quote that swallows the rest. So a last line with this non-character is added: it must
   * arrive as a record of its own.
   */
  private static final char END = '\uffff';

  private static final int MAX_FIELDS = 100_000;
  private static final int MAX_RECORD_CHARS = 16 << 20;
  private static final String QUOTE_HINT =
      "A field that holds a quote must be in quotes itself, with the inner one doubled.";

  private final Iterator<Boolean> parser;
  private final Ended text;
  private CsvRecord record = new CsvRecord();
  private long line = 1;

  CsvRecords(Reader reader, CsvDialect dialect) {
    text = new Ended(reader);
    parser =
        CsvReader.builder()
            .fieldSeparator(dialect.delimiter())
            .trimWhitespacesAroundQuotes(dialect.isSpaced())
            .skipEmptyLines(false)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .maxBufferSize(MAX_RECORD_CHARS)
            .build(new Handler(), text)
            .iterator();
  }

  /** The line at which the latest record starts. */
  long line() {
    return line;
  }

  /** Fills the record with the next one, or returns false. Throws {@link BadValue}. */
  boolean next(CsvRecord into) throws IOException {
    record = into;
    try {
      if (!parser.hasNext() || !parser.next()) {
        return false;
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (CsvParseException e) {
      throw explain(e);
    }
    if (text.hasEnded && into.length() > 0 && into.chars()[into.length() - 1] == END) {
      if (into.isQuoted(into.size() - 1)) {
        throw new BadValue(
            "a quote opens here and never closes", "The file may be cut short. " + QUOTE_HINT);
      }
      return into.size() > 1 || into.length() > 1;
    }
    return true;
  }

  private static BadValue explain(CsvParseException failure) {
    Throwable cause = requireNonNullElse(failure.getCause(), failure);
    if (cause instanceof BadValue bad) {
      return bad;
    }
    String reason = String.valueOf(cause.getMessage());
    return reason.contains("buffer size")
        ? tooLong()
        : new BadValue(
            reason.contains("quote") ? "text follows the quote that closes a field" : reason,
            QUOTE_HINT);
  }

  private static BadValue tooLong() {
    return new BadValue(
        "the row has more than %d characters or %d fields".formatted(MAX_RECORD_CHARS, MAX_FIELDS),
        "A quote may open here and never close.");
  }

  private final class Handler extends CsvCallbackHandler<Boolean> {
    @Override
    protected void beginRecord(long startLine) {
      line = startLine;
      record.begin(startLine);
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean isQuoted) {
      if (record.size() == MAX_FIELDS || record.length() > MAX_RECORD_CHARS) {
        throw tooLong();
      }
      record.add(buffer, offset, length, isQuoted);
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {
      throw new IllegalStateException("Comments are off");
    }

    @Override
    protected void setEmpty() {
      // A record without fields stands for the empty line.
    }

    @Override
    protected Boolean buildRecord() {
      return true;
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return record.size();
    }
  }

  private static final class Ended extends Reader {
    private Reader current;
    private boolean hasEnded;

    Ended(Reader text) {
      current = text;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int count = current.read(buffer, offset, length);
      if (count < 0 && !hasEnded) {
        hasEnded = true;
        current = new StringReader("\n" + END);
        return current.read(buffer, offset, length);
      }
      return count;
    }

    @Override
    public void close() {
      // Whoever opened the text closes it.
    }
  }
}
