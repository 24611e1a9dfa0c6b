package io.moraine.format.write;

import java.io.IOException;
import org.apache.iceberg.DataFile;

/** A data file that is being written. */
interface OpenFile {
  /** Adds the rows of a batch from one index up to another. */
  void write(Batch batch, int from, int to) throws IOException;

  /** Its size so far, with what is buffered. */
  long length();

  /** Makes it durable, and describes it. */
  DataFile finish() throws IOException;

  /** Frees what it holds. What is left in storage is of no use. */
  void abandon() throws IOException;
}
