package io.moraine.core.gc;

/** Some files and their size. */
public record Amount(long files, long bytes) {
  public static final Amount NONE = new Amount(0, 0);

  Amount plus(Amount other) {
    return new Amount(files + other.files, bytes + other.bytes);
  }
}
