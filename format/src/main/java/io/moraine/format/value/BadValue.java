package io.moraine.format.value;

import static java.util.Objects.requireNonNull;

import io.moraine.format.rows.DataException;
import org.jspecify.annotations.Nullable;

/** A value that its column cannot hold. The reader that catches it knows the file and the line. */
public final class BadValue extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_SHOWN_CHARS = 60;

  private final @Nullable String hint;
  private final @Nullable String column;

  public BadValue(String message, @Nullable String hint) {
    this(message, hint, null);
  }

  private BadValue(String message, @Nullable String hint, @Nullable String column) {
    super(message, null, false, false);
    this.hint = hint;
    this.column = column;
  }

  /** The same, one level further out. */
  public BadValue inside(String field) {
    return new BadValue(
        requireNonNull(getMessage()), hint, column == null ? field : field + "." + column);
  }

  /** The place is such as "orders.csv, line 7". */
  public DataException at(String place) {
    return new DataException(
        "%s%s: %s".formatted(place, column == null ? "" : ", column " + column, getMessage()),
        hint);
  }

  /** A value for a message: in quotes, and cut short. */
  public static String shown(String text) {
    return text.codePointCount(0, text.length()) <= MAX_SHOWN_CHARS
        ? "'" + text + "'"
        : "'" + text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN_CHARS)) + "...'";
  }
}
