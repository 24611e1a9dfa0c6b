package io.moraine.format.load;

import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Type;

/**
 * A load that was committed.
 *
 * @param newColumns all columns of a new table, or those added, with their types
 * @param notes what the user should know of how the files were read
 */
public record LoadResult(
    boolean isNewTable,
    Snapshot snapshot,
    long rows,
    List<DataFile> files,
    Map<String, Type> newColumns,
    List<String> notes) {}
