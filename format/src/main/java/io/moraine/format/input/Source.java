package io.moraine.format.input;

import java.util.List;
import java.util.function.LongConsumer;

/**
 * The rows of one file. Its methods throw {@link DataException} for what is wrong with the file.
 */
public sealed interface Source permits DelimitedSource, JsonSource, ParquetSource {
  Origin origin();

  /** Looks at the values: at all of them, or at least at those of so many rows. */
  Survey survey(long rows, LongConsumer onBytes);

  /** Passes on every row. A {@link BadValue} that the visitor throws is given its place. */
  void read(Visitor visitor, LongConsumer onBytes);

  /** Whether people typed its columns' names above them, and so its rows come as text. */
  default boolean hasHeader() {
    return false;
  }

  /** What the user should know of how the file was read. */
  List<String> notes();

  /**
   * What a file's columns hold.
   *
   * @param doubtsPoints whether files of its kind often have points between thousands
   */
  record Survey(Shape columns, boolean isComplete, boolean doubtsPoints) {}

  /** Takes a file's rows, which all come in one of the two forms. */
  interface Visitor {
    /** Its fields are in the order of the survey's columns. The record is reused. */
    void text(CsvRecord record);

    /** A JSON object as {@link JsonTrees} reads it, or a generic record of Iceberg. */
    void tree(Object row, long roughBytes);
  }
}
