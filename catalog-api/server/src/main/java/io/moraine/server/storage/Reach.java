package io.moraine.server.storage;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one caller may do with one table's files.
 *
 * @param own readable and listable
 * @param inherited only readable
 * @param writable those of its own folders that take new files
 * @param leftOut why each of the table's other folders is out of reach
 */
record Reach(
    List<Prefix> own, List<Prefix> inherited, List<Prefix> writable, List<String> leftOut) {
  /** In the name of each metadata file. Those say where a table's folders are. */
  static final String METADATA_MARK = ".metadata.json";

  List<Prefix> readable() {
    return Stream.concat(own.stream(), inherited.stream()).distinct().toList();
  }

  CatalogException refusal(String message) {
    return new CatalogException(ErrorCode.LOCATION_REFUSED, message)
        .withHint(leftOut.isEmpty() ? null : String.join(". ", leftOut) + ".");
  }
}
