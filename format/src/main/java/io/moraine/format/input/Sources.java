package io.moraine.format.input;

import io.moraine.format.rows.DataException;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.value.Blanks;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells a file's format, from its content before its name. */
public final class Sources {
  private static final int HEAD_BYTES = 1024;
  private static final String UNPACK = "Unpack it first. Only gzip is read directly.";
  private static final String EXPORT = "Save or export it as CSV, JSON or Parquet.";

  private record Foreign(String start, String kind, String hint) {}

  private static final List<Foreign> FOREIGN =
      List.of(
          new Foreign(
              "PK\3\4",
              "a ZIP archive or an Excel workbook",
              "Unpack it, or save the sheet as CSV."),
          new Foreign("\u00d0\u00cf\u0011\u00e0", "an Excel workbook", "Save the sheet as CSV."),
          new Foreign("(\u00b5/\u00fd", "packed with Zstandard", UNPACK),
          new Foreign("BZh91AY", "packed with bzip2", UNPACK),
          new Foreign("\u00fd7zXZ", "packed with xz", UNPACK),
          new Foreign("\u001f\u008b", "packed with gzip twice", UNPACK),
          new Foreign("PARE", "an encrypted Parquet file", EXPORT),
          new Foreign("Obj\1", "an Avro file", EXPORT),
          new Foreign("ORC\n", "an ORC file", EXPORT),
          new Foreign("ARROW1\0", "an Arrow file", EXPORT),
          new Foreign("SQLite format 3", "an SQLite database", EXPORT),
          new Foreign("%PDF-", "a PDF document", EXPORT),
          new Foreign("\u0089PNG", "a picture", EXPORT),
          new Foreign("\u00ff\u00d8\u00ff", "a picture", EXPORT));

  private static final Pattern JSON = Pattern.compile("\\s*(\\{\\s*[\"}]|\\[\\s*([{\\]]|$))");
  private static final Pattern MARKUP = Pattern.compile("(?i)\\s*<(\\?xml|!doctype|html)");

  private Sources() {}

  /** Whether it holds at most a byte-order mark and some white space. */
  public static boolean isEmpty(Origin origin) {
    byte[] head = origin.head(HEAD_BYTES);
    return head.length < HEAD_BYTES
        && Blanks.strip(new String(head, new TextFile(origin, head, null).encoding())).isEmpty();
  }

  public static Source open(Origin origin, ReadOptions options, ScratchFolder scratch) {
    byte[] head = origin.head(HEAD_BYTES);
    String start = new String(head, StandardCharsets.ISO_8859_1);
    boolean isBinary = start.chars().anyMatch(c -> c < '\t');
    Optional<InputFormat> named =
        Optional.ofNullable(options.format()).or(() -> InputFormat.named(origin.name()));
    if (isEmpty(origin)) {
      throw new DataException(
          origin.name() + " is empty",
          "The export or download may have failed. If it has not, give --allow-empty.");
    } else if (start.startsWith("PAR1")
        && (isBinary || named.orElse(null) == InputFormat.PARQUET)) {
      return new ParquetSource(origin, scratch);
    }
    for (Foreign foreign : FOREIGN) {
      if (start.startsWith(foreign.start)
          && (isBinary || foreign.start.length() > "PARE".length())) {
        throw new DataException("%s is %s".formatted(origin.name(), foreign.kind), foreign.hint);
      }
    }
    if (named.orElse(null) == InputFormat.PARQUET) {
      throw new DataException(
          origin.name() + " is not a Parquet file: it does not start with PAR1",
          "If it is text, say so with --input-format csv, tsv or json.");
    }
    TextFile file = new TextFile(origin, head, options.encoding());
    String text = checkedHead(file, head);
    boolean isJson =
        named.orElse(null) == InputFormat.JSON
            || (options.format() == null && JSON.matcher(text).lookingAt());
    return isJson
        ? new JsonSource(file)
        : new DelimitedSource(file, options, named.orElse(InputFormat.CSV));
  }

  private static String checkedHead(TextFile file, byte[] bytes) {
    Origin origin = file.origin();
    String text = new String(bytes, file.encoding());
    if (text.chars().filter(c -> c < ' ' && !Character.isWhitespace(c) && c != 0x1b).count()
        > 4 + text.length() / 20) {
      throw new DataException(origin.name() + " is neither text nor Parquet", EXPORT);
    }
    text = file.head(HEAD_BYTES);
    if (MARKUP.matcher(text).lookingAt()) {
      throw new DataException(
          origin.name() + " is an HTML or XML document",
          "A download may have saved a web page in its place.");
    }
    return text;
  }
}
