package io.moraine.format.input;

import io.moraine.format.value.Blanks;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One record of delimited text: its fields' characters in one buffer, which is reused. */
public final class CsvRecord {
  private char[] chars = new char[256];
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private boolean[] quoted = new boolean[16];
  private int size;
  private int length;
  private long line;

  CsvRecord() {}

  public char[] chars() {
    return chars;
  }

  public int start(int field) {
    return starts[field];
  }

  public int end(int field) {
    return ends[field];
  }

  /** Whether it has no value at all, not even the empty string. */
  public boolean isNull(int field) {
    return starts[field] == ends[field] && !quoted[field];
  }

  public String text(int field) {
    return new String(chars, starts[field], ends[field] - starts[field]);
  }

  /** Where it starts. */
  public long line() {
    return line;
  }

  /** The characters of all fields. */
  public int length() {
    return length;
  }

  int size() {
    return size;
  }

  boolean isQuoted(int field) {
    return quoted[field];
  }

  void begin(long startLine) {
    line = startLine;
    size = 0;
    length = 0;
  }

  void add(char[] source, int offset, int count, boolean isQuoted) {
    if (size == starts.length || length + count > chars.length) {
      grow(count);
    }
    System.arraycopy(source, offset, chars, length, count);
    starts[size] = length;
    length += count;
    ends[size] = length;
    quoted[size++] = isQuoted;
  }

  void setNull(int field) {
    ends[field] = starts[field];
    quoted[field] = false;
  }

  void stripStart(int field) {
    while (!quoted[field] && starts[field] < ends[field] && Blanks.isBlank(chars[starts[field]])) {
      starts[field]++;
    }
  }

  void stripEnd(int field) {
    while (!quoted[field]
        && starts[field] < ends[field]
        && Blanks.isBlank(chars[ends[field] - 1])) {
      ends[field]--;
    }
  }

  boolean is(int field, char[] text) {
    return Arrays.equals(chars, starts[field], ends[field], text, 0, text.length);
  }

  /** Whether this field and all later ones hold only white space. */
  boolean isBlankFrom(int field) {
    for (int at = field < size ? starts[field] : length; at < length; at++) {
      if (!Blanks.isBlank(chars[at])) {
        return false;
      }
    }
    return true;
  }

  boolean hasQuotes() {
    return IntStream.range(0, size).anyMatch(this::isQuoted);
  }

  private void grow(int count) {
    if (size == starts.length) {
      starts = Arrays.copyOf(starts, size * 2);
      ends = Arrays.copyOf(ends, size * 2);
      quoted = Arrays.copyOf(quoted, size * 2);
    }
    if (length + count > chars.length) {
      chars = Arrays.copyOf(chars, Math.max(length + count, chars.length * 2));
    }
  }
}
