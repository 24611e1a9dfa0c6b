package io.moraine.format.value;

/** What stands before the fraction of a number. The other of the two may group thousands. */
public enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  final char symbol;
  final char grouping;

  DecimalMark(char symbol, char grouping) {
    this.symbol = symbol;
    this.grouping = grouping;
  }
}
