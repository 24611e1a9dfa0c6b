package io.moraine.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.delta.kernel.Table;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.local.LocalFs;
import org.roaringbitmap.RoaringBitmap;

/** Writes a Delta log action by action, as its protocol describes them. */
final class DeltaCommits {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int PORTABLE_BITMAP_MAGIC = 1681511377;

  private final Path folder;
  private int next;

  DeltaCommits(Path folder) {
    this.folder = folder;
  }

  void commit(Map<?, ?>... actions) throws IOException {
    var lines = new StringBuilder();
    for (Map<?, ?> action : actions) {
      lines.append(JSON.writeValueAsString(action)).append('\n');
    }
    Files.createDirectories(commitFile(next).getParent());
    Files.writeString(commitFile(next++), lines);
  }

  Path commitFile(int version) {
    return folder.resolve("_delta_log/%020d.json".formatted(version));
  }

  /** Has Kernel write a checkpoint, and then deletes the commits before it, as Delta does. */
  void checkpoint() throws IOException {
    // The CLI's class path hides Hadoop's own defaults.
    var hadoop = new Configuration();
    hadoop.set("fs.AbstractFileSystem.file.impl", LocalFs.class.getName());
    var engine = DefaultEngine.create(hadoop);
    Table.forPath(engine, folder.toString()).checkpoint(engine, next - 1L);
    for (int version = 0; version < next - 1; version++) {
      Files.deleteIfExists(commitFile(version));
    }
  }

  static Map<?, ?> protocol(String... features) {
    return Map.of(
        "protocol",
        Map.of(
            "minReaderVersion",
            3,
            "minWriterVersion",
            7,
            "readerFeatures",
            features,
            "writerFeatures",
            features));
  }

  static Map<?, ?> metadata(
      Map<String, String> settings, List<String> partitionBy, Map<?, ?>... fields)
      throws IOException {
    return Map.of(
        "metaData",
        Map.of(
            "id", settings.getOrDefault("id", "first"),
            "format", Map.of("provider", "parquet", "options", Map.of()),
            "schemaString", JSON.writeValueAsString(struct(fields)),
            "partitionColumns", partitionBy,
            "configuration", settings));
  }

  static Map<?, ?> struct(Map<?, ?>... fields) {
    return Map.of("type", "struct", "fields", fields);
  }

  static Map<?, ?> field(String name, Object type) {
    return Map.of("name", name, "type", type, "nullable", true, "metadata", Map.of());
  }

  static Map<?, ?> field(String name, Object type, int id, String physicalName) {
    return with(
        field(name, type),
        "metadata",
        Map.of("delta.columnMapping.id", id, "delta.columnMapping.physicalName", physicalName));
  }

  static Map<?, ?> with(Map<?, ?> object, String key, Object value) {
    Map<Object, Object> copy = new HashMap<>(object);
    copy.put(key, value);
    return copy;
  }

  Map<?, ?> add(Path file, Map<String, String> partition, int... deleted) throws IOException {
    return Map.of("add", with(entry(file, deleted), "partitionValues", partition));
  }

  Map<?, ?> remove(Path file, int... deleted) throws IOException {
    return Map.of("remove", entry(file, deleted));
  }

  private Map<?, ?> entry(Path file, int[] deleted) throws IOException {
    Map<?, ?> entry =
        Map.of(
            "path",
            uriOf(file),
            "size",
            Files.size(file),
            "modificationTime",
            1,
            "dataChange",
            true);
    return deleted.length == 0 ? entry : with(entry, "deletionVector", inlineVector(deleted));
  }

  private String uriOf(Path file) {
    try {
      return file.startsWith(folder)
          ? new URI(null, null, folder.relativize(file).toString(), null).toASCIIString()
          : file.toUri().toString();
    } catch (URISyntaxException e) {
      throw new AssertionError(e);
    }
  }

  private static Map<?, ?> inlineVector(int[] positions) {
    var bitmap = RoaringBitmap.bitmapOf(positions);
    int size = Integer.BYTES + Long.BYTES + Integer.BYTES + bitmap.serializedSizeInBytes();
    ByteBuffer bytes = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    bitmap.serialize(bytes.putInt(PORTABLE_BITMAP_MAGIC).putLong(1).putInt(0));
    return Map.of(
        "storageType",
        "i",
        "pathOrInlineDv",
        Base85Codec.encodeBytes(bytes.array()),
        "sizeInBytes",
        size,
        "cardinality",
        positions.length);
  }
}
