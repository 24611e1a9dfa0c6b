package io.moraine.format.folder;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.format.rows.DataException;
import io.moraine.format.storage.TableFolders;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * The source as the last import left it. The table's own files cannot say that, since a compaction
 * or a delete takes imported ones out, and snapshots expire.
 *
 * <p>It is a file that the property {@link TableFolders#IMPORT_LEDGER} names. So it follows the
 * table through branches and reverts, and two branches that both import conflict.
 *
 * @param zone that of partition values which name none
 * @param columns what the source's log declared, by the path of stored names
 * @param files by key
 */
record Ledger(
    int formatVersion,
    String format,
    String folder,
    @Nullable String tableId,
    List<String> partitionColumns,
    @Nullable String zone,
    Map<String, Declared> columns,
    Map<String, Entry> files) {

  static final int FORMAT_VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  record Declared(String name, Column.Presence presence) {}

  /**
   * @param digest of the footer
   * @param deleteFile the table's file that stands for the source's deletes
   * @param forgotten it is gone, and its rows were to stay
   */
  record Entry(
      long bytes,
      long modifiedMillis,
      String digest,
      List<@Nullable String> partition,
      @Nullable String deletedId,
      long deletedCount,
      @Nullable String deleteFile,
      boolean forgotten) {

    static Entry of(SourceFile file, String digest, @Nullable String deleteFile) {
      return new Entry(
          file.bytes(),
          file.modifiedMillis(),
          digest,
          file.partition(),
          file.deletedId(),
          file.deletedCount(),
          deleteFile,
          false);
    }

    Entry asForgotten() {
      return new Entry(
          bytes, modifiedMillis, digest, partition, deletedId, deletedCount, deleteFile, true);
    }
  }

  /** Before the first import. */
  static Ledger empty(SourceTable source) {
    SourceTable.Log log = source.log();
    return new Ledger(
        FORMAT_VERSION,
        source.format(),
        source.folder().location(),
        log == null ? null : log.tableId(),
        source.partitionColumns(),
        null,
        Map.of(),
        Map.of());
  }

  Ledger with(@Nullable String newZone, Map<String, Declared> declared, Map<String, Entry> taken) {
    return new Ledger(
        FORMAT_VERSION, format, folder, tableId, partitionColumns, newZone, declared, taken);
  }

  static Ledger read(FileIO io, String location) {
    try (InputStream in = new GZIPInputStream(io.newInputFile(location).newStream())) {
      Ledger ledger = JSON.readValue(in, Ledger.class);
      if (ledger.formatVersion != FORMAT_VERSION) {
        throw new DataException(
            "A later version of Moraine made the table's last import", "Upgrade this CLI.");
      }
      return ledger;
    } catch (IOException | NotFoundException e) {
      throw new WarehouseException("read the list of imported files", location, e);
    }
  }

  void write(FileIO io, String location) {
    try (OutputStream out = new GZIPOutputStream(io.newOutputFile(location).create())) {
      JSON.writeValue(out, this);
    } catch (IOException e) {
      throw new WarehouseException("write", location, e);
    }
  }
}
