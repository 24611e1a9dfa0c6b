package io.moraine.format.value;

/** A value, and the line of its file. */
record Example(String text, long line) {
  @Override
  public String toString() {
    return "%s on line %d".formatted(BadValue.shown(text), line);
  }
}
